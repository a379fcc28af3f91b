// The strip under the axis, where knots and centres are added, dragged and deleted.

import { clamp, find, resize } from "./dom.js";
import { follow } from "./drag.js";
import { shown } from "./fit_card.js";
import { notify } from "./notice.js";
import { areaOf, tidy } from "./plots.js";
import * as store from "./store.js";

const HELP = "Click the strip to add a knot or centre. Drag one to move it; right-click or Delete removes it.";

const positions = () => store.scene.recipe.basis.positions ?? shown.meta.positions;
const area = () => areaOf(find("#fit-plot"), shown.meta.window);
const isLive = () => Boolean(shown.meta.positions) && shown.scene.recipe.basis.kind === store.scene.recipe.basis.kind;

function place(next) {
  const [fewest, most] = shown.meta.position_limits;
  if (next.length < fewest || next.length > most) return notify(`This basis takes from ${fewest} to ${most} of these.`);
  store.edit([
    ["recipe.basis.positions", next],
    ["recipe.basis.count", next.length],
  ]);
}

function moveTo(index, x) {
  const [left, right] = shown.meta.window;
  if (index < positions().length) place(positions().with(index, tidy(clamp(x, left, right), right - left)));
}

const remove = (index) => place(positions().toSpliced(index, 1));

export function makeStrip() {
  const strip = find("#strip");
  const indexOf = ({ target }) => [...strip.children].indexOf(target);
  strip.dataset.help = HELP;
  strip.addEventListener("contextmenu", (event) => event.preventDefault());
  strip.addEventListener("pointerdown", (event) => {
    if (!isLive()) return;
    const held = indexOf(event);
    if (event.button !== 0 || event.ctrlKey) return held >= 0 && remove(held);
    const [index, plot] = [held >= 0 ? held : positions().length, area()];
    const move = (at) => moveTo(index, plot.x(at));
    const add = (at) => {
      place([...positions(), 0]);
      move(at);
    };
    follow(event, {
      hold: shown.meta.window,
      move,
      ...(held < 0 ? { start: add } : { longPress: () => remove(held) }),
    });
  });
  strip.addEventListener("keydown", (event) => {
    const index = indexOf(event);
    const step = (shown.meta.window[1] - shown.meta.window[0]) / 100;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction) moveTo(index, positions()[index] + direction * step);
    if (["Delete", "Backspace"].includes(event.key)) remove(index);
  });
  const refresh = () => draw(strip);
  store.subscribe(refresh);
  return refresh;
}

function draw(strip) {
  strip.toggleAttribute("hidden", !shown.meta.positions);
  if (!isLive()) return;
  const [values, plot, edge] = [positions(), area(), strip.getBoundingClientRect().left];
  resize(strip, values.length, "button");
  values.forEach((x, index) => {
    const handle = strip.children[index];
    handle.style.left = `${clamp(plot.across(x), plot.box.left - 12, plot.box.right + 6) - edge}px`;
    handle.ariaLabel = `Knot or centre at ${Number(x.toPrecision(6))}. The arrow keys move it.`;
  });
}
