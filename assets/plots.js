// Draws the server's figures, and converts between the pointer's pixels and a plot's values.

import { menu } from "./buttons.js";
import { find, pause, setData, setText } from "./dom.js";
import { retrace } from "./retrace.js";
import * as store from "./store.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, typesetMath: false };

const drawn = new WeakMap();

/** Everything but the coordinates. While this is unchanged, the traces can be moved without a full redraw. */
function styleOf(traces, layout) {
  return JSON.stringify([traces.map((trace) => ({ ...trace, x: 0, y: 0 })), layout]);
}

async function drawFigure(plot, traces, layout) {
  while (!window.Plotly) await pause(5); // it loads beside the rest of the page
  const style = styleOf(traces, layout);
  const unchanged = drawn.get(plot) === style;
  drawn.set(plot, style);
  if (unchanged && (JSON.stringify(traces) === JSON.stringify(plot.data) || retrace(plot, traces, layout))) return;
  // After a change of width, `react` can leave the legend where it was when it wrapped.
  await (plot.layout?.width === layout.width ? Plotly.react : Plotly.newPlot)(plot, traces, layout, CONFIG);
}

/** Fills a card with a view's reply: its plot, caption and menus, or the reason that there is none. */
export async function showInCard(card, { plot: figure, refusal }, size) {
  const plot = find(".plot", card);
  const message = find(".refusal", card);
  message.toggleAttribute("hidden", !refusal);
  plot.style.visibility = refusal ? "hidden" : "";
  setText(message, refusal ?? "");
  setText(find(".caption", card), figure?.caption ?? "");
  setData(find(".caption", card), "help", figure?.caption ?? ""); // a long one may be cut short
  refill(find(".choices", card), figure?.choices ?? [], choiceMenu);
  if (!figure) return;
  if (plot.ariaLabel !== figure.summary) plot.ariaLabel = figure.summary;
  const layout = { ...figure.layout, meta: undefined, width: size[0], height: size[1] };
  await drawFigure(plot, figure.traces, layout);
}

/** Rebuilds `holder`'s children only when `items` differ, and keeps the keyboard's place among them. */
export function refill(holder, items, build) {
  const key = JSON.stringify(items);
  if (drawn.get(holder) === key) return;
  drawn.set(holder, key);
  const focused = [...holder.children].indexOf(document.activeElement);
  holder.replaceChildren(...items.map(build));
  holder.children[focused]?.focus();
}

function choiceMenu({ path, label, value, options }) {
  const choose = (_, index) => store.edit([[path, options[index][0]]]);
  return menu(label, options, value, choose, { dataset: { help: label, choice: path } });
}

/** A plot's drawing area as it is now. `ranges` are its axes': [left, right, bottom, top]. */
export function areaOf(plot, [left, right, bottom, top]) {
  const box = find(".nsewdrag", plot).getBoundingClientRect();
  return {
    box,
    holds: ({ clientX, clientY }) =>
      clientX >= box.left && clientX <= box.right && clientY >= box.top && clientY <= box.bottom,
    x: ({ clientX }) => left + ((clientX - box.left) / box.width) * (right - left),
    y: ({ clientY }) => top + ((clientY - box.top) / box.height) * (bottom - top),
    across: (x) => box.left + ((x - left) / (right - left)) * box.width,
    down: (y) => box.top + ((y - top) / (bottom - top)) * box.height,
  };
}

/** Rounded to well under a pixel of `span`, which keeps scenes short and readable. */
export function tidy(value, span) {
  const digits = 4 + Math.floor(Math.log10(Math.abs(value) || 1)) - Math.floor(Math.log10(span));
  return digits < 1 ? 0 : Number(value.toPrecision(Math.min(digits, 17)));
}
