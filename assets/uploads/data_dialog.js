// Which columns are fitted, how the rows are split, and how the file was read.

import { button, menu } from "../buttons.js";
import { request } from "../actions.js";
import { firstScene } from "../commands.js";
import { element, find, setText } from "../dom.js";
import { cancelWork } from "../notice.js";
import * as store from "../store.js";
import { ColumnList } from "./column_list.js";
import { openLiveDialog } from "./live_dialog.js";
import { closer, counted, labelled, redraw } from "./parts.js";
import { originOf, readFile } from "./reading.js";
import { layoutControls, notesAndLosses, typeMenu } from "./reading_form.js";

const KINDS = { number: "Number", date: "Date", category: "Category", text: "Text" };
const NOT_HERE = "The file itself is not in this browser, so it cannot be read another way.";

export function openDataDialog() {
  const [reading, split] = ["reading", "split"].map((className) => element("div", { className }));
  const size = element("p", { className: "note size" });
  const mistake = element("p", { className: "callout bad", role: "alert", hidden: true });
  const stop = button("Cancel", "Stop reading the file.", cancelWork);
  const working = element(
    "div",
    { className: "working", hidden: true },
    element("progress", { ariaLabel: "Reading" }),
    stop,
  );
  let [table, origin, source, known, choice] = [];
  let pending = 0;

  const list = new ColumnList({
    chosen: () => ({ ...choice, taken: [...choice.targets, choice.split_column] }),
    use(names, as, on) {
      const others = (key) => choice[key].filter((name) => !names.includes(name));
      const wanted = new Set([...others(as), ...(on ? names : [])]);
      const ordered = table.columns.map(({ name }) => name).filter((name) => wanted.has(name));
      choose({ ...(on && { inputs: others("inputs"), targets: others("targets") }), [as]: ordered });
    },
  });

  function complain(text = "") {
    setText(mistake, text);
    mistake.hidden = !text;
  }

  // A choice that cannot be fitted stays in the dialog, with the reason, until it is mended.
  async function choose(change, more = []) {
    choice = { ...choice, ...change };
    pending += 1;
    const reply = await request("choose_columns", choice);
    pending -= 1;
    complain(reply.refusal);
    if (!reply.edits) return;
    const next = store.withEdits(store.scene, [...reply.edits, ...more]);
    known = next.data;
    store.replace(next);
  }

  async function whileReading(work) {
    working.hidden = false;
    const result = await work;
    working.hidden = true;
    return result;
  }

  async function reread(options) {
    await whileReading(readFile(origin.file, options));
    known = null; // the controls go back to how the file was last read
    live.again();
  }

  function splitMenu() {
    const share = store.scene.data.split.test_share;
    const usual = share || firstScene().data.split.test_share;
    const columns = table.columns
      .filter(({ uses }) => uses.split)
      .map(({ name }) => [`by ${name}`, `As the column “${name}” says`]);
    const options = [
      ["random", `${Math.round(100 * usual)}% of the rows, at random`],
      ["none", "None: train on all rows"],
      ...columns,
    ];
    const current = choice.split_column ? `by ${choice.split_column}` : share ? "random" : "none";
    const change = (to) => {
      const split_column = to.startsWith("by ") ? to.slice(3) : null;
      const inputs = choice.inputs.filter((name) => name !== split_column);
      choose({ inputs, split_column }, split_column ? [] : [["data.split.test_share", to === "none" ? 0 : usual]]);
      showColumns();
    };
    return labelled(menu("Test rows", options, current, change), "The rows that the fit never sees.");
  }

  function showColumns() {
    const reports = new Map(origin?.account.columns.map((report) => [report.name, report]));
    const columns = table.columns.map((column) => ({ ...column, ...reports.get(column.name) }));
    list.show(columns, (column) => (origin ? typeMenu(column, source.options, reread) : KINDS[column.kind]));
  }

  function showReading() {
    if (!origin) return redraw(reading, ...(source.key ? [element("p", { className: "note" }, NOT_HERE)] : []));
    const account = {
      ...origin.account,
      header: origin.account.header ?? "none",
      workbook: origin.account.sheet !== null,
    };
    redraw(
      reading,
      layoutControls(account, source.options, reread),
      ...notesAndLosses(account, source.options, reread),
    );
  }

  async function refresh() {
    const { data } = store.scene;
    if (data === known || pending) return;
    if (data.source !== source) {
      const reply = await request("list_columns");
      if (!reply.columns) return complain(reply.refusal);
      [table, source] = [reply, data.source];
      origin = await whileReading(originOf(source));
    }
    known = data;
    choice = {
      inputs: data.inputs ?? table.usual.inputs,
      targets: data.targets ?? table.usual.targets,
      split_column: data.split_column,
    };
    complain();
    setText(find("h2", live.dialog), "options" in source ? source.name : "Columns");
    setText(size, `${counted(table.rows, "row")}, ${counted(table.columns.length, "column")}`);
    showReading();
    showColumns();
    redraw(split, table.has_own_split ? "" : splitMenu());
  }

  const footer = element(
    "footer",
    {},
    mistake,
    size,
    working,
    closer("Done", "Close this. Every change has already been made."),
  );
  const live = openLiveDialog("data-dialog", "Columns", [reading, split, list.node, footer], refresh);
}
