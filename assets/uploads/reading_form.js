// Shows how a file was read, as controls that override it.

import { menu } from "../buttons.js";
import { element } from "../dom.js";
import { checkbox, counted, labelled, row } from "./parts.js";

const SEPARATORS = {
  comma: "Comma",
  semicolon: "Semicolon",
  tab: "Tab",
  bar: "Bar |",
  spaces: "Spaces",
  aligned: "Aligned columns",
};
const MARKS = { ".": "Point: 1.5", ",": "Comma: 1,5" };
const HEADER_LINES = 60;
const TYPES = {
  "number .": ["Number", { kind: "number", decimal: "." }],
  "number ,": ["Number (1,5)", { kind: "number", decimal: "," }],
  date: ["Date", { kind: "date" }],
  "date day": ["Date, day first", { kind: "date", date_order: "day" }],
  "date month": ["Date, month first", { kind: "date", date_order: "month" }],
  "date year": ["Date, year first", { kind: "date", date_order: "year" }],
  category: ["Category", { kind: "category" }],
  text: ["Text", { kind: "text" }],
};

/** What else a change makes void: a sheet has its own header and columns, and one mark replaces each column's. */
function consequences(key, { columns = {} }) {
  const unmarked = Object.entries(columns).map(([name, own]) => [name, { ...own, decimal: null }]);
  return { sheet: { header: null, columns: {} }, decimal: { columns: Object.fromEntries(unmarked) } }[key];
}

/** `account` may be partial, for a file that could not be read. `reread` gets the new options. */
export function layoutControls(account, options, reread) {
  const controls = element("div", { className: "layout-controls" });
  function add(key, name, choices, help, parse = (text) => text) {
    const change = (to) => reread({ ...options, ...consequences(key, options), [key]: to ? parse(to) : null });
    const select = menu(name, [["", "Automatic"], ...choices], options[key] ?? account[key] ?? "", change);
    controls.append(labelled(select, help));
  }
  const sheets = (account.sheets ?? []).map((name) => [name, name]);
  const length = HEADER_LINES + (Number(account.header) || 0);
  const lines = [["none", "No header"], ...Array.from({ length }, (_, i) => [i + 1, `Line ${i + 1}`])];
  if (sheets.length) add("sheet", "Sheet", sheets, "The sheet that holds the table.");
  if (!account.workbook) add("separator", "Separator", Object.entries(SEPARATORS), "What stands between two cells.");
  add("decimal", "Decimal mark", Object.entries(MARKS), "The mark before the decimals. The other separates thousands.");
  add("header", "Header", lines, "The line that holds the columns' names.", (line) => Number(line) || line);
  return controls;
}

export function typeMenu(report, options, reread) {
  const { name, kind, decimal, date_order, format } = report;
  const current = [kind, kind === "number" ? decimal : date_order].filter(Boolean).join(" ");
  const choices = Object.entries(TYPES).map(([value, [label]]) => [value, label]);
  const change = (to) => reread({ ...options, columns: { ...options.columns, [name]: TYPES[to][1] } });
  const select = menu(`Type of ${name}`, choices, current, change);
  select.dataset.help = `Read as ${format}.`;
  return select;
}

export function notesAndLosses(account, options, reread) {
  const { notes, left_out, left_out_count } = account;
  const listed = element("ul", { className: "callout" }, ...notes.map((note) => element("li", {}, note)));
  if (!left_out_count && !options.keep_rows) return notes.length ? [listed] : [];
  const lines = left_out.map(({ line, text, reason }) => row("td", `Line ${line}`, reason, text));
  const keep = checkbox("Keep rows that look like totals or notes", options.keep_rows, (keep_rows) =>
    reread({ ...options, keep_rows }),
  );
  const reasons = [...new Set(left_out.map(({ reason }) => reason))].slice(0, 3).join("; ");
  const more = left_out_count - left_out.length;
  const fold = element(
    "details",
    { className: "left-out", open: options.keep_rows },
    element("summary", {}, `${counted(left_out_count, "row")} left out${reasons && `: ${reasons}`}`),
    element("table", {}, element("tbody", {}, ...lines)),
    more ? element("p", { className: "note" }, `And ${counted(more, "more row")}.`) : "",
    labelled(keep, "Read these rows as data after all."),
  );
  return notes.length ? [listed, fold] : [fold];
}
