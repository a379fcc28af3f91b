// Each tab keeps its own scene through a reload; a new tab starts from the scene that was changed last.

import { notify } from "./notice.js";
import * as store from "./store.js";

const SCENE = "regression-playground/scene";
const HISTORY = "regression-playground/history";
const HISTORY_CHARACTERS = 1_000_000;

let saved = null;
let timer = 0;
let own = null; // the user's scene and history, while a lesson has the page

export function storedScene() {
  return read("sessionStorage", SCENE) ?? read("localStorage", SCENE);
}

export function storedHistory() {
  return read("sessionStorage", HISTORY) ?? {};
}

/** Null where there is nothing, or the browser forbids storage. */
export function readText(area, key) {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

export function read(area, key) {
  try {
    return JSON.parse(readText(area, key));
  } catch {
    return null;
  }
}

/** Says whether it worked. */
export function write(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    notify("This browser will not store your work, so a reload would lose it. Save it as a file to keep it.");
    return false;
  }
}

/** From now on, the scene on the page is not the user's own, and is not stored in its place. */
export function setOwnSceneAside() {
  store.endGesture();
  own ??= store.timeline();
}

export function takeOwnSceneBack() {
  const timeline = own;
  own = null;
  if (timeline) store.setTimeline(timeline);
}

/** As many of the latest scenes as there is room for. */
function recent(scenes) {
  let room = HISTORY_CHARACTERS / 2;
  const tooMany = (scene) => (room -= Math.max(JSON.stringify(scene).length, 10_000)) < 0;
  return scenes.slice(scenes.findLastIndex(tooMany) + 1);
}

export function keepSaving() {
  const timeline = () => own ?? store.timeline();

  function save() {
    const { scene, past, future } = timeline();
    if (scene === saved) return;
    saved = scene;
    write("sessionStorage", SCENE, scene);
    write("localStorage", SCENE, scene);
    write("sessionStorage", HISTORY, { past: recent(past), future: recent(future) });
  }

  saved = timeline().scene;
  write("sessionStorage", SCENE, saved);
  store.subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(save, 400);
  });
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
}
