// The wheel, a pinch, or + and - zoom the main plot. Zooming is not a step of the history.

import { clamp, find, isTyping } from "./dom.js";
import { shown } from "./fit_card.js";
import { areaOf } from "./plots.js";
import { abandonPress } from "./points.js";
import * as store from "./store.js";

const WHEEL_REST_MS = 200;

/** `window` scaled by `factor`, such that the value under `from` comes to lie under `to`. */
function zoomTo(plot, window, factor, from, to) {
  const area = areaOf(plot, window);
  const scaled = (axis) => (edge) => area[axis](from) + (edge - area[axis](to)) * factor;
  const next = [...window.slice(0, 2).map(scaled("x")), ...window.slice(2).map(scaled("y"))];
  const sound = (low, high) => high - low > 1e-11 * Math.abs(high) + 1e-90 && high - low < 1e90;
  if (sound(next[0], next[1]) && sound(next[2], next[3])) store.edit([["display.window", next]], { quiet: true });
}

export function makeZoomable() {
  const plot = find("#fit-plot");
  const current = () => store.scene.display.window ?? shown.meta.window;
  const fingers = new Map();
  let [wheeling, timer, pinch] = [null, 0, null];

  const onWheel = (event) => {
    if (!shown.meta.points || (store.gesture && store.gesture !== wheeling)) return;
    event.preventDefault();
    wheeling = store.gesture ?? store.beginGesture({ quiet: true });
    zoomTo(plot, current(), Math.exp(clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 600), event, event);
    clearTimeout(timer);
    timer = setTimeout(() => store.endGesture(wheeling), WHEEL_REST_MS);
  };
  plot.addEventListener("wheel", onWheel, { passive: false });

  addEventListener("keydown", (event) => {
    const factor = { "+": 0.8, "=": 0.8, "-": 1.25 }[event.key];
    if (!factor || event.ctrlKey || event.metaKey || isTyping(event) || !shown.meta.points || find("dialog[open]"))
      return;
    const { box } = areaOf(plot, current());
    const middle = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
    zoomTo(plot, current(), factor, middle, middle);
  });

  function spread() {
    const [a, b] = fingers.values();
    const gap = Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 10);
    return { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2, gap };
  }

  const onPress = (event) => {
    if (event.pointerType !== "touch" || !shown.meta.points) return;
    fingers.set(event.pointerId, event);
    if (fingers.size !== 2) return;
    abandonPress();
    pinch = { from: spread(), window: current(), gesture: store.beginGesture({ quiet: true }) };
  };
  const onMove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    fingers.set(event.pointerId, event);
    if (pinch) zoomTo(plot, pinch.window, pinch.from.gap / spread().gap, pinch.from, spread());
  };
  const onLift = (event) => {
    if (!fingers.delete(event.pointerId) || !pinch) return;
    store.endGesture(pinch.gesture);
    pinch = null;
  };
  plot.addEventListener("pointerdown", onPress, true);
  addEventListener("pointermove", onMove, true);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, onLift, true);
}
