// Plays, pauses and steps through the stages of a search.

import { find, pause } from "./dom.js";
import { shown } from "./fit_card.js";
import * as store from "./store.js";

const WHOLE_MS = 6000;
const SLOWEST_MS = 800;

let playing = null;

function goTo(stage) {
  const last = shown.search.of - 1;
  store.edit([["display.stage", stage >= last ? null : Math.max(stage, 0)]], { quiet: true });
}

function setPlaying(run) {
  playing = run;
  find("#play").classList.toggle("bi-pause-fill", Boolean(run));
  find("#play").classList.toggle("bi-play-fill", !run);
}

export function step(by) {
  setPlaying(null);
  if (shown.search) goTo((store.scene.display.stage ?? shown.search.of - 1) + by);
}

export async function playOrPause() {
  if (playing || !shown.search) return setPlaying(null);
  const run = { recipe: store.scene.recipe };
  setPlaying(run);
  if (store.scene.display.stage === null) goTo(0);
  while (playing === run) {
    await pause(Math.min(SLOWEST_MS, WHOLE_MS / (shown.search?.of ?? 1)));
    const { stage } = store.scene.display;
    if (playing !== run) return;
    if (stage === null || !shown.search || store.scene.recipe !== run.recipe) setPlaying(null);
    else if (shown.scene.display.stage === stage) goTo(stage + 1);
  }
}
