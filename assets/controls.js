// Binds the server's controls to the scene. A control names its field in `data-field`.

import { request } from "./actions.js";
import { afterPaint, element, find, findAll, nearestIndex, on } from "./dom.js";
import { shown } from "./fit_card.js";
import * as store from "./store.js";

/** The digest of each section on the page, so that the server sends only those that differ. */
export const mounted = {};

const openFolds = new Set();
let syncing = false;
let refocus = null;
let scrubbed = null;

const setProps = (node, props) => window.dash_clientside.set_props(node.id, props);
const parsed = (text) => JSON.parse(text ?? "[]");

export async function showSections(sections, scene) {
  const focused = document.activeElement;
  for (const [name, { digest, children }] of Object.entries(sections)) {
    const holder = find(`#${name}-section`);
    if (holder.contains(focused)) refocus = { holder, id: focused.id, text: focused.textContent };
    mounted[name] = digest;
    setProps(holder, { children });
  }
  for (const holder of findAll("[id$=-section]")) store.builtFor(holder, scene);
  if (Object.keys(sections).length) await syncSoon();
}

function restoreFocus() {
  if (!refocus || document.activeElement !== document.body) return;
  const { holder, id, text } = refocus;
  const candidates = findAll("button, summary, input, select, textarea", holder).filter((each) => each.offsetParent);
  (candidates.find((each) => (id ? each.id === id : each.textContent === text)) ?? candidates[0])?.focus();
  refocus = null;
}

function textOf(value) {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  return typeof value === "number" ? String(Number(value.toPrecision(10))) : (value ?? "");
}

/** Whether the control had to be changed. */
function showValue(control) {
  let changed = false;
  const show = (input, value) => {
    changed = true;
    setProps(input, { value });
  };
  const value = store.valueAt(control.dataset.field) ?? (control.dataset.stops ? 0 : null);
  for (const input of findAll(":scope > :is(input, select, textarea, output), :scope > .form-switch input", control)) {
    if (!input.labels.length) input.ariaLabel = `${find("label", control).textContent}, as a number`;
    if (input.type === "checkbox") {
      if (input.checked !== value) show(input, value);
    } else if (input.type === "range") {
      const index = String(nearestIndex(parsed(control.dataset.stops), value));
      input.ariaValueText = textOf(value);
      if (!store.gesture || input !== scrubbed) {
        // React keeps its own value, which shows in the attribute.
        if (input.value !== index || input.getAttribute("value") !== index) show(input, index);
      }
    } else if (input.type === "output") {
      input.value = Number(value.toPrecision(4));
    } else if (input.value !== textOf(value) && !input.dataset.draft) {
      show(input, textOf(value));
    }
  }
  return changed;
}

function sync() {
  for (const button of findAll("[data-pressed]")) {
    const [path, value] = parsed(button.dataset.pressed);
    button.ariaPressed = store.valueAt(path) === value;
  }
  const { past, future } = store.timeline();
  find("#undo").disabled = !past.length;
  find("#redo").disabled = !future.length;
  return findAll("[data-field]").filter(showValue).length > 0;
}

// After the paint, so that the controls never hold up the curve.
async function syncSoon() {
  if (syncing) return;
  syncing = true;
  await afterPaint();
  for (let frames = 0; frames < 4 && shown.scene !== store.scene; frames++) await afterPaint();
  // Dash drops what is set on a component that it is still mounting, so the result is checked.
  for (let tries = 0; tries < 5; tries++) {
    await afterPaint();
    if (!sync() || store.gesture) break;
  }
  syncing = false;
}

export function controlsAreSyncing() {
  return syncing;
}

function set(input, value) {
  const control = input.closest("[data-field]");
  store.editBy(control, [[control.dataset.field, value], ...parsed(control.dataset.resets)]);
}

/** What is typed is checked by the server first. A mistake stays in its box, with the reason under it. */
async function submit(input) {
  if (!input.dataset.draft) return;
  const [control, text] = [input.closest("[data-field]"), input.value];
  const reply = await request("typed", { path: control.dataset.field, text });
  clearMistake(control);
  if (reply.refusal) {
    control.append(element("p", { className: "mistake", role: "alert" }, reply.refusal));
  } else if (reply.edits) {
    if (input.value === text) delete input.dataset.draft;
    store.editAsOf(reply.asked, reply.edits);
  }
}

function clearMistake(control) {
  find(".mistake", control)?.remove();
}

function dropDraft(control) {
  clearMistake(control);
  for (const input of findAll("[data-draft]", control)) delete input.dataset.draft;
  syncSoon();
}

export function bindControls() {
  const TEXT = "[data-field] > :is([type=text], textarea)";
  let scrub = null;
  on("input", "[data-stops] > [type=range]", (input, event) => {
    event.stopPropagation(); // React's own handling would cost a few milliseconds before the curve is drawn
    scrubbed = input;
    if (!scrub || store.gesture !== scrub) scrub = store.beginGesture();
    set(input, parsed(input.parentNode.dataset.stops)[input.value]);
    dropDraft(input.parentNode);
  });
  on("change", "[data-stops] > [type=range]", (_, event) => event.stopPropagation());
  // A scrub that ends where it began has no change event.
  for (const type of ["change", "pointerup", "focusout"])
    on(type, "[type=range]", () => scrub && store.endGesture(scrub));
  on("change", "[data-field] > select", (select) => set(select, select.value));
  on("change", "[data-field] > .form-switch input", (input) => set(input, input.checked));
  on("input", TEXT, (input) => (input.dataset.draft = "yes"));
  on("focusout", TEXT, submit);
  on("keydown", TEXT, (input, event) => {
    if (event.key === "Escape") dropDraft(input.parentNode);
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit(input);
  });
  on("toggle", ".more", ({ open, dataset }) => openFolds[open ? "add" : "delete"](dataset.fold));

  const onMount = (changes) => {
    if (!changes.some(({ addedNodes }) => [...addedNodes].some((node) => node.matches?.(":not(.mistake)")))) return;
    for (const fold of findAll(".more")) fold.open ||= openFolds.has(fold.dataset.fold);
    sync();
    syncSoon();
    restoreFocus();
  };
  const observer = new MutationObserver(onMount);
  for (const holder of findAll("[id$=-section]")) observer.observe(holder, { childList: true, subtree: true });
  store.subscribe(() => store.gesture?.hold || syncSoon());
}
