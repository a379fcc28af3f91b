// What buttons and keys do. A button carries `data-edits`, `data-action` or `data-command`.

import { perform } from "./actions.js";
import { find, isTyping, on } from "./dom.js";
import { cancelWork, notify } from "./notice.js";
import { playOrPause, step } from "./player.js";
import { switchTapRole } from "./points.js";
import { closePopups } from "./popups.js";
import * as store from "./store.js";
import { switchTheme } from "./surroundings.js";

export const firstScene = () => JSON.parse(find("#page").dataset.scene);

/** Each gets the button that was pressed. Other modules add theirs. */
export const commands = {
  undo: store.undo,
  redo: store.redo,
  reset: () => store.replace(firstScene()),
  clear: () => perform("load_source", { source: { kind: "blank" } }),
  reseed(button) {
    const { field } = button.dataset;
    store.editBy(button, [[field, (store.valueAt(field) + 1) % 2 ** 31]]);
  },
  theme: switchTheme,
  cancel: cancelWork,
  role: switchTapRole,
  play: playOrPause,
  step: ({ dataset }) => step(Number(dataset.by)),
  enlarge: ({ dataset }) => {
    const index = Number(dataset.index);
    store.edit([["display.enlarged", store.scene.display.enlarged === index ? null : index]], { quiet: true });
  },
};

export function bindCommands() {
  on("click", "[data-edits], [data-action], [data-command]", (button) => {
    const { edits, action, arguments: args, command, help } = button.dataset;
    if (button.ariaDisabled === "true") return notify(help);
    if (button.closest(".gallery")) closePopups();
    // Picking what is already picked must not reset its settings.
    const [field, value] = JSON.parse(button.dataset.pressed ?? "[]");
    if (field && store.valueAt(field) === value) return;
    if (edits) store.editBy(button, JSON.parse(edits));
    if (action) perform(action, JSON.parse(args ?? "{}"));
    if (command) commands[command](button);
  });
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || isTyping(event)) return;
    const command = { z: event.shiftKey ? store.redo : store.undo, y: store.redo }[event.key.toLowerCase()];
    if (command) event.preventDefault();
    command?.();
  });
}
