// The Figure and Sweep tabs of the Export dialog: the options, a live preview, and the ways to save.

import { button, menu } from "../buttons.js";
import { afterPaint, element, setText } from "../dom.js";
import { saveFile } from "../download.js";
import { canCopyPictures, copyPicture } from "./clipboard.js";
import { labelled, segments } from "./parts.js";
import { isSolid, pngFile, printPages, svgFile, svgOf } from "./pictures.js";
import { seriesControls } from "./series.js";

const FORMATS = { svg: svgFile, png: pngFile };
const SHAPES = [
  ["16:9", "16:9", "A wide slide."],
  ["4:3", "4:3", "A squarer slide."],
];
const THEMES = [
  ["light", "Light", "Dark marks on white."],
  ["dark", "Dark", "Light marks, for dark slides."],
];
const SOLID = "A 3-D view cannot be vector: in an SVG or a PDF it is a high-resolution picture.";
const STOPPED = "Cancelled. Change an option to draw again.";
const NO_CLIPBOARD =
  "Browsers copy pictures only on https or localhost. Save the PNG, or right-click the preview and copy it.";

const style = { subject: "the-fit", shape: "16:9", theme: "light", caption: true }; // kept from one opening to the next

export function zipFile(base64) {
  const text = atob(base64);
  return new Blob([new Uint8Array(text.length).map((_, i) => text.charCodeAt(i))], { type: "application/zip" });
}

function noteOn({ slides, note }) {
  const count = slides.length > 1 && `${slides.length} figures; the slider shows each.`;
  return [count, note, slides.some(isSolid) && SOLID].filter(Boolean).join(" ");
}

export function figureTab(work, isSweep) {
  const picture = element("img", { alt: "" });
  const [refusal, note] = [
    element("p", { className: "reason", role: "alert", hidden: true }),
    element("p", { className: "aside" }),
  ];
  const scrub = element("input", {
    type: "range",
    className: "form-range",
    min: 0,
    value: 0,
    ariaLabel: "Figure to preview",
  });
  const preview = element(
    "div",
    { className: "preview" },
    element("div", {}, picture, refusal),
    ...(isSweep ? [scrub] : []),
    note,
  );
  const options = element("div", { className: "options" });
  const buttons = isSweep ? sweepButtons() : figureButtons();
  let [drawn, series, previews, redraws] = [null, null, 0, 0];

  function setReady(reply, reason = "") {
    drawn = reply;
    for (const each of buttons) each.disabled = !reply;
    preview.classList.toggle("stale", !reply && !reason);
    [picture.hidden, refusal.hidden] = [Boolean(reason), !reason];
    setText(refusal, reason);
    if (reply || reason) setText(note, reply ? noteOn(reply) : "");
  }

  async function showPreview(slides) {
    const [mine, slide] = [++previews, slides[scrub.valueAsNumber]];
    const svg = await svgOf(slide);
    if (mine !== previews) return;
    URL.revokeObjectURL(picture.src);
    Object.assign(picture, { src: URL.createObjectURL(svgFile(svg)), alt: `Preview. ${svg.firstChild.textContent}` });
  }

  async function redraw({ server }) {
    const mine = ++redraws;
    setReady(null);
    try {
      const reply = await server("draw_slides", { style, series: series?.value() });
      scrub.max = reply.slides.length - 1;
      await showPreview(reply.slides);
      if (mine === redraws) setReady(reply);
    } catch (error) {
      if (mine === redraws) setReady(null, error.name === "AbortError" ? STOPPED : error.message);
    }
  }

  const changed = () => work.run(redraw);
  const fileName = () => `${style.subject}${isSweep ? `-by-${series.value().knob}` : ""}`;

  async function allDrawn(report, finish = (svg) => svg) {
    const made = [];
    for (const [index, slide] of drawn.slides.entries()) {
      report(`Drawing figure ${index + 1} of ${drawn.slides.length}`, index / drawn.slides.length);
      made.push(await finish(await svgOf(slide)));
      await afterPaint();
    }
    report("Finishing", 1);
    return made;
  }

  async function saveAs(format, { server, report }) {
    let [name, files] = [`${fileName()}.${format}`, await allDrawn(report, FORMATS[format])];
    if (isSweep) {
      const members = files.map(({ size }, index) => [
        `${fileName()}-${String(index + 1).padStart(2, "0")}.${format}`,
        size,
      ]);
      [name, files] = [`${fileName()}.zip`, [zipFile((await server("zip_files", { members }, new Blob(files))).zip)]];
    }
    saveFile(name, files[0]);
    return `Saved ${name}.`;
  }

  function pdfButton(pages) {
    const help = `Opens the browser's print window: choose “Save as PDF” there, for ${pages}.`;
    const print = async ({ report }) => {
      printPages(await allDrawn(report));
      return "In the print window, choose “Save as PDF”.";
    };
    return button("PDF…", help, () => work.run(print));
  }

  function saveButton(format, label, help, look) {
    return button(label, help, () => work.run((means) => saveAs(format, means)), { style: look });
  }

  function figureButtons() {
    const copy = async () => {
      if (!canCopyPictures()) return NO_CLIPBOARD;
      const copying = copyPicture(svgOf(drawn.slides[0]).then(pngFile));
      return copying.then(
        () => "Copied.",
        () => "The browser would not copy it. Save the PNG instead.",
      );
    };
    return [
      button("Copy", "Put the figure on the clipboard, to paste into a slide.", () => work.run(copy)),
      pdfButton("a vector PDF"),
      saveButton("svg", "SVG", "Save a vector figure, which stays sharp at any size."),
      saveButton("png", "PNG", "Save a picture at three times the slide's size.", "btn-strong"),
    ];
  }

  function sweepButtons() {
    return [
      pdfButton("one vector PDF with a page for each figure"),
      saveButton("svg", "Zip of SVGs", "Save numbered vector figures in one zip."),
      saveButton("png", "Zip of PNGs", "Save numbered high-resolution pictures in one zip.", "btn-strong"),
    ];
  }

  scrub.oninput = () => drawn && showPreview(drawn.slides);
  setReady(null);
  work.run(async (means) => {
    const choices = await means.server("export_choices", { sweeping: isSweep });
    if (isSweep && !choices.series.length) return setReady(null, "There is no fit to sweep yet. Add some points.");
    series = isSweep ? seriesControls(choices, changed) : null;
    options.append(...(series?.parts ?? []), ...styleControls(choices.subjects, changed));
    await redraw(means);
  });
  return { parts: [options, preview], buttons };
}

function styleControls(subjects, changed) {
  const set = (name) => (value) => {
    style[name] = value;
    changed();
  };
  const subject = menu("Panel", subjects, style.subject, set("subject"));
  const caption = element("input", {
    type: "checkbox",
    role: "switch",
    className: "form-check-input",
    checked: style.caption,
  });
  caption.onchange = () => set("caption")(caption.checked);
  const switched = labelled("Caption", "Put the settings and the errors under the figure.", caption);
  switched.classList.add("form-switch");
  return [
    labelled("Panel", "Any view can be drawn, whether or not it is on the page now.", subject),
    segments("Shape", SHAPES, style.shape, set("shape")),
    segments("Colours", THEMES, style.theme, set("theme")),
    switched,
  ];
}
