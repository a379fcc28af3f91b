// The dialog in which a lecturer collects, orders, saves and opens their own scenes.

import { openDialog } from "../dialog.js";
import { element, find, findAll } from "../dom.js";
import { saveFile } from "../download.js";
import { notify } from "../notice.js";
import * as store from "../store.js";
import { button, filePicker } from "../buttons.js";
import { checked, DECK, fits, keepDeck, rules, storedDeckText } from "./own_deck.js";
import * as walk from "./walk.js";

const EMPTY = "No scenes yet. Set up the playground as you want it, then add the scene here.";

let deck = null;
let typedIn = null;
let earlier = []; // the deck before each change, while the dialog is open

export async function editDeck() {
  const reply = await checked(storedDeckText());
  if (reply.offline) return notify(reply.refusal);
  if (!reply.deck) return offerRescue(reply.refusal);
  [deck, earlier] = [reply.deck, []];
  const rename = ({ target }) => type(target, { ...deck, name: target.value });
  const name = element("input", {
    id: "deck-name",
    className: "form-control",
    maxLength: rules().title,
    oninput: rename,
  });
  const picker = filePicker(openFile, { id: "deck-file", accept: ".json,application/json" });
  const footer = element(
    "footer",
    {},
    button("Add this scene", "Put the scene on the page at the end of the deck.", add, {
      icon: "plus-lg",
      style: "btn-soft",
      id: "deck-add",
    }),
    button("Undo", "Take back the last change to the deck.", undo, { id: "deck-undo" }),
    button("Open a file", "Replace this deck with one from a file.", () => picker.click(), { icon: "folder2-open" }),
    button("Save as a file", "Download the deck, to keep or to pass on.", save, { icon: "download", id: "deck-save" }),
    button("Play", "Show the deck from its first scene.", () => play(0), {
      icon: "play-fill",
      style: "btn-strong",
      id: "deck-play",
    }),
  );
  const list = element("ol", { id: "deck-scenes" });
  const named = element("label", { className: "deck-name" }, "Name", name);
  const dialog = openDialog("My deck", named, list, element("p", { id: "deck-empty" }, EMPTY), picker, footer);
  dialog.id = "deck-editor";
  // Going on from an outdated copy would undo what another tab has done.
  const follow = ({ key }) => key === DECK && dialog.close();
  addEventListener("storage", follow);
  dialog.addEventListener("close", () => removeEventListener("storage", follow));
  show();
}

function offerRescue(reason) {
  const afresh = () => {
    keepDeck(rules().empty);
    dialog.close();
    editDeck();
  };
  const footer = element(
    "footer",
    {},
    button("Save it as a file", "", save),
    button("Discard it and start afresh", "", afresh),
  );
  const dialog = openDialog(
    "My deck",
    element("p", {}, `The deck stored in this browser cannot be opened. ${reason}`),
    footer,
  );
}

function show() {
  find("#deck-name").value = deck.name;
  find("#deck-scenes").replaceChildren(...deck.scenes.map(row));
  find("#deck-empty").hidden = deck.scenes.length > 0;
  find("#deck-undo").disabled = !earlier.length;
  for (const each of findAll("#deck-save, #deck-play")) each.disabled = !deck.scenes.length;
}

function row({ caption }, index) {
  const which = `scene ${index + 1}`;
  const oninput = ({ target }) =>
    type(target, { ...deck, scenes: deck.scenes.with(index, { ...deck.scenes[index], caption: target.value }) });
  const words = {
    value: caption,
    placeholder: "Caption",
    ariaLabel: `Caption of ${which}`,
    maxLength: rules().caption,
  };
  const tool = (label, icon, act, disabled = false) => button(label, `${label}.`, act, { icon, bare: true, disabled });
  return element(
    "li",
    {},
    element("textarea", { className: "form-control form-control-sm", rows: 2, oninput, ...words }),
    tool(`Show ${which}`, "eye", () => play(index)),
    tool(`Move ${which} up`, "arrow-up", () => move(index, -1), index === 0),
    tool(`Move ${which} down`, "arrow-down", () => move(index, 1), index + 1 === deck.scenes.length),
    tool(`Delete ${which}`, "trash", () => change({ ...deck, scenes: deck.scenes.toSpliced(index, 1) }, "#deck-undo")),
  );
}

function keep(next) {
  if (keepDeck(next)) deck = next;
}

/** All that is typed into one field in a row is one step to undo. */
function type(field, next) {
  if (field !== typedIn) earlier.push(deck);
  typedIn = field;
  keep(next);
  find("#deck-undo").disabled = false;
}

/** The list is rebuilt, so `focused` says where the keyboard goes on from. */
function change(next, focused) {
  const before = deck;
  typedIn = null;
  keep(next);
  if (deck !== before) earlier.push(before);
  if (!find("#deck-editor")) return;
  show();
  find(focused)?.focus();
}

function move(index, by) {
  const scenes = deck.scenes.toSpliced(index, 1).toSpliced(index + by, 0, deck.scenes[index]);
  change(
    { ...deck, scenes },
    `#deck-scenes li:nth-child(${index + by + 1}) button:has(.bi-arrow-${by < 0 ? "up" : "down"})`,
  );
}

function undo() {
  typedIn = null;
  keep(earlier.pop());
  show();
}

async function add() {
  if (deck.scenes.length >= rules().scenes) return notify(`A deck holds up to ${rules().scenes} scenes.`);
  const added = { caption: "", scene: store.scene };
  const reply = await checked(JSON.stringify({ ...deck, scenes: [...deck.scenes, added] }));
  if (reply.deck)
    change({ ...deck, scenes: [...deck.scenes, reply.deck.scenes.at(-1)] }, "#deck-scenes li:last-child textarea");
  else if (reply.refusal) notify(reply.refusal);
}

async function openFile(file) {
  const reply = fits(file) ? await checked(await file.text()) : { refusal: rules().tooLarge };
  if (reply.deck) change(reply.deck, "#deck-play");
  else if (reply.refusal) notify(reply.refusal);
}

function save() {
  const name = deck?.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "my";
  saveFile(`${name}.deck.json`, new Blob([storedDeckText()], { type: "application/json" }));
}

function play(index) {
  find("#deck-editor").close();
  walk.open(walk.OWN_DECK, index);
}
