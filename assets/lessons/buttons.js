// Buttons made in the browser, with the look of the server's.

import { element } from "../dom.js";

/** With an `icon` and `bare`, the label is for screen readers only. */
export function button(label, help, onclick, { icon, bare = false, style = "btn-quiet", ...properties } = {}) {
  const picture = icon ? [element("i", { className: `bi bi-${icon}`, ariaHidden: "true" })] : [];
  const named = bare ? { ariaLabel: label } : {};
  const all = { className: `btn btn-sm ${style}`, onclick, dataset: help ? { help } : {}, ...named, ...properties };
  return element("button", all, ...picture, bare ? "" : element("span", {}, label));
}
