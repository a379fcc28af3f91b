// Shows how a file was read, as controls that override it.

import { element } from "../dom.js";
import { checkbox, counted, labelled, menu, row } from "./parts.js";

const SEPARATORS = { comma: "Comma", semicolon: "Semicolon", tab: "Tab", bar: "Bar |", spaces: "Spaces", aligned: "Aligned columns" };
const MARKS = { ".": "Point: 1.5", ",": "Comma: 1,5" };
const HEADER_LINES = 60;
const TYPES = {
  "number .": ["Number", { kind: "number", decimal: "." }],
  "number ,": ["Number, as 1,5", { kind: "number", decimal: "," }],
  date: ["Date", { kind: "date" }],
  "date day": ["Date, day first", { kind: "date", date_order: "day" }],
  "date month": ["Date, month first", { kind: "date", date_order: "month" }],
  "date year": ["Date, year first", { kind: "date", date_order: "year" }],
  category: ["Category", { kind: "category" }],
  text: ["Text", { kind: "text" }],
};

/** `account` may be partial, for a file that could not be read. `reread` gets the new options. */
export function layoutControls(account, options, reread) {
  const field = (key, name, choices, help, change) => {
    const value = options[key] ?? account[key] ?? "";
    const select = menu(name, [["", "Automatic"], ...choices], value, (to) => reread({ ...options, ...change(to || null) }));
    return labelled(select, help);
  };
  const lines = Array.from({ length: HEADER_LINES + (Number(account.header) || 0) }, (_, i) => [i + 1, `Line ${i + 1}`]);
  const headers = [["none", "No header"], ...lines];
  const sheets = (account.sheets ?? []).map((name) => [name, name]);
  const unmarked = Object.entries(options.columns ?? {}).map(([name, own]) => [name, { ...own, decimal: null }]);
  const fields = [
    sheets.length > 0 && field("sheet", "Sheet", sheets, "The sheet that holds the table.", (sheet) => ({ sheet, header: null, columns: {} })),
    !account.workbook && field("separator", "Separator", Object.entries(SEPARATORS), "What stands between the cells of a row.", (separator) => ({ separator })),
    field("decimal", "Decimal mark", Object.entries(MARKS), "The mark before the decimals. The other one separates thousands.", (decimal) => ({ decimal, columns: Object.fromEntries(unmarked) })),
    field("header", "Header", headers, "The line that holds the columns' names.", (line) => ({ header: Number(line) || line })),
  ];
  return element("div", { className: "layout-controls" }, ...fields.filter(Boolean));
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
  const keep = checkbox("Keep rows that look like totals or notes", options.keep_rows, (keep_rows) => reread({ ...options, keep_rows }));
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
