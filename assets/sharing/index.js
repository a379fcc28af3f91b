// Share and Export, and the opening of a link.

import { perform } from "../actions.js";
import { commands } from "../commands.js";
import { findAll } from "../dom.js";
import * as store from "../store.js";
import { openExport } from "./export.js";
import { openShare } from "./share.js";

/** A link is one step of the history, and is then dropped from the address so that a reload keeps later work. */
async function followLink() {
  const { hash } = location;
  if (!hash.startsWith("#scene=")) return;
  const reply = await perform("open_link", { fragment: hash.slice(1) });
  if (!reply.offline && location.hash === hash) history.replaceState(null, "", location.pathname + location.search);
}

/** An undo or a pasted link can change the scene under a dialog, whose link or figure would then be stale. */
function closeDialogsOnChange() {
  let seen = store.scene;
  store.subscribe(() => {
    const onlyPlaying = store.scene.data === seen.data && store.scene.display.stage !== seen.display.stage;
    if (store.scene !== seen && !onlyPlaying)
      for (const dialog of findAll("dialog:is(.share, .qr-large, .export)")) dialog.close();
    seen = store.scene;
  });
}

export async function start() {
  Object.assign(commands, { share: openShare, export: openExport });
  addEventListener("hashchange", followLink);
  closeDialogsOnChange();
  await followLink();
}
