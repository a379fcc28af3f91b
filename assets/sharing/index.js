// Share and Export, and the opening of a link.

import { perform } from "../actions.js";
import { commands } from "../commands.js";
import { openExport } from "./export.js";
import { openShare } from "./share.js";

/** A link is one step of the history, and is then dropped from the address so that a reload keeps later work. */
async function followLink() {
  const { hash } = location;
  if (!hash.startsWith("#scene=")) return;
  const reply = await perform("open_link", { fragment: hash.slice(1) });
  if (!reply.offline && location.hash === hash) history.replaceState(null, "", location.pathname + location.search);
}

export async function start() {
  Object.assign(commands, { share: openShare, export: openExport });
  addEventListener("hashchange", followLink);
  await followLink();
}
