// Has a file read by the server, asks the user whatever it leaves in doubt, and makes it the scene's data.

import { button } from "../buttons.js";
import { request } from "../actions.js";
import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { keepFile, keptFile } from "../files.js";
import { notify } from "../notice.js";
import * as store from "../store.js";
import { dropUnneededFiles } from "./claims.js";
import { closer } from "./parts.js";
import { layoutControls } from "./reading_form.js";

const NO_ROOM = "This browser has no room to keep the file, so after a reload you may have to upload it again.";

let latest = {}; // the account of the last reading, which saves reading the file again to show it

const readingOf = ({ key, options }) => JSON.stringify([key, options]);
const send = ({ name, salt, blob }, options) => request("read_file", { name, salt, options }, { file: blob });

/** Resolves with whether the scene now holds the file. `file` is {name, salt, blob}. */
export async function readFile(file, options = {}) {
  const reply = await send(file, options);
  if (reply.question || reply.problem) {
    const chosen = await (reply.question ? askQuestion(file, reply) : showProblem(file, reply, options));
    return Boolean(chosen) && readFile(file, chosen);
  }
  if (!reply.edits) {
    notify(reply.refusal ?? "Cancelled. The data are as they were.");
    return false;
  }
  const { source, edits } = store.scene.data;
  if (source.key === reply.key && edits.length)
    notify("Reading the file again dropped your edits to its points. Undo brings them back.");
  if (source.key !== reply.key) keepFile(reply.key, file.blob).then(dropUnneededFiles, () => notify(NO_ROOM));
  latest = { reading: readingOf(store.withEdits(store.scene, reply.edits).data.source), account: reply.account };
  store.edit(reply.edits);
  return true;
}

/** The file behind a source, and how it was read. Null when this browser does not have it, as after a shared link. */
export async function originOf(source) {
  const blob = source.key && (await keptFile(source.key));
  if (!blob) return null;
  const file = { name: source.name, salt: source.salt, blob };
  const reading = readingOf(source);
  if (latest.reading === reading) return { file, account: latest.account };
  const { account } = await send(file, source.options);
  if (account) latest = { reading, account };
  return account ? { file, account } : null;
}

/** Resolves with the options that `content(choose)` leads to, or with null when the dialog is just closed. */
function optionsFrom(title, content) {
  return new Promise((resolve) => {
    const choose = (options) => {
      resolve(options);
      dialog.close();
    };
    const footer = element("footer", {}, closer("Cancel", "Keep the data as they are.", "btn-soft"));
    const dialog = openDialog(title, ...content(choose), footer);
    dialog.classList.add("doubt");
    dialog.addEventListener("close", () => resolve(null));
  });
}

function askQuestion(file, { question, answers }) {
  return optionsFrom(`One question about ${file.name}`, (choose) => {
    const buttons = answers.map(({ label, options }) =>
      button(label, "Read the file this way.", () => choose(options)),
    );
    return [element("p", {}, question), element("div", { className: "answers" }, ...buttons)];
  });
}

function showProblem(file, { problem, workbook }, options) {
  return optionsFrom(`${file.name} could not be read`, (choose) => [
    element("p", { className: "callout bad", role: "alert" }, problem),
    element(
      "p",
      { className: "note" },
      "Your data are as they were. If you know how the file is laid out, say so here.",
    ),
    layoutControls({ workbook }, options, choose),
  ]);
}
