// The card that shows a step: its text, the predictions to choose from, and the way on.

import { openDialog } from "../dialog.js";
import { element, find, findAll, setText } from "../dom.js";
import { refill } from "../plots.js";
import * as store from "../store.js";
import { button } from "../buttons.js";
import { focusOn } from "./focus.js";
import * as walk from "./walk.js";

let showsAll = false;
let written = null;

export function buildCard() {
  const bare = (icon, id) => ({ icon, id, bare: true });
  const head = element(
    "header",
    {},
    element("span", { id: "lesson-name" }),
    element("button", {
      id: "lesson-step",
      className: "btn btn-sm btn-quiet",
      onclick: listSteps,
      dataset: { help: "Jump to any step." },
    }),
    button("Leave the lesson", "Go back to your own scene.", walk.leave, bare("x-lg", "lesson-leave")),
  );
  const moves = element(
    "nav",
    { id: "lesson-moves", ariaLabel: "Steps" },
    button("Back", "Go back (Page Up).", walk.back, bare("chevron-left", "lesson-back")),
    button("Restore", "Undo all your changes to this step (R).", walk.restore, {
      icon: "arrow-repeat",
      id: "lesson-restore",
    }),
    button("Show all", "Show every control and panel, or only this step's (C).", switchAll, {
      icon: "sliders",
      id: "lesson-all",
    }),
    element("button", {
      id: "lesson-next",
      className: "btn btn-sm btn-strong",
      onclick: onward,
      dataset: { help: "Go on (Page Down)." },
    }),
  );
  const card = Object.assign(find("#lesson"), { ariaLabel: "Lesson" });
  const group = (id, ariaLabel) => element("div", { id, role: "group", ariaLabel });
  const changed = "You have changed the scene, so its numbers may differ from these.";
  Object.assign(find("#lesson-text"), { ariaLive: "polite", tabIndex: 0 });
  card.prepend(head, element("h2", { id: "lesson-title" }), element("p", { id: "lesson-outcome" }));
  card.append(group("lesson-options", "Your prediction"), group("lesson-tries", "Try these"));
  card.append(element("p", { id: "lesson-changed", className: "note" }, changed));
  card.after(moves);
  store.subscribe(show);
}

export function switchAll() {
  showsAll = !showsAll;
  store.announce();
}

const isAtEnd = () => !walk.canReveal() && walk.place.index + 1 === walk.deck.slides.length;
const onward = () => (isAtEnd() ? walk.leave() : walk.forward());

function show() {
  const { deck, place } = walk;
  if (!deck) {
    showsAll = false;
    focusOn(null);
    return writeText(null);
  }
  if (store.gesture) return;
  const [slide, face] = [walk.slide(), walk.face()];
  focusOn(face, showsAll);
  writeText(face, slide.caption);
  setText(find("#lesson-name"), deck.title);
  setText(find("#lesson-step"), `${place.index + 1} / ${deck.slides.length}`);
  setText(find("#lesson-title"), slide.title);
  find("#lesson-title").hidden = !slide.title;
  setText(
    find("#lesson-next"),
    walk.canReveal() ? (slide.scored_by ? "Score my fit" : "Reveal") : isAtEnd() ? "Finish" : "Next",
  );
  find("#lesson-back").disabled = !place.index && !place.revealed;
  find("#lesson-all").ariaPressed = showsAll;
  find("#lesson-changed").hidden = !place.revealed || isAsWritten(face);
  showPrediction(slide, place);
  showTries(face.tries);
}

function isAsWritten({ scene, tries }) {
  const foreseen = [scene, ...tries.map(([, edits]) => store.withEdits(scene, edits))];
  return foreseen.some((each) => ["data", "recipe"].every((part) => walk.isSame(store.scene[part], each[part])));
}

function showPrediction({ options, correct }, { revealed, pick }) {
  const option = (label, index) => button(label, "", () => walk.predict(index), { style: "btn-option" });
  refill(find("#lesson-options"), revealed ? [] : options, option);
  findAll("#lesson-options button").forEach((each, index) => (each.ariaPressed = index === pick));
  const outcome = Object.assign(find("#lesson-outcome"), { hidden: !revealed || correct === null });
  const lead = pick === null ? "Answer" : pick === correct ? "You were right" : "Not quite. The answer";
  setText(outcome, outcome.hidden ? "" : `${lead}: ${options[correct]}`);
}

function showTries(tries) {
  const attempt = ([label, edits], index) =>
    button(label, `Try this (key ${index + 1}).`, () => store.edit(edits), { style: "btn-option" });
  refill(find("#lesson-tries"), tries, attempt);
  findAll("#lesson-tries button").forEach((each, index) => {
    each.ariaPressed = tries[index][1].every(([path, value]) => walk.isSame(store.valueAt(path), value));
  });
}

function writeText(face, caption) {
  const key = face && (face.text || caption);
  if (key === written) return;
  written = key;
  if (face) find("#lesson").scrollIntoView({ block: "nearest" }); // on a phone, it may be far above the plots
  // Markdown keeps its first formula unless its key changes. A caption is the user's, so it stays plain text.
  const markdown = {
    namespace: "dash_core_components",
    type: "Markdown",
    props: { key, children: key, mathjax: true },
  };
  const plain = { namespace: "dash_html_components", type: "P", props: { children: key, className: "own-caption" } };
  window.dash_clientside.set_props("lesson-text", { children: face && (face.text ? markdown : plain) });
}

function listSteps() {
  const entries = walk.deck.slides.map(({ title, caption }, index) => {
    const jump = () => {
      dialog.close();
      walk.goTo(index);
    };
    const ariaCurrent = index === walk.place.index ? "step" : null;
    return element(
      "li",
      {},
      button(title || caption || `Scene ${index + 1}`, "", jump, { ariaCurrent, style: "btn-quiet" }),
    );
  });
  const dialog = openDialog(walk.deck.title, element("ol", { className: "step-list" }, ...entries));
}
