// The lane of the side panels and the verdict. Each is drawn as it arrives, while the server works on the next.

import { afterPaint, find, findAll, pause } from "./dom.js";
import { showVerdict, shown } from "./fit_card.js";
import { Lane } from "./lane.js";
import { showPanel } from "./panels.js";
import * as store from "./store.js";
import { requestFor } from "./surroundings.js";

const GAP_MS = 220; // in a gesture, between redraws
const SHARE = 0.1; // of the page's time in a gesture, at most
const STAGGER_MS = 50; // in a gesture, between the two panels, so that the curve never waits for both
const SLOW_MS = 50; // of waiting for the last reply
const AGAIN = { label: "Compute", help: "Start the cancelled work again.", command: "repeat" };

const answered = [null, null, null]; // the request that each panel, and the verdict, last showed

export function sideLane(changed) {
  let [due, asked, drawing, waiting] = [0, 0, 0, 0];

  async function finish(request, { verdict = {}, ...refusal }) {
    // A panel that is already up to date stays, even if it was drawn for a request with other sizes.
    const isDone = (last) => last?.scene === request.scene && last.theme === request.theme;
    for (const index of [0, 1]) if (!isDone(answered[index])) await draw(index, refusal, request);
    showVerdict(verdict);
    answered[2] = request;
  }

  async function draw(index, panel, request) {
    const start = performance.now();
    await showPanel(index, panel, request);
    answered[index] = request;
    drawing += performance.now() - start;
    changed();
  }

  const lane = new Lane({
    // The panels describe the fit on show, so they wait for it, and for a search they find it remembered.
    describe() {
      const tooSoon = !shown.scene || (store.gesture ? lane.wasLong : !store.isCurrent(shown.scene));
      return tooSoon ? null : requestFor("panels");
    },
    async rest() {
      while (store.gesture && performance.now() < due) await pause(15);
      // Sweeps compete with the painting of the curve, so only slow ones get a head start.
      if (!store.gesture && waiting < SLOW_MS) await shown.painted;
      [asked, drawing, waiting] = [performance.now(), 0, 0];
    },
    async showEarly(part, request) {
      waiting += performance.now() - asked;
      if (store.gesture && !store.gesture.inPanel && drawing) await pause(STAGGER_MS);
      await (store.gesture ? afterPaint() : shown.painted); // the main plot goes first
      const index = "panel0" in part ? 0 : 1;
      await draw(index, part[`panel${index}`], request);
      asked = performance.now();
    },
    async show({ verdict, refusal, invalid }, request) {
      waiting += performance.now() - asked;
      await finish(request, { verdict, refusal: refusal ?? invalid });
      // Slow replies mean a busy server, which is then asked less often.
      const gap = Math.max(GAP_MS, drawing / SHARE, 8 * waiting);
      // A panel that is itself being dragged has to keep up with the pointer.
      due = performance.now() + (store.gesture?.inPanel ? drawing + waiting : gap);
    },
    cancelled: (request) => finish(request, { refusal: "Cancelled.", buttons: [AGAIN] }).then(changed),
    changed,
  });
  return lane;
}

/** Whatever describes an older scene fades, unless it is `keepingUp` with a gesture. */
export function markStale(keepingUp) {
  [...findAll("#side .canvas"), find("#verdict")].forEach((part, index) =>
    part.classList.toggle("stale", !keepingUp && !store.isCurrent(answered[index]?.scene)),
  );
}
