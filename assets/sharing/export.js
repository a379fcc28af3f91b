// The Export dialog, and its two tabs of text.

import { button } from "../buttons.js";
import { openDialog } from "../dialog.js";
import { element, setText } from "../dom.js";
import { saveFile } from "../download.js";
import { copyText } from "./clipboard.js";
import { figureTab, zipFile } from "./figures.js";
import { Work, segments } from "./parts.js";
import { dropPages } from "./pictures.js";

const TABS = [
  ["figure", "Figure", "One panel, or all of them, as a slide.", (work) => figureTab(work, false)],
  ["sweep", "Sweep", "A numbered figure for each value of a setting, on fixed axes.", (work) => figureTab(work, true)],
  [
    "latex",
    "LaTeX",
    "The fitted equation, to typeset.",
    (work) => textTab(work, "write_latex", "The equation as LaTeX"),
  ],
  [
    "python",
    "Python",
    "A script that reproduces the fit.",
    (work) => textTab(work, "write_script", "The Python script"),
  ],
];

let lastTab = "figure";

export function openExport() {
  const work = new Work();
  const [body, buttons] = [
    element("div", { className: "export-body" }),
    element("div", { className: "export-buttons" }),
  ];
  const show = (name) => {
    lastTab = name;
    const tab = TABS.find(([each]) => each === name)[3](work);
    body.replaceChildren(...tab.parts);
    buttons.replaceChildren(...tab.buttons);
  };
  const dialog = openDialog(
    "Export",
    segments("What to export", TABS, lastTab, show),
    body,
    element("footer", {}, work.line, buttons),
  );
  dialog.classList.add("export");
  dialog.addEventListener("close", () => {
    work.cancel();
    dropPages();
  });
  show(lastTab);
}

function textTab(work, action, label) {
  const box = element("textarea", {
    className: "form-control",
    readOnly: true,
    wrap: "off",
    spellcheck: false,
    ariaLabel: label,
  });
  const about = element("p", { className: "aside" });
  const copy = button("Copy", "Put this text on the clipboard.", async () => work.say(await copyText(box)));
  const save = button("Save", "Save this as a file.", null, { style: "btn-strong" });
  copy.disabled = save.disabled = true;
  work.run(async ({ server }) => {
    const { text, name, note, zip } = await server(action);
    box.value = text;
    setText(about, note);
    setText(save, `Save ${name}`);
    save.onclick = () => saveFile(name, zip ? zipFile(zip) : new Blob([text], { type: "text/plain" }));
    copy.disabled = save.disabled = false;
  });
  return { parts: [element("div", { className: "export-text" }, box, about)], buttons: [copy, save] };
}
