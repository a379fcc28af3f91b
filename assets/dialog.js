// Modal dialogs. One exists only while it is open, and outside Dash, so that it slows no update.

import { element, find, findAll } from "./dom.js";

let opened = 0;

/** A `<footer>` among the children stays in view below the rest, which scroll in `.sheet-body`. */
export function openDialog(title, ...children) {
  const heading = element("h2", { id: `sheet-title-${++opened}` }, title);
  const close = element("button", { className: "btn btn-sm btn-quiet bi bi-x-lg", ariaLabel: "Close" });
  const footers = children.filter((child) => child.tagName === "FOOTER");
  const body = element("div", { className: "sheet-body" }, ...children.filter((child) => !footers.includes(child)));
  const dialog = element("dialog", { className: "sheet" }, element("header", {}, heading, close), body, ...footers);
  dialog.setAttribute("aria-labelledby", heading.id);
  close.onclick = () => dialog.close();
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  if (!find("[autofocus]", dialog)) Object.assign(body, { tabIndex: -1 }).focus();
  raiseOverlays();
  return dialog;
}

// A modal dialog covers everything but what enters the top layer after it.
function raiseOverlays() {
  for (const overlay of findAll("#tip, #notice")) {
    overlay.popover = "manual";
    overlay.togglePopover(false);
    overlay.togglePopover(true);
  }
}
