// A lecturer's own deck, as this browser stores it. The server checks whatever enters it.

import { request } from "../actions.js";
import { find } from "../dom.js";
import { notify } from "../notice.js";
import { readText, write } from "../storage.js";

export const DECK = "regression-playground/deck";

let unstored = null; // the deck, where the browser will not store it

/** The format's limits, and an empty deck. */
export const rules = () => JSON.parse(find("#my-deck").dataset.rules);

export function storedDeckText() {
  return unstored ? JSON.stringify(unstored) : (readText("localStorage", DECK) ?? JSON.stringify(rules().empty));
}

/** Resolves with {deck} or {refusal}. */
export function checked(text) {
  return fits(new Blob([text])) ? request("open_deck", { text }, { scene: undefined }) : { refusal: rules().tooLarge };
}

export const fits = (blob) => blob.size <= rules().bytes;

/** Says whether the deck was taken. */
export function keepDeck(deck) {
  if (!fits(new Blob([JSON.stringify(deck)]))) {
    notify(rules().tooLarge);
    return false;
  }
  unstored = write("localStorage", DECK, deck) ? null : deck;
  return true;
}
