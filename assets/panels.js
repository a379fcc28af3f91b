// The two side panels, whose curves are also controls.

import { clamp, element, find, findAll, nearestIndex, setData, setText } from "./dom.js";
import { follow } from "./drag.js";
import { areaOf, refill, showInCard } from "./plots.js";
import * as store from "./store.js";

const figures = [];

export async function showPanel(index, panel, request) {
  const [card, size] = [findAll("#side .panel")[index], request.panel_sizes[index]];
  if (!size) return;
  setText(find("h2", card), panel.plot?.title ?? panel.question ?? "");
  refill(find(".buttons", card), panel.plot?.buttons ?? panel.buttons ?? [], button);
  await showInCard(card, panel, size);
  card.dataset.view = panel.name ?? "";
  card.classList.toggle("steerable", Boolean(panel.plot?.handle));
  figures[index] = panel.plot;
  store.builtFor(card, request.scene);
}

function button({ label, help, action, arguments: args, edits, command }) {
  const does = action
    ? { action, arguments: JSON.stringify(args) }
    : command
      ? { command }
      : { edits: JSON.stringify(edits) };
  return element("button", { className: "btn btn-sm btn-soft", dataset: { help, ...does } }, label);
}

export function makePanelsSteerable() {
  for (const [index, plot] of findAll("#side .plot").entries()) {
    plot.addEventListener("pointerdown", (event) => steer(plot, figures[index], event), true);
  }
  store.subscribe(() => setData(find("#workspace"), "enlarged", store.scene.display.enlarged ?? "none"));
}

function steer(plot, figure, press) {
  if (!figure?.handle || press.button !== 0) return;
  const { handle, layout } = figure;
  const area = areaOf(plot, [...layout.xaxis.range, ...layout.yaxis.range]);
  if (press.clientX < area.box.left || press.clientX > area.box.right) return;
  const valueAt = handle.base ? inPlane : alongAxis;
  const move = (event) => {
    const [x, y] = [clamp(area.x(event), ...layout.xaxis.range), clamp(area.y(event), ...layout.yaxis.range)];
    store.editBy(plot, [...handle.edits, [handle.path, valueAt(handle, x, y, layout.xaxis.type === "log")]]);
  };
  follow(press, { move, start: move, inPanel: true });
}

function alongAxis({ values, limits }, x, _, log) {
  const value = log ? 10 ** x : x;
  if (values) return values[nearestIndex(values, value, log ? Math.log : undefined)];
  return clamp(Number(value.toPrecision(2)), ...limits);
}

function inPlane({ base, per_x, per_y }, x, y) {
  return base.map((weight, j) => weight + x * per_x[j] + y * per_y[j]);
}
