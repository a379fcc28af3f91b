// Buttons made in the browser, with the look of the server's.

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
