// The controls that say which setting a sweep turns, and through which values.

import { menu } from "../buttons.js";
import { element } from "../dom.js";
import { labelled } from "./parts.js";

export function seriesControls({ series: offers, most_figures }, changed) {
  const number = (limits) =>
    element("input", { type: "number", className: "form-control form-control-sm", onchange: changed, ...limits });
  const boxes = {
    first: number({ min: 0, step: "any" }),
    last: number({ min: 0, step: "any" }),
    count: number({ min: 2, max: most_figures }),
  };
  const suggest = (offer) => Object.entries(boxes).forEach(([name, box]) => (box.value = offer[name]));
  const knobs = offers.map((offer) => [offer.knob, offer.label]);
  const knob = menu("Setting", knobs, offers[0].knob, (_, index) => {
    suggest(offers[index]);
    changed();
  });
  suggest(offers[0]);
  const range = element(
    "div",
    { className: "range" },
    labelled("From", "The value in the first figure.", boxes.first),
    labelled("To", "The value in the last figure.", boxes.last),
    labelled(
      "Figures",
      `How many figures to make, up to ${most_figures}. A whole number is never repeated.`,
      boxes.count,
    ),
  );
  const value = () => ({
    knob: knob.value,
    ...Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, box.valueAsNumber])),
  });
  return { parts: [labelled("Setting", "What changes from one figure to the next.", knob), range], value };
}
