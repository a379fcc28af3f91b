// The list of a table's columns, each with a tick for input and for target. It shows a page at a time.

import { button } from "../buttons.js";
import { element } from "../dom.js";
import { checkbox, counted, pager, redraw, row } from "./parts.js";

const PAGE = 12;
const USES = {
  inputs: ["Input", "A column that the fit predicts from."],
  targets: ["Target", "A column to predict. Several are fitted one by one."],
};

export class ColumnList {
  #page = 0;
  #search = element("input", {
    type: "search",
    className: "form-control form-control-sm",
    ariaLabel: "Find a column",
    placeholder: "Find a column",
  });
  #tools = element("div", { className: "column-tools" });
  #table = element("div");

  node = element("div", { className: "column-list" }, this.#tools, this.#table);

  /**
   * `chosen()` gives the names in use as {inputs, targets, taken}, where `taken` are those that cannot also be inputs.
   * `use(names, as, on)` changes them.
   */
  constructor({ chosen, use }) {
    Object.assign(this, { chosen, use });
    const all = (on) => () => {
      const free = this.#found().filter(({ name, uses }) => uses.inputs && !chosen().taken.includes(name));
      this.#tick(
        free.map(({ name }) => name),
        "inputs",
        on,
      );
    };
    this.#search.oninput = () => this.#turn(0);
    this.#tools.append(
      this.#search,
      button("All as inputs", "Make an input of every column found, except the targets.", all(true)),
      button("None", "Take every column found out of the inputs.", all(false)),
    );
  }

  /** `typeOf(column)` gives what to show as a column's type. */
  show(columns, typeOf) {
    Object.assign(this, { columns, typeOf });
    this.#tools.hidden = columns.length < 6;
    if (this.#tools.hidden) this.#search.value = "";
    this.#turn(this.#page);
  }

  #found() {
    const wanted = this.#search.value.trim().toLowerCase();
    return this.columns.filter(({ name }) => name.toLowerCase().includes(wanted));
  }

  #tick(names, as, on) {
    this.use(names, as, on);
    this.#turn(this.#page);
  }

  #turn(wanted) {
    const found = this.#found();
    const pages = Math.ceil(found.length / PAGE);
    const page = (this.#page = Math.max(0, Math.min(wanted, pages - 1)));
    const shown = found.slice(page * PAGE, (page + 1) * PAGE);
    const headings = Object.values(USES).map(([label, help]) => element("th", { dataset: { help } }, label));
    const head = element("thead", {}, row("th", "Column", "Type", ...headings));
    const table = element("table", {}, head, element("tbody", {}, ...shown.map((column) => this.#line(column))));
    const paging = { page, pages, first: page * PAGE, shown: shown.length, total: found.length };
    const none = element("p", { className: "note" }, "No column has such a name.");
    redraw(this.#table, table, found.length ? pager("columns", paging, (to) => this.#turn(to)) : none);
  }

  #line(column) {
    const { name, written, gaps, uses } = column;
    const sample = [gaps && counted(gaps, "gap"), written.filter(Boolean).join("  ·  ")].filter(Boolean).join(";  ");
    const heading = element(
      "th",
      { scope: "row", dataset: { help: name } },
      element("b", {}, name),
      element("span", {}, sample),
    );
    const ticks = Object.entries(USES).map(([as, [label]]) => {
      const box = checkbox(`${label} ${name}`, this.chosen()[as].includes(name), (on) => this.#tick([name], as, on));
      return uses[as] ? element("label", {}, box) : "";
    });
    return row("td", heading, this.typeOf(column), ...ticks);
  }
}
