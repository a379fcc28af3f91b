"""The controls that sit with the main plot: what it shows, pinned fits, and fitting by hand."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from components.actions.editing import MOST_BY_HAND
from components.context import Context
from components.controls.widgets import button, control, fold, slider
from components.views.common import weight_name
from components.views.look import figure_text
from models.analysis.knobs import hand_ranges
from models.errors import Refusal


def plot_tools(context: Context) -> list[Component]:
    display = context.display
    shown = [control(display, "display", name) for name in ("residuals", "bands")]
    shown += [control(display, "display", "level")] * (display.bands != "none" or display.probe is not None)
    if display.probe is None:
        shown.append(button("Add a probe", "Read off the prediction at any x.", "crosshair", action="place_probe"))
    else:
        shown.append(control(display, "display", "probe"))
        shown.append(button("Remove the probe", "Take it off the plot.", "x", edits=[("display.probe", None)]))
    tools = []
    if display.window:
        tools.append(button("", "Fit the axes to the data.", "arrows-angle-contract", edits=[("display.window", None)]))
    if display.by_hand is None:
        about = "Hide the best fit, and set the weights by hand."
        tools.append(button("Fit it yourself", about, "hand-index", action="fit_by_hand"))
    tools.append(button("Pin", "Keep this fit and its errors to compare with. Up to three.", "pin-angle", action="pin"))
    pins = [pin.model_dump() for pin in display.pins]
    for index, pin in enumerate(display.pins):
        others = [("display.pins", pins[:index] + pins[index + 1 :])]
        tools.append(button(f"{index + 1} ×", f"Unpin {pin.label}.", edits=others))
    return [*tools, *fold("Show", shown, "show", "menu")]


def hand_section(context: Context) -> list[Component]:
    if context.display.by_hand is None:
        return []
    try:
        labels, reaches = ["1", *context.best.labels], hand_ranges(context.best)
    except Refusal:
        labels, reaches = [], np.empty(0)
    sliders = []
    for j, (label, reach) in enumerate(zip(labels[:MOST_BY_HAND], reaches, strict=False)):
        name = weight_name(j) + (f" · {label}" if j else "")
        values = [float(f"{each:.6g}") for each in reach * np.arange(-200, 201) / 200]
        about = f"The weight on {label}, within ±{figure_text(reach)}." if j else "The intercept."
        sliders.append(slider(f"display.by_hand.{j}", name, about, values, [], typed=False))
    done = button("Done", "Go back to the best fit.", "check2", edits=[("display.by_hand", None)])
    ending = html.Div([control(context.display, "display", "reveal"), done], className="control-row")
    return [html.H2("Your weights"), *sliders, ending]
