// The main plot and the text under it.

import { afterPaint, element, find, setData, setText } from "./dom.js";
import { refill, showInCard } from "./plots.js";
import { requestFor } from "./surroundings.js";

/** What the main plot shows now: its scene, and the server's account of its window, points and knots. */
export const shown = { scene: null, meta: {}, search: null, remark: "", painted: null };

const LONG_EQUATION = 120; // characters
export const TEXT_GAP_MS = 120;
const TEXT_GAP_FRAMES = 2;

let verdict = {};
let drawnAt = 0;
let written = { scene: null, at: 0, framesSince: 0 };

/** Nobody reads sixty numbers a second, and the text costs more than the curve, so a drag asks for it now and then. */
export function fitRequest() {
  const request = requestFor("fit");
  const isRecent = (time) => performance.now() < time + TEXT_GAP_MS;
  const canWait =
    request.scene === shown.scene ? isRecent(drawnAt) : isRecent(written.at) || written.framesSince < TEXT_GAP_FRAMES;
  return { ...request, wordless: Boolean(request.hold) && request.scene !== written.scene && canWait };
}

export async function showFit(reply, request) {
  await showInCard(find("#fit-card"), reply, request.fit_size);
  Object.assign(shown, { scene: request.scene, meta: reply.plot?.layout.meta ?? {}, search: reply.search });
  find("#fit-card").classList.toggle("editable", Boolean(shown.meta.points));
  [shown.painted, drawnAt] = [afterPaint(), performance.now()];
  if (request.wordless) written.framesSince += 1;
  else showReadout(reply.readout ?? {});
  find("#player").toggleAttribute("hidden", !reply.search);
  if (reply.search) {
    const { at, of, note } = reply.search;
    setText(find("#stage-note"), `${at + 1} / ${of}  ${note}`);
    find("#stage-note").dataset.help = note;
  }
  showSentence();
}

function showReadout({ equation = "", groups = [], remark = "" }) {
  written = { scene: shown.scene, at: performance.now(), framesSince: 0 };
  shown.remark = remark;
  setText(find("#equation"), equation);
  find("#equation").classList.toggle("long", equation.length > LONG_EQUATION);
  refill(find("#scores"), groups, scoreGroup);
}

export function showVerdict(next) {
  verdict = next;
  showSentence();
}

// A remark on a degenerate fit comes first, since it explains whatever else is odd.
function showSentence() {
  const judged = ["stiff", "overfit"].includes(verdict.kind) || !shown.remark;
  const sentence = find("#verdict");
  setText(sentence, [shown.remark, judged && verdict.sentence].filter(Boolean).join(" "));
  setData(sentence, "kind", judged ? (verdict.kind ?? "") : "");
}

function scoreGroup({ role, items }) {
  const scores = items.map(([name, value, help]) =>
    element("span", { dataset: { help, score: `${role} ${name}` } }, `${name} `, element("b", {}, value)),
  );
  const heading = role === "objective" ? [] : [element("span", { className: "role" }, role)];
  return element("div", { className: `group ${role}` }, ...heading, ...scores);
}
