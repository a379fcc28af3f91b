// The controls that the Share and Export dialogs are built from.

import { replyTo } from "../actions.js";
import { button } from "../buttons.js";
import { element, setText } from "../dom.js";
import { requestFor } from "../surroundings.js";

let made = 0;

export function labelled(label, help, control) {
  control.id = `sharing-control-${++made}`;
  const caption = element("label", { htmlFor: control.id }, label);
  return element("div", { className: "labelled", dataset: { help } }, caption, control);
}

/** A row of buttons of which one is pressed. `options` are [value, text, help]. */
export function segments(label, options, chosen, choose) {
  const press = (value) => buttons.forEach((each, i) => (each.ariaPressed = String(options[i][0] === value)));
  const buttons = options.map(([value, text, help]) =>
    button(text, help, () => (press(value), choose(value)), { style: "btn-option" }),
  );
  press(chosen);
  return element("div", { className: "btn-group segments", role: "group", ariaLabel: label }, ...buttons);
}

/** A dialog's one piece of work at a time, with a line that shows its progress and can cancel it. */
export class Work {
  #stop = new AbortController();
  #text = element("span", { role: "status" });
  #bar = element("progress", { max: 1, hidden: true, ariaLabel: "Progress" });
  #cancel = button("Cancel", "Stop this work.", () => this.cancel("Cancelled. Nothing was saved."), {
    style: "btn-quiet",
  });
  line = element("div", { className: "work-line" }, this.#text, this.#bar, this.#cancel);

  constructor() {
    this.say("");
  }

  say(text, progress = null) {
    setText(this.#text, text);
    this.#bar.hidden = this.#cancel.hidden = progress === null;
    if (progress) this.#bar.value = progress;
    else this.#bar.removeAttribute("value");
  }

  cancel(text = "") {
    this.#stop.abort();
    this.line.ariaBusy = "false";
    this.say(text);
  }

  /**
   * Drops any earlier work. `task` gets `server(action, args, file)` and `report(text, share)`, both of which throw
   * once the work is dropped, and resolves with what to say at the end.
   */
  async run(task) {
    this.cancel();
    const { signal } = (this.#stop = new AbortController());
    const report = (text, share) => {
      signal.throwIfAborted();
      this.say(text, share);
    };
    const onProgress = ({ doing, progress }) => signal.aborted || report(doing || "Working", progress);
    const server = async (action, args = {}, file = undefined) => {
      const asked = { ...requestFor("action"), action, arguments: args };
      const reply = await replyTo(asked, { direct: true, file, signal, onProgress });
      signal.throwIfAborted();
      if (reply.refusal) throw new Error(reply.refusal);
      return reply;
    };
    this.line.ariaBusy = "true";
    const outcome = await task({ server, report }).catch((error) => error.message);
    if (!signal.aborted) this.cancel(outcome ?? "");
  }
}
