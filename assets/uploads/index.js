// The ways in for the user's own data: drop a file, choose one, or paste cells.

import { button, filePicker } from "../buttons.js";
import { commands } from "../commands.js";
import { openDialog } from "../dialog.js";
import { element, find, findAll, isTyping } from "../dom.js";
import { notify } from "../notice.js";
import { keepClaiming } from "./claims.js";
import { openDataDialog } from "./data_dialog.js";
import { randomHex } from "./parts.js";
import { openPointsDialog } from "./points_dialog.js";
import { readFile } from "./reading.js";

const PASTED = "Pasted cells";

function closeDialogs() {
  for (const dialog of findAll("dialog[open]")) dialog.close();
}

async function openFile(file) {
  if (/\.scene(\.json)?$/.test(file.name)) return notify("That is a saved scene. Open it from Share.");
  const most = Number(find("#drop-zone").dataset.maxBytes);
  if (file.size > most)
    return notify(`${file.name} is larger than ${most / 1e6} MB, which is the limit. Load a sample of it.`);
  // A copy, since the browser stops reading a file that changes on disk.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return notify(`${file.name} cannot be opened. If it is a folder, pick a file inside it.`);
  closeDialogs();
  if (!(await readFile({ name: file.name, salt: randomHex(), blob: new Blob([bytes]) }))) return;
  closeDialogs();
  openDataDialog();
}

function openFirst(files) {
  if (files.length > 1) notify(`One file is read at a time, so only ${files[0].name} is opened.`);
  if (files.length) openFile(files[0]);
}

function openPasteDialog() {
  const cells = element("textarea", {
    className: "form-control",
    rows: 9,
    ariaLabel: "Cells",
    autofocus: true,
    spellcheck: false,
    wrap: "off",
  });
  cells.placeholder = "x\ty\n1\t2.3\n2\t4.1";
  const hint = element(
    "p",
    { className: "note" },
    "Copy cells from a spreadsheet and paste them here, or anywhere on the page.",
  );
  const fit = button(
    "Fit these",
    "Read the cells as a table.",
    () => cells.value.trim() && openFile(new File([cells.value], PASTED)),
    { style: "btn-strong" },
  );
  openDialog("Paste cells", hint, cells, element("footer", {}, fit));
}

function acceptDrops() {
  const zone = find("#drop-zone");
  let depth = 0; // every element on the way reports its own entering and leaving
  const steps = {
    dragenter: () => depth + 1,
    dragover: () => depth || 1,
    dragleave: () => Math.max(depth - 1, 0),
    drop: () => 0,
  };
  for (const [type, step] of Object.entries(steps)) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      depth = step();
      zone.hidden = !depth;
      if (type === "drop") openFirst(event.dataTransfer.files);
    });
  }
}

function acceptPastes() {
  addEventListener("paste", (event) => {
    if (isTyping(event)) return;
    // A spreadsheet offers its cells both as text and as a picture.
    const text = event.clipboardData.getData("text/plain");
    if (/[\r\n]/.test(text.trim())) openFile(new File([text], PASTED));
    else if (event.clipboardData.files.length) openFirst(event.clipboardData.files);
    else if (text.trim()) notify("To fit pasted cells, copy two rows or more.");
  });
}

export async function start() {
  const picker = filePicker(openFile, { id: "data-file", ariaLabel: "Data file" });
  document.body.append(picker);
  Object.assign(commands, {
    upload: () => picker.click(),
    paste: openPasteDialog,
    columns: openDataDialog,
    points: openPointsDialog,
  });
  acceptDrops();
  acceptPastes();
  keepClaiming();
}
