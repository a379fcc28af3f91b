// The order of work after a change: the fit first, then the side panels and the controls.

import { actionsPending } from "./actions.js";
import { controlsAreSyncing, mounted, showSections } from "./controls.js";
import { afterPaint, find, pause, setData } from "./dom.js";
import { showFit, showVerdict, shown } from "./fit_card.js";
import { Lane } from "./lane.js";
import { notify } from "./notice.js";
import { showPanels } from "./panels.js";
import * as store from "./store.js";
import { requestFor } from "./surroundings.js";

const HEAD_START_MS = 60; // the longest that the controls wait for the fit
const PANELS_FIRST_MS = 300; // and for the panels
const PANEL_GAP_MS = 220; // in a gesture, between redraws of the side panels
const PANEL_SHARE = 0.15; // of the page's time in a gesture, at most

const isCurrent = (scene) => scene === store.scene || JSON.stringify(scene) === JSON.stringify(store.scene);
const butForPoints = (scene) => JSON.stringify({ ...scene, data: { ...scene.data, edits: null } });

/** `afterFit` are called whenever the main plot has been redrawn. */
export function startLanes(afterFit) {
  let [panelsDue, panelsAsked, panelsScene, verdictScene] = [0, 0, null, null];
  let controlsFor = null;
  let unjudged = null; // the request for the panels on show, if their reply left the verdict for later

  const fit = new Lane({
    describe: () => requestFor("fit"),
    async show(reply, request) {
      if (reply.invalid) return goBack(request, `That change was refused. ${reply.invalid}`, { quiet: true });
      await showFit(reply, request);
      for (const listener of afterFit) listener();
      afterPaint().then(followers);
    },
    cancelled: () => goBack({ scene: store.scene }, "Cancelled."),
    changed: report,
  });

  // The side panels describe the fit on show, so they wait for it, and for a search they find it remembered.
  const panels = new Lane({
    describe() {
      const waiting = !shown.scene || (store.gesture ? panels.wasLong : !isCurrent(shown.scene));
      if (waiting) return null;
      return requestFor(JSON.stringify(requestFor("panels")) === unjudged ? "verdict" : "panels");
    },
    async rest() {
      while (store.gesture && performance.now() < panelsDue) await pause(15);
      panelsAsked = performance.now();
    },
    async show(reply, request) {
      if (request.want === "verdict") return judge(reply, request.scene);
      const waited = performance.now() - panelsAsked;
      unjudged = reply.panels && !reply.verdict ? JSON.stringify(request) : null;
      if (!unjudged) judge(reply, request.scene);
      panelsScene = request.scene;
      const refused = { refusal: reply.refusal ?? reply.invalid };
      const spent = await showPanels(reply.panels ?? [refused, refused], request);
      report();
      // Slow replies mean a busy server, which is then asked less often.
      const gap = Math.max(PANEL_GAP_MS, spent / PANEL_SHARE, 8 * waited);
      // A panel that is itself being dragged has to keep up with the pointer.
      panelsDue = performance.now() + (store.gesture?.inPanel ? spent + waited : gap);
    },
    cancelled({ want }) {
      judge({}, store.scene);
      if (want === "verdict") return;
      unjudged = null;
      const again = { label: "Compute", help: "Start the cancelled work again.", command: "repeat" };
      const stopped = { refusal: "Cancelled.", buttons: [again] };
      panelsScene = store.scene;
      showPanels([stopped, stopped], requestFor("panels"));
    },
    changed: report,
  });

  const controls = new Lane({
    describe: () => (store.gesture ? null : { ...requestFor("controls"), mounted }),
    // Moving a point seldom changes the controls, so then the panels go first.
    async rest() {
      const until = performance.now() + PANELS_FIRST_MS;
      while (panels.isBusy && performance.now() < until && butForPoints(store.scene) === controlsFor) await pause(15);
    },
    show(reply, { scene }) {
      controlsFor = butForPoints(scene);
      return showSections(reply.sections ?? {}, scene);
    },
    changed: report,
  });

  function judge({ verdict = {} }, scene) {
    showVerdict(verdict);
    verdictScene = scene;
  }

  function goBack(request, message, options) {
    notify(message);
    if (store.scene !== request.scene) return;
    if (shown.scene && !isCurrent(shown.scene)) store.replace(shown.scene, options);
    else showFit({ refusal: message }, requestFor("fit"));
  }

  let timer = 0;
  function followers() {
    clearTimeout(timer);
    timer = 0;
    panels.update();
    controls.update();
    report();
  }

  // Stale numbers fade (see the style sheet), and `data-settled` says when all of the page agrees with the scene.
  let reporting = false;
  async function report() {
    const page = find("#page");
    page.classList.toggle("fit-stale", !isCurrent(shown.scene) && (!store.gesture || fit.wasLong));
    page.classList.toggle("panels-stale", !isCurrent(panelsScene) && (!store.gesture || panels.wasLong));
    page.classList.toggle(
      "verdict-stale",
      !isCurrent(verdictScene) && Boolean(!store.gesture || panels.wasLong || unjudged),
    );
    if (reporting) return;
    reporting = true;
    while (controlsAreSyncing()) await pause(10);
    reporting = false;
    const busy = timer || store.gesture || actionsPending() || [fit, panels, controls].some((lane) => lane.isBusy);
    setData(page, "settled", !busy);
  }

  store.subscribe(() => {
    setData(find("#page"), "settled", false);
    fit.update();
    timer ||= setTimeout(followers, HEAD_START_MS);
  });
  store.announce();
  return { repeat: () => panels.repeat() };
}
