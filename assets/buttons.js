// Buttons, menus and file pickers made in the browser, with the look of the server's.

import { element } from "./dom.js";

/** With an `icon` and `bare`, the label is for screen readers only. */
export function button(
  label,
  help,
  onclick,
  { icon, bare = false, style = icon ? "btn-quiet" : "btn-soft", ...properties } = {},
) {
  const picture = icon ? [element("i", { className: `bi bi-${icon}`, ariaHidden: "true" })] : [];
  const named = bare ? { ariaLabel: label } : {};
  const name = typeof label === "string" ? label : help; // by which a redrawn dialog finds it again
  const all = {
    type: "button",
    name,
    className: `btn btn-sm ${style}`,
    onclick,
    dataset: help ? { help } : {},
    ...named,
  };
  return element("button", { ...all, ...properties }, ...picture, bare ? "" : element("span", {}, label));
}

/** `options` are [value, label] pairs. `change` gets the chosen value as text, and its place among them. */
export function menu(name, options, value, change, properties = {}) {
  const entries = options.map(([each, label]) => new Option(label, each));
  const all = { className: "form-select form-select-sm", name, ariaLabel: name, ...properties };
  const select = element("select", all, ...entries);
  return Object.assign(select, { value, onchange: () => change(select.value, select.selectedIndex) });
}

/** A hidden input, whose `click()` asks for a file. */
export function filePicker(open, properties = {}) {
  const picker = element("input", { type: "file", hidden: true, ...properties });
  picker.onchange = () => {
    const [file] = picker.files;
    picker.value = ""; // or the same file could not be picked twice
    if (file) open(file);
  };
  return picker;
}
