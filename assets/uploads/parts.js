// The pieces that the data dialogs are built from.

import { button } from "../buttons.js";
import { element, find } from "../dom.js";

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function randomHex() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function iconButton(icon, help, onclick) {
  return button(help, help, onclick, { icon, bare: true });
}

/** A footer's last button. */
export function closer(label, help, style = "btn-strong") {
  return button(label, help, ({ target }) => target.closest("dialog").close(), { style });
}

export function checkbox(name, checked, change) {
  const box = element("input", { type: "checkbox", className: "form-check-input", name, ariaLabel: name, checked });
  return Object.assign(box, { onchange: () => change(box.checked) });
}

export function labelled(control, help) {
  return element("label", { className: "captioned", dataset: { help } }, element("span", {}, control.name), control);
}

export function row(cellTag, ...cells) {
  return element(
    "tr",
    {},
    ...cells.map((cell) => (cell.tagName?.match(/^T[DH]$/) ? cell : element(cellTag, {}, cell))),
  );
}

/** Buttons to step through `pages`, around a text such as "Rows 1–15 of 40". Nothing when one page holds all. */
export function pager(noun, { page, pages, first, shown, total }, turn) {
  if (pages < 2) return "";
  const range = [first + 1, first + shown, total].map((each) => each.toLocaleString("en"));
  const step = (icon, which, to) => {
    const stepper = iconButton(icon, `${which} ${noun}`, () => turn(to));
    stepper.classList.toggle("spent", to === page);
    return stepper;
  };
  return element(
    "div",
    { className: "pager" },
    step("chevron-bar-left", "First", 0),
    step("chevron-left", "Previous", Math.max(page - 1, 0)),
    element("span", {}, `${range[0]}–${range[1]} of ${range[2]} ${noun}`),
    step("chevron-right", "Next", Math.min(page + 1, pages - 1)),
    step("chevron-bar-right", "Last", pages - 1),
  );
}

/** Replaces what is inside, and hands the focus to the new control of the same name. */
export function redraw(holder, ...children) {
  const name = holder.contains(document.activeElement) && document.activeElement.name;
  holder.replaceChildren(...children);
  if (name) find(`[name="${CSS.escape(name)}"]`, holder)?.focus();
}
