// The Share dialog: a link, its QR code, and scene files.

import { button, filePicker } from "../buttons.js";
import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { saveFile } from "../download.js";
import { keepFile, keptFile } from "../files.js";
import { notify } from "../notice.js";
import * as store from "../store.js";
import { copyText } from "./clipboard.js";
import { Work } from "./parts.js";

const MOST_FILE_BYTES = 204_000_000; // the largest table, and the largest scene

export function openShare() {
  const work = new Work();
  const linking = element(
    "section",
    { className: "linking" },
    element("p", { className: "aside" }, "Making the link…"),
  );
  const picker = filePicker((file) => work.run((means) => openScene(file, means)));
  const open = button("Open a file…", "Open a scene that was saved as a file. This can be undone.", () =>
    picker.click(),
  );
  const save = button("Save as a file", "Save this scene, with its data, to open later or elsewhere.", () =>
    work.run(saveScene),
  );
  const dialog = openDialog("Share this scene", linking, element("footer", {}, work.line, picker, open, save));
  dialog.classList.add("share");
  dialog.addEventListener("close", () => work.cancel());
  new Work().run(async ({ server }) => {
    const reply = await server("make_link", { page: location.origin + location.pathname }).catch((error) => error);
    linking.replaceChildren(...(reply.link ? linkParts(reply, work) : [element("p", {}, reply.message)]));
    if (!reply.link) save.classList.replace("btn-soft", "btn-strong");
  });
}

function linkParts({ link, note, qr, no_qr }, work) {
  const box = element("input", {
    className: "form-control form-control-sm",
    readOnly: true,
    value: link,
    ariaLabel: "Link",
  });
  box.onfocus = () => box.select();
  const copy = button("Copy link", "Put the link on the clipboard.", async () => work.say(await copyText(box)), {
    style: "btn-strong",
  });
  const code = qr ? qrButton(qr) : element("p", { className: "no-qr" }, no_qr);
  return [element("div", { className: "link-row" }, box, copy), element("p", { className: "aside" }, note), code];
}

function qrButton(src) {
  const picture = () => element("img", { src, alt: "QR code of the link" });
  const enlarge = () => {
    const dialog = openDialog(`Scan to open this scene at ${location.host}`, picture());
    dialog.classList.add("qr-large");
  };
  const hint = element("span", { className: "aside" }, "Enlarge for the room");
  return button(element("span", {}, picture(), hint), "Fill the screen with the code.", enlarge, {
    style: "btn-quiet qr",
  });
}

async function saveScene({ server }) {
  const { kind, key } = store.scene.data.source;
  const table = kind === "upload" ? await keptFile(key) : undefined;
  const { head } = await server("make_scene_file", {}, table);
  const name = table ? "regression.scene" : "regression.scene.json";
  saveFile(
    name,
    new Blob(table ? [head, table] : [head], { type: table ? "application/octet-stream" : "application/json" }),
  );
  return `Saved ${name}.`;
}

async function openScene(file, { server }) {
  if (file.size > MOST_FILE_BYTES) return `This file is over the limit of ${MOST_FILE_BYTES / 1e6} MB.`;
  const { scene, data_bytes } = await server("open_scene_file", {}, file);
  if (data_bytes) {
    // A copy, since a slice of the file would be lost if the file were moved.
    const table = new Blob([await file.slice(-data_bytes).arrayBuffer()]);
    await keepFile(scene.data.source.key, table).catch(() =>
      notify("This browser has no room to keep the table, so it lasts until you leave the page."),
    );
  }
  store.replace(scene); // which closes the dialog
}
