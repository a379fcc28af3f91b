// Hides the controls and panels that a step does not need. Style rules do it, so they outlast every redraw.

import { element, find, findAll } from "../dom.js";

const root = document.documentElement;
const rules = element("style");
const unfolded = new Set();
const watcher = new MutationObserver(unfold);

let wanted = null; // a selector for the controls on show, or null for all

/** `face` is null when no lesson is open. */
export function focusOn(face, showsAll = false) {
  root.classList.toggle("in-lesson", Boolean(face));
  const focused = Boolean(face) && !showsAll;
  root.classList.toggle("shows-all", Boolean(face) && showsAll);
  root.classList.toggle("no-side", focused && !face.side);
  root.classList.toggle("focused", focused);
  root.classList.toggle("caption-only", focused && !face.text);
  const next = focused ? `:is(${face.controls.map(selectorOf).join(", ")})` : null;
  if (next === wanted) return;
  wanted = next;
  document.head.append(rules);
  rules.textContent = wanted ? rulesFor(wanted) : "";
  for (const name of unfolded) find(`.more[data-fold="${name}"]`)?.removeAttribute("open");
  unfolded.clear();
  watcher.disconnect();
  if (wanted) watcher.observe(find("#sidebar"), { childList: true, subtree: true, attributeFilter: ["data-field"] });
  if (wanted) unfold();
}

function selectorOf(control) {
  const [, section] = control.split("section:");
  return section ? `[data-section="${section}"]` : `[data-field="${control}"]`;
}

// A section keeps its heading only where that is the label of a picker.
function rulesFor(shown) {
  const pickers = `${shown}:is(.gallery, [data-field=loss], [data-field=penalty])`;
  return `#sidebar:not(:has(${shown})),
    #sidebar :not(${shown}, ${shown} *, :has(${shown}), section:has(${pickers}) > h2) { display: none !important; }`;
}

function unfold() {
  for (const fold of findAll(`#sidebar .more:not([open]):has(${wanted})`)) {
    unfolded.add(fold.dataset.fold);
    fold.open = true;
  }
}
