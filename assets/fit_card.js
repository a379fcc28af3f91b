// The main plot and the text under it.

import { element, find, setData, setText } from "./dom.js";
import { refill, showInCard } from "./plots.js";

/** What the main plot shows now: its scene, and the server's account of its window, points and knots. */
export const shown = { scene: null, meta: {}, search: null, remark: "" };

const LONG_EQUATION = 120; // characters
const TEXT_GAP_MS = 80;

let verdict = {};
let writtenAt = 0;
let unwritten = null;

export async function showFit(reply, request) {
  const { equation = "", groups = [], remark = "" } = reply.readout ?? {};
  await showInCard(find("#fit-card"), reply, request.fit_size);
  Object.assign(shown, { scene: request.scene, meta: reply.plot?.layout.meta ?? {}, search: reply.search, remark });
  find("#fit-card").classList.toggle("editable", Boolean(shown.meta.points));
  const write = () => {
    [writtenAt, unwritten] = [performance.now(), null];
    setText(find("#equation"), equation);
    find("#equation").classList.toggle("long", equation.length > LONG_EQUATION);
    refill(find("#scores"), groups, scoreGroup);
  };
  // Nobody reads sixty numbers a second, and setting text costs more than drawing the curve.
  if (!request.hold || performance.now() > writtenAt + TEXT_GAP_MS) write();
  else {
    if (!unwritten) setTimeout(() => unwritten?.(), TEXT_GAP_MS);
    unwritten = write;
  }
  find("#player").toggleAttribute("hidden", !reply.search);
  if (reply.search) {
    const { at, of, note } = reply.search;
    setText(find("#stage-note"), `${at + 1} / ${of}  ${note}`);
    find("#stage-note").dataset.help = note;
  }
  showSentence();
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
