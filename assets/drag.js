// One press of a mouse button or a finger, followed to its end as one gesture.

import * as store from "./store.js";

const LONG_PRESS_MS = 600;
const SLOP = { mouse: 2, pen: 4, touch: 8 }; // pixels that a press may wander before it is a drag

/** `start` and `move` get pointer events; `longPress` runs if a finger stays put. Returns a way to undo it all. */
export function follow(press, { hold, inPanel, start, move, longPress }) {
  const listening = new AbortController();
  const gesture = store.beginGesture({ hold, inPanel });
  let moved = false;

  function finish(revert) {
    listening.abort();
    clearTimeout(timer);
    store.endGesture(gesture, { revert });
  }

  function listen(type, handle) {
    const own = (event) => event.pointerId === press.pointerId && handle(event);
    addEventListener(type, own, { capture: true, signal: listening.signal });
  }

  const timer = setTimeout(() => {
    if (moved || !longPress || press.pointerType === "mouse") return;
    longPress();
    finish(false);
  }, LONG_PRESS_MS);
  listen("pointermove", (event) => {
    event.stopPropagation(); // React would look through its whole tree for a listener
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > (SLOP[event.pointerType] ?? 2);
    if (moved && store.gesture === gesture) move(event);
  });
  listen("pointerup", () => finish(false));
  listen("pointercancel", () => finish(true));
  press.preventDefault(); // keeps Plotly's own mouse handling, and text selection, out of it
  if (document.activeElement?.matches("input, textarea")) document.activeElement.blur();
  start?.(press);
  return () => finish(true);
}
