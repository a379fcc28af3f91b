// The keys of lessons and presenter mode, and the list of them.

import { openDialog } from "../dialog.js";
import { element, find, findAll, isTyping } from "../dom.js";
import { switchTheme } from "../surroundings.js";
import { switchAll } from "./card.js";
import { isPresenting, switchFullScreen, switchPresenting, switchSidebar } from "./presenter.js";
import * as walk from "./walk.js";

const LISTED = [
  ["Page Down or →", "Reveal the answer, then go to the next step"],
  ["Page Up or ←", "Go back"],
  ["R", "Restore this step's scene"],
  ["1 to 9", "Press one of the step's “try” buttons"],
  ["C", "Show all the controls, or put them away"],
  ["P", "Start or stop presenting"],
  ["F", "Enter or leave full screen"],
  ["Esc", "Leave full screen; once more, stop presenting"],
  ["D", "Switch between light and dark"],
  ["+, −", "Zoom the main plot in or out"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ["?", "Show this list"],
];

let popupWasOpen = false; // Escape closes a menu before the key gets here

export function listKeys() {
  const rows = LISTED.flatMap(([keys, does]) => [element("dt", {}, keys), element("dd", {}, does)]);
  openDialog("Keyboard shortcuts", element("dl", { id: "shortcuts" }, ...rows));
}

export const switchControls = () => (walk.deck ? switchAll() : isPresenting() && switchSidebar());

function actionFor(event) {
  const key = event.key.toLowerCase();
  // A clicker must work wherever the focus was left, even on a slider.
  if (walk.deck && key.startsWith("page")) return key === "pagedown" ? walk.forward : walk.back;
  if (isTyping(event) || event.target.matches("select") || event.defaultPrevented || event.repeat) return null;
  if (key === "escape") return isPresenting() && !document.fullscreenElement && !popupWasOpen ? switchPresenting : null;
  const anywhere = { "?": listKeys, p: switchPresenting };
  if (!walk.deck && !isPresenting()) return anywhere[key];
  const arrows = event.target.matches("body, #lesson *, #lesson-moves *, #header *") && {
    arrowright: walk.forward,
    arrowleft: walk.back,
  };
  const tries = Object.fromEntries(findAll("#lesson-tries button").map((each, n) => [n + 1, () => each.click()]));
  const inLesson = walk.deck && { r: walk.restore, ...arrows, ...tries };
  return { ...anywhere, ...inLesson, c: switchControls, f: switchFullScreen, d: switchTheme }[key];
}

export function bindKeys() {
  addEventListener("keydown", () => (popupWasOpen = Boolean(find("details:is(.gallery, .menu)[open]"))), true);
  addEventListener("keydown", (event) => {
    if (!event.key || event.ctrlKey || event.metaKey || event.altKey || find("dialog[open]")) return;
    const act = actionFor(event);
    if (act) event.preventDefault();
    act?.();
  });
}
