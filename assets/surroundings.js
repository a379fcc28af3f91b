// What the server needs to know of the page besides the scene: the theme, the type size and the plots' sizes.

import { find, findAll } from "./dom.js";
import { read, write } from "./storage.js";
import * as store from "./store.js";

const THEME = "regression-playground/theme";
const root = document.documentElement;

let measured = {};

export function applyStoredTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.bsTheme = (read("localStorage", THEME) ?? (dark ? "dark" : "light")) === "dark" ? "dark" : "light";
}

export function switchTheme() {
  root.dataset.bsTheme = root.dataset.bsTheme === "dark" ? "light" : "dark";
  write("localStorage", THEME, root.dataset.bsTheme);
  store.announce();
}

export function watchSizes() {
  const sizeOf = ({ clientWidth, clientHeight }) => (clientWidth && clientHeight ? [clientWidth, clientHeight] : null);
  const measure = () => {
    const [fit, ...panels] = findAll("#workspace .canvas").map(sizeOf);
    // The style sheet decides how large the plots' type is, as it does for the rest of the page.
    const type_size = parseFloat(getComputedStyle(find("#fit-plot")).fontSize);
    measured = { fit_size: fit ?? [620, 460], panel_sizes: panels, type_size };
    store.announce();
  };
  const observer = new ResizeObserver(measure);
  for (const canvas of findAll("#workspace .canvas")) observer.observe(canvas);
  measure();
}

export function requestFor(want) {
  const { panel_sizes, ...sizes } = measured;
  const common = { want, scene: store.scene ?? undefined };
  if (want === "controls") return common;
  const hold = store.gesture?.hold ?? null;
  return { ...common, theme: root.dataset.bsTheme, hold, ...sizes, ...(want !== "fit" && { panel_sizes }) };
}
