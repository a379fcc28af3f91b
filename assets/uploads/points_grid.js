// One page of points as a grid of cells. It is filled in place, so that typing is never interrupted.

import { menu } from "../buttons.js";
import { element, findAll, setText } from "../dom.js";
import { iconButton, row } from "./parts.js";

const ROLES = ["train", "test", "validation"];
const LEAST_LETTERS = 6;

export class PointsGrid {
  #layout = "";
  #page = null;
  #body = element("tbody");

  node = element("table", { className: "points-grid" });

  /** `type(id, column, text)` resolves with whether the text was taken. `change(id, change)` edits a row. */
  constructor({ type, change }) {
    Object.assign(this, { type, change });
    this.node.addEventListener("keydown", (event) => this.#onKey(event));
  }

  show(page) {
    this.#page = page;
    const { columns, ids } = page;
    const layout = JSON.stringify(columns.map(({ name, kind }) => [name, kind]));
    if (layout !== this.#layout) this.#startOver(layout);
    const lines = this.#body.rows;
    while (lines.length < ids.length) this.#body.append(this.#line());
    while (lines.length > ids.length) {
      if (this.#body.lastChild.contains(document.activeElement)) this.focus(lines.length - 2, -1);
      this.#body.lastChild.remove();
    }
    ids.forEach((id, index) => this.#fill(lines[index], id, index));
  }

  /** Places count the controls of a row, the role first. Negative ones count from the end. */
  focus(line, place) {
    const control = this.#body.rows[line] && controlsOf(this.#body.rows[line]).at(place);
    control?.focus();
    control?.select?.();
  }

  #startOver(layout) {
    this.#layout = layout;
    const names = this.#page.columns.map(({ name, kind }) =>
      element("th", { className: kind, dataset: { help: name } }, name),
    );
    const fitted = element("th", { dataset: { help: "What the fit on show predicts for this row." } }, "Fit");
    const missed = element("th", { dataset: { help: "The target less the fit." } }, "Residual");
    const last = element("span", { className: "visually-hidden" }, "Delete");
    this.#body.replaceChildren();
    this.node.replaceChildren(
      element("thead", {}, row("th", "Row", "Role", ...names, fitted, missed, last)),
      this.#body,
    );
  }

  #line() {
    const id = () => Number(line.dataset.id);
    const role = menu("Role", [], "", (to) => this.change(id(), { role: to }));
    const cells = this.#page.columns.map(({ name, kind }) => {
      if (kind === "category")
        return menu(name, [], "", (to) => this.change(id(), { cells: { [name]: to ? Number(to) : null } }));
      const input = element("input", {
        type: "text",
        className: "form-control form-control-sm",
        name,
        autocomplete: "off",
      });
      input.oninput = () => (input.dataset.draft = "yes");
      input.onblur = () => this.#commit(input, id());
      return input;
    });
    const remove = iconButton("trash3", "Delete this row", () => this.change(id(), { removed: true }));
    const line = row("td", element("th", { scope: "row" }), role, ...cells, "", "", remove);
    return line;
  }

  #fill(line, id, index) {
    const { columns, roles, results, extent } = this.#page;
    const number = (extent.start + index + 1).toLocaleString("en");
    const [role, ...cells] = controlsOf(line);
    if (line.dataset.id !== String(id)) cells.forEach(dropDraft);
    Object.assign(line.dataset, { id, role: roles[index] });
    setText(line.cells[0], number);
    offer(
      role,
      [...new Set([...ROLES, roles[index]])].map((each) => [each, each, !ROLES.includes(each)]),
      roles[index],
    );
    columns.forEach(({ kind, levels, cells: texts }, place) => {
      const [cell, text] = [cells[place], texts[index]];
      if (kind === "category")
        offer(cell, [["", ""], ...levels.map((level, code) => [code, level])], text && levels.indexOf(text));
      else showText(cell, text);
      cell.style.setProperty("--letters", Math.max(text.length, LEAST_LETTERS));
    });
    results.forEach((texts, place) => setText(line.cells[columns.length + 2 + place], texts[index]));
    for (const control of [role, ...cells]) control.ariaLabel = `${control.name}, row ${number}`;
  }

  async #commit(input, id) {
    if (input.dataset.draft !== "yes") return;
    const text = input.value;
    input.dataset.draft = "sent";
    const taken = await this.type(id, input.name, text);
    if (input.dataset.draft !== "sent") return;
    if (taken) dropDraft(input);
    else input.ariaInvalid = true;
  }

  #onKey(event) {
    const { key, target, shiftKey } = event;
    const line = target.closest("tbody > tr");
    if (key === "Escape" && target.dataset.draft) {
      event.preventDefault();
      dropDraft(target);
      return this.show(this.#page);
    }
    // The arrows belong to a menu, and Enter to a button.
    const steps = {
      ...(!target.matches("select") && { ArrowDown: 1, ArrowUp: -1 }),
      ...(!target.matches("button") && { Enter: shiftKey ? -1 : 1 }),
    };
    if (!line || !steps[key]) return;
    event.preventDefault();
    this.#commit(target, Number(line.dataset.id));
    this.focus(line.sectionRowIndex + steps[key], controlsOf(line).indexOf(target));
  }
}

const controlsOf = (line) => findAll("input, select, button", line);

function dropDraft(input) {
  delete input.dataset.draft;
  input.ariaInvalid = null;
}

function showText(input, text) {
  if (input.dataset.draft || input.value === text) return;
  input.value = text;
  if (input === document.activeElement) input.select();
}

/** `options` are [value, label, disabled]. */
function offer(select, options, value) {
  const same = select.length === options.length && options.every(([, label], i) => select[i].textContent === label);
  if (!same)
    select.replaceChildren(
      ...options.map(([each, label, disabled]) => element("option", { value: each, disabled }, label)),
    );
  select.value = value;
}
