// The lane of the side panels and the verdict. Each is drawn as it arrives, while the server works on the next.

import { afterPaint, find, findAll, pause } from "./dom.js";
import { showVerdict, shown } from "./fit_card.js";
import { Lane } from "./lane.js";
import { showPanel } from "./panels.js";
import * as store from "./store.js";
import { requestFor } from "./surroundings.js";

const GAP_MS = 220; // in a gesture, between redraws
const SHARE = 0.15; // of the page's time in a gesture, at most
const AGAIN = { label: "Compute", help: "Start the cancelled work again.", command: "repeat" };

const answered = [null, null, null]; // the request that each panel, and the verdict, last showed

export function sideLane(changed) {
  let [due, asked, drawing] = [0, 0, 0];

  async function finish(request, { verdict = {}, ...refusal }) {
    for (const index of [0, 1]) if (answered[index] !== request) await draw(index, refusal, request);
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
      const waiting = !shown.scene || (store.gesture ? lane.wasLong : !store.isCurrent(shown.scene));
      return waiting ? null : requestFor("panels");
    },
    async rest() {
      while (store.gesture && performance.now() < due) await pause(15);
      [asked, drawing] = [performance.now(), 0];
    },
    async showEarly(part, request) {
      await (store.gesture ? afterPaint() : shown.painted); // the main plot goes first
      const index = "panel0" in part ? 0 : 1;
      await draw(index, part[`panel${index}`], request);
    },
    async show({ verdict, refusal, invalid }, request) {
      await finish(request, { verdict, refusal: refusal ?? invalid });
      const taken = performance.now() - asked;
      // Slow replies mean a busy server, which is then asked less often.
      const gap = Math.max(GAP_MS, drawing / SHARE, 8 * (taken - drawing));
      // A panel that is itself being dragged has to keep up with the pointer.
      due = performance.now() + (store.gesture?.inPanel ? taken : gap);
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
