// Lessons, the challenge, a lecturer's own deck and presenter mode.

import { commands } from "../commands.js";
import { closePopups } from "../popups.js";
import { buildCard } from "./card.js";
import { editDeck } from "./deck_editor.js";
import { bindKeys, listKeys, switchControls } from "./keys.js";
import { startPresenter, switchPresenting } from "./presenter.js";
import * as walk from "./walk.js";

const fromMenu = (command) => (pressed) => {
  closePopups();
  command(pressed);
};

export async function start() {
  const { reset } = commands;
  Object.assign(commands, {
    lesson: fromMenu(({ dataset }) => walk.open(dataset.lesson)),
    deck: fromMenu(editDeck),
    shortcuts: fromMenu(listKeys),
    present: switchPresenting,
    reset: () => (walk.deck ? walk.restore() : reset()),
  });
  buildCard();
  startPresenter(switchControls, listKeys);
  bindKeys();
  addEventListener("pagehide", walk.keepPlace);
  document.addEventListener("visibilitychange", walk.keepPlace);

  const asked = new URL(location).searchParams;
  const index = Math.max(0, (parseInt(asked.get("step"), 10) || 1) - 1);
  if (asked.has("lesson")) await walk.open(asked.get("lesson"), index, { resume: true });
}
