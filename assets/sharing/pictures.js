// From the server's account of a slide to an SVG, a PNG, or printed pages.

import { element, find, findAll } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";
const PNG_SCALE = 3;
const CONFIG = { typesetMath: false, plotGlPixelRatio: PNG_SCALE };
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const isSolid = (slide) => slide.plots.some(({ layout }) => layout.scene);

/** A 3-D view is drawn from where the user has turned it to. */
function cameraOf(view) {
  const card =
    view === "the-fit" ? find("#fit-card") : findAll("#side .panel").find((each) => each.dataset.view === view);
  return card && find(".plot", card).layout?.scene?.camera;
}

async function plotted({ view, box: [left, top, width, height], traces, layout }) {
  const camera = layout.scene && cameraOf(view);
  const figure = {
    data: traces,
    layout: camera ? { ...layout, scene: { ...layout.scene, camera } } : layout,
    config: CONFIG,
  };
  const text = await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  const drawing = new DOMParser().parseFromString(text.replace(NOT_IN_XML, " "), "image/svg+xml");
  if (find("parsererror", drawing)) throw new Error("This view could not be drawn as a figure.");
  // A group, since slide programs misplace an SVG within an SVG.
  return shape("g", { transform: `translate(${left} ${top})` }, ...drawing.documentElement.childNodes);
}

export async function svgOf({ size: [width, height], paper, font, plots, texts }) {
  const summary = shape("desc", {}, plots.map((plot) => plot.summary).join(" "));
  const svg = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    summary,
    shape("rect", { width, height, fill: paper }),
  );
  for (const plot of plots) svg.append(await plotted(plot));
  for (const { text, x, y, size, colour, bold } of texts) {
    svg.append(
      shape(
        "text",
        { x, y, fill: colour, "font-family": font, "font-size": size, "font-weight": bold ? 700 : 400 },
        text,
      ),
    );
  }
  return svg;
}

export function svgFile(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg).replace(NOT_IN_XML, " ")], { type: "image/svg+xml" });
}

export async function pngFile(svg) {
  const picture = element("img", { src: URL.createObjectURL(svgFile(svg)) });
  await picture.decode().finally(() => URL.revokeObjectURL(picture.src));
  const [width, height] = [PNG_SCALE * picture.naturalWidth, PNG_SCALE * picture.naturalHeight];
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(picture, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

/** The browser's own printing embeds the fonts, so the PDF stays vector and keeps every symbol. */
export function printPages(svgs) {
  const [width, height] = ["width", "height"].map((side) => svgs[0].getAttribute(side));
  const paper = element("style", {}, `@page { size: ${width}px ${height}px; margin: 0 }`);
  dropPages();
  document.body.append(element("div", { id: "printed-pages" }, paper, ...svgs));
  print();
}

/** Not on `afterprint`, which phones send before they have read the page. */
export function dropPages() {
  find("#printed-pages")?.remove();
}
