// Presenter mode. The style sheet enlarges the type, and the plots follow it.

import { find } from "../dom.js";
import { read, write } from "../storage.js";
import * as store from "../store.js";
import { button } from "../buttons.js";

const PRESENTING = "regression-playground/presenting";
const root = document.documentElement;

export const isPresenting = () => root.classList.contains("presenting");

/** `switchControls` brings back, or puts away, the controls that are out of the way. */
export function startPresenter(switchControls, listKeys) {
  const tools = [
    button("Controls", "Show or hide the controls (C).", switchControls, { icon: "sliders", id: "present-controls" }),
    button("Keyboard shortcuts", "List the keys (?).", listKeys, {
      icon: "question-circle",
      bare: true,
      id: "present-keys",
    }),
  ];
  find("#present").before(...tools);
  // A browser enters full screen only at a key or a click, so a reload keeps just the large type.
  setPresenting(read("sessionStorage", PRESENTING) === true);
}

export function switchPresenting() {
  setPresenting(!isPresenting());
  write("sessionStorage", PRESENTING, isPresenting());
  if (isPresenting() !== Boolean(document.fullscreenElement)) switchFullScreen();
}

export function switchFullScreen() {
  // Some browsers, and framed pages, have no full screen; the rest of the mode works without it.
  (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen?.())?.catch(() => {});
}

export function switchSidebar() {
  find("#present-controls").ariaPressed = root.classList.toggle("with-controls");
}

function setPresenting(presenting) {
  root.classList.toggle("presenting", presenting);
  root.classList.remove("with-controls");
  find("#present-controls").ariaPressed = false;
  find("#present").ariaPressed = presenting;
  store.announce();
}
