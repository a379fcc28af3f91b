// A dialog beside the main plot that follows the scene, so that each change is seen at once and can be undone.

import { openDialog } from "../dialog.js";
import * as store from "../store.js";

let follower = null;

store.subscribe(() => follower?.());

/** `refresh()` runs now and after each change of the scene, never twice at once. `again()` reruns it. */
export function openLiveDialog(name, title, children, refresh) {
  const dialog = openDialog(title, ...children);
  Object.assign(dialog, { id: name }).classList.add("docked");
  let [seen, running] = [null, false];
  async function follow() {
    if (running) return;
    running = true;
    try {
      while (dialog.open && seen !== store.scene) {
        seen = store.scene;
        dialog.ariaBusy = true;
        await refresh();
      }
    } finally {
      running = false;
      dialog.ariaBusy = false;
    }
  }
  follower = follow;
  queueMicrotask(follow);
  return {
    dialog,
    again() {
      seen = null;
      return follow();
    },
  };
}
