// The place in a deck, and every way of moving through it. Each slide has an undo history of its own.

import { request } from "../actions.js";
import { notify } from "../notice.js";
import { read, setOwnSceneAside, takeOwnSceneBack, write } from "../storage.js";
import * as store from "../store.js";
import { loadMarkdown } from "./markdown.js";
import { storedDeckText } from "./own_deck.js";

export const OWN_DECK = "mine";
const PLACE = "regression-playground/lesson";

export let deck = null; // {name, title, slides}, while one is open
export let place = null; // {index, revealed: the face after the reveal, pick: the prediction, before: the scene then}

export const slide = () => deck.slides[place.index];
export const face = () => place.revealed ?? slide().asked;
export const canReveal = () => !place.revealed && Boolean(slide().revealed || slide().scored_by);
export const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

// Some moves wait for the server, and a clicker does not.
let queue = Promise.resolve();
function inTurn(move) {
  return (...args) => {
    const done = queue.then(() => move(...args));
    queue = done.catch(reportError);
    return queue;
  };
}
const whileOpen = (move) => inTurn((...args) => deck && move(...args));

function arrive(next, scene) {
  place = { revealed: null, pick: null, before: null, ...next };
  store.setTimeline({ scene: scene ?? face().scene });
  showInAddress();
}

function showInAddress() {
  const address = new URL(location);
  for (const [name, value] of Object.entries({ lesson: deck?.name, step: place?.index && place.index + 1 })) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

/** With `resume`, the reveal and the edits that this tab had on that step come back too. */
export const open = inTurn(async (name, index = 0, { resume = false } = {}) => {
  const asked = name === OWN_DECK ? ["open_deck", { text: storedDeckText() }] : ["open_lesson", { name }];
  const { title, slides, refusal } = await request(...asked, { scene: undefined });
  if (!slides?.length) {
    notify(refusal ?? "Your deck has no scenes in this browser yet. Add some under Lessons, My deck.");
    return showInAddress();
  }
  if (!(await loadMarkdown())) return notify("The server cannot be reached.");
  const kept = resume && read("sessionStorage", PLACE);
  const isKept = kept?.name === name && kept.place.index === index && index < slides.length;
  const { scene } = isKept ? await request("open_scene", { scene: kept.scene }, { scene: undefined }) : {};
  setOwnSceneAside();
  deck = { name, title, slides };
  arrive(scene ? kept.place : { index: Math.min(index, slides.length - 1) }, scene);
});

export const leave = whileOpen(() => {
  [deck, place] = [null, null];
  keepPlace();
  showInAddress();
  takeOwnSceneBack();
});

export function keepPlace() {
  if (deck || read("sessionStorage", PLACE))
    write("sessionStorage", PLACE, deck && { name: deck.name, place, scene: store.scene });
}

export const goTo = whileOpen((index) => arrive({ index }));

export const forward = whileOpen(async () => {
  if (canReveal()) await reveal();
  else if (place.index + 1 < deck.slides.length) arrive({ index: place.index + 1 });
});

export const back = whileOpen(() => {
  const { index, revealed, pick, before } = place;
  if (revealed) arrive({ index, pick }, before);
  else if (index) arrive({ index: index - 1, revealed: deck.slides[index - 1].revealed });
});

export const restore = whileOpen(() => store.replace(face().scene));

export function predict(option) {
  place = { ...place, pick: option };
  store.announce();
}

async function reveal() {
  store.endGesture();
  const { asked, scored_by } = slide();
  const before = store.scene;
  const { face: revealed, refusal } = scored_by ? await request(scored_by) : { face: slide().revealed };
  if (!revealed) return refusal && notify(refusal);
  const changed = !scored_by && !isSame(before, asked.scene);
  const pinned = changed && revealed.pin ? ((await request("pin")).edits ?? []) : [];
  place = { ...place, revealed, before };
  store.replace(changed ? store.withEdits(store.scene, [...pinned, ...revealed.edits]) : revealed.scene);
  store.announce();
}
