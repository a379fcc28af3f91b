// Adding, moving and deleting points on the main plot, and moving the probe.

import { element, find, resize } from "./dom.js";
import { follow } from "./drag.js";
import { shown } from "./fit_card.js";
import { notify } from "./notice.js";
import { areaOf, tidy } from "./plots.js";
import * as store from "./store.js";

const REACH = { mouse: 11, pen: 14, touch: 22 };

let tapRole = "train";
let measured = null;
let abandon = () => {};

export function switchTapRole(chip) {
  tapRole = tapRole === "train" ? "test" : "train";
  chip.textContent = `Tap adds: ${tapRole}`;
}

/** Takes back the press in progress, when it turns out to be the start of a pinch. */
export function abandonPress() {
  abandon();
}

/** The edits that change one row. A row that the user added and then removes leaves no trace. */
export function rowEdits(id, change) {
  const { edits } = store.scene.data;
  const old = edits.find((each) => each.id === id);
  const others = edits.filter((each) => each !== old);
  const most = Number(find("#page").dataset.maxEdits);
  if (others.length >= most) {
    notify(`A scene holds up to ${most} edited points. Download the points, and upload them to go on.`);
    return [];
  }
  const changed = { ...old, id, ...change, cells: { ...old?.cells, ...change.cells } };
  return [["data.edits", change.removed && id < 0 ? others : [...others, changed]]];
}

export function newRowId() {
  return Math.min(0, ...store.scene.data.edits.map(({ id }) => id)) - 1;
}

export function makePointsEditable() {
  const plot = find("#fit-plot");
  const marks = element("div", { id: "marks" });
  plot.after(marks);
  plot.addEventListener("pointerdown", (event) => press(plot, event), true);
  plot.addEventListener("contextmenu", (event) => shown.meta.points && event.preventDefault());
  plot.addEventListener("pointermove", (event) => {
    const area = !store.gesture && editableArea(plot, event);
    if (area) plot.dataset.over = pointUnder(area, event) ? "point" : isOnProbe(area, event) ? "probe" : "space";
  });
  const refresh = () => markUndrawn(plot, marks);
  store.subscribe(refresh);
  return refresh;
}

function editableArea(plot, event) {
  // The points on show belong to other data until the reply for these arrives.
  if (!shown.meta.points || shown.scene.data.source.kind !== store.scene.data.source.kind) return null;
  const area = areaOf(plot, shown.meta.window);
  return area.holds(event) ? area : null;
}

/** The edits that the plot has yet to show. */
function undrawnEdits() {
  const drawn = new Set(shown.scene.data.edits.map((edit) => JSON.stringify(edit)));
  return store.scene.data.edits.filter((edit) => !drawn.has(JSON.stringify(edit)));
}

function currentPoints() {
  const { points, columns } = shown.meta;
  const byId = new Map(points.ids.map((id, i) => [id, { id, x: points.x[i], y: points.y[i] }]));
  const added = new Set(store.scene.data.edits.map(({ id }) => id));
  for (const { id, cells, removed } of undrawnEdits()) {
    if (removed) byId.delete(id);
    else byId.set(id, { id, x: cells[columns[0]] ?? byId.get(id)?.x, y: cells[columns[1]] ?? byId.get(id)?.y });
  }
  return [...byId.values()].filter(({ id }) => id >= 0 || added.has(id));
}

function pointUnder(area, event) {
  let [nearest, least] = [null, REACH[event.pointerType] ?? REACH.mouse];
  for (const point of currentPoints()) {
    const distance = Math.hypot(area.across(point.x) - event.clientX, area.down(point.y) - event.clientY);
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}

function isOnProbe(area, event) {
  const { probe } = store.scene.display;
  return (
    probe !== null && Math.abs(area.across(probe) - event.clientX) < 0.7 * (REACH[event.pointerType] ?? REACH.mouse)
  );
}

function press(plot, event) {
  const area = event.isPrimary && editableArea(plot, event);
  if (!area) return;
  const { window: hold, columns } = shown.meta;
  const [width, height] = [hold[1] - hold[0], hold[3] - hold[2]];
  const point = pointUnder(area, event);
  const remove = point && (() => store.edit(rowEdits(point.id, { removed: true })));
  // Ctrl-click is the right-click of a one-button mouse.
  if (event.button === 2 || event.ctrlKey) return remove?.();
  if (event.button !== 0) return;
  if (!point && isOnProbe(area, event)) {
    abandon = follow(event, { hold, move: (at) => store.edit([["display.probe", tidy(area.x(at), 10 * width)]]) });
    return;
  }
  const id = point?.id ?? newRowId();
  const role = event.shiftKey ? "test" : tapRole;
  const [dx, dy] = point ? [point.x - area.x(event), point.y - area.y(event)] : [0, 0];
  const cellsAt = (at) => ({ [columns[0]]: tidy(area.x(at) + dx, width), [columns[1]]: tidy(area.y(at) + dy, height) });
  const visible = role === "test" ? [["display.test_points", true]] : [];
  const add = () => store.edit([...rowEdits(id, { role, cells: cellsAt(event) }), ...visible]);
  const move = (at) => store.edit(rowEdits(id, { cells: cellsAt(at) }));
  abandon = follow(event, { hold, start: point ? undefined : add, move, longPress: remove });
}

// The pointer's own marks: a point is seen where it is put, however slow the reply.
function markUndrawn(plot, holder) {
  const moved = shown.meta.points ? new Set(undrawnEdits().map(({ id }) => id)) : new Set();
  if (!moved.size) return holder.firstChild && holder.replaceChildren();
  // Measuring makes the browser lay the page out, so a drag measures once.
  if (!store.gesture?.hold || measured?.gesture !== store.gesture) {
    measured = {
      gesture: store.gesture,
      area: areaOf(plot, shown.meta.window),
      corner: holder.getBoundingClientRect(),
    };
  }
  const { area, corner } = measured;
  const points = currentPoints().filter(({ id }) => moved.has(id));
  resize(holder, points.length, "span").forEach((mark, i) => {
    mark.style.translate = `${area.across(points[i].x) - corner.left}px ${area.down(points[i].y) - corner.top}px`;
  });
}
