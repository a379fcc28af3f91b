// The order of work after a change: the fit first, then the side panels and the controls.

import { actionsPending } from "./actions.js";
import { controlsAreSyncing, mounted, showSections } from "./controls.js";
import { find, pause, setData } from "./dom.js";
import { TEXT_GAP_MS, fitRequest, showFit, shown } from "./fit_card.js";
import { Lane } from "./lane.js";
import { notify } from "./notice.js";
import { markStale, sideLane } from "./side_lane.js";
import * as store from "./store.js";
import { requestFor } from "./surroundings.js";

const HEAD_START_MS = 60; // the longest that the controls wait for the fit
const PANELS_FIRST_MS = 300; // and for the panels

const butForPoints = (scene) => JSON.stringify({ ...scene, data: { ...scene.data, edits: null } });

/** `afterFit` are called whenever the main plot has been redrawn. */
export function startLanes(afterFit) {
  let [controlsFor, wordsDue] = [null, 0];

  const fit = new Lane({
    describe: fitRequest,
    async show(reply, request) {
      if (reply.invalid) return goBack(request, `That change was refused. ${reply.invalid}`, { quiet: true });
      await showFit(reply, request);
      for (const listener of afterFit) listener();
      clearTimeout(wordsDue);
      if (request.wordless) wordsDue = setTimeout(() => fit.update(), TEXT_GAP_MS + 5); // in case the pointer stops here
      panels.update();
      shown.painted.then(followers);
    },
    cancelled: () => goBack({ scene: store.scene }, "Cancelled."),
    changed: report,
  });

  const panels = sideLane(report);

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

  function goBack(request, message, options) {
    notify(message);
    if (store.scene !== request.scene) return;
    if (shown.scene && !store.isCurrent(shown.scene)) store.replace(shown.scene, options);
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
    page.classList.toggle("fit-stale", !store.isCurrent(shown.scene) && (!store.gesture || fit.wasLong));
    markStale(store.gesture && !panels.wasLong);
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
