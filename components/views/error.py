"""Training, test and held-out error against any one knob."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import shown_fit
from components.views.error_axis import ErrorAxis, held_out_traces, knob_axis, knob_handle, on_axis
from components.views.look import SYMBOLS, Json, Look, figure_text
from components.views.panel import Button, Choice, Panel, View
from models.analysis.choosing import METHOD_NAMES, best_index, judged
from models.analysis.knobs import KnobName, as_swept, knob_names
from models.analysis.scores import zero_level
from models.analysis.sweep import Sweep

KNOBS = {"size": "model size", "width": "width", "lam": "λ", "points": "points"}
QUESTIONS = {"width": "Which width predicts best?", "lam": "Which λ predicts best?", "points": "Do more points help?"}


def chosen_knob(context: Context) -> KnobName:
    names = knob_names(context.recipe)
    if context.recipe.basis.kind == "constant":  # nothing for a penalty to act on
        return "points"
    return context.display.options.knob if context.display.options.knob in names else names[0]


def knob_choice(context: Context, names: list[KnobName], value: KnobName) -> Choice:
    return Choice("display.options.knob", "Against", value, [(name, f"vs {KNOBS[name]}") for name in names])


def pick_button(context: Context, name: KnobName, method: str) -> Button:
    rule = "simplest within one standard error of the" if context.scene.choosing.one_standard_error else "one with the"
    about = f"Take the {rule} lowest {METHOD_NAMES[method]} error. The test points are not consulted."
    return Button("Pick the best", about, "pick_best", {"knob": name})


def draw(context: Context, size: Size) -> Panel:
    shown_fit(context)
    look, name = context.look, chosen_knob(context)
    recipe = as_swept(context.recipe, name)
    sweep = context.sweep(recipe, name)
    knob, previewing = sweep.knob, recipe != context.recipe
    method, held = judged(sweep, context.scene.choosing.method)
    test = sweep.test if context.display.test_points else np.full_like(sweep.test, np.nan)
    axis = ErrorAxis.over([sweep.train, test, held], zero_level(context.train.y))
    traces = [
        _curve(look, role, sweep, axis.placed(errors)) for role, errors in (("train", sweep.train), ("test", test))
    ]
    traces += held_out_traces(look, sweep, method, held, axis)
    best = best_index(sweep, context.scene.choosing) if name != "points" else None
    at_best = slice(0) if best is None else slice(best, best + 1)
    traces.append(look.dots("best", knob.values[at_best], axis.placed(held[at_best]), look.cv, 12, symbol="star"))
    playing = context.stages[context.stage].size if name == "size" else None
    shapes = [] if previewing else [look.rule(float(knob.current if playing is None else playing), look.accent)]
    labels = []
    if (through := _interpolation_point(sweep, len(context.train))) is not None:
        shapes.append(look.rule(through, look.muted, "dot", 1))
        style: Json = {"yref": "paper", "xanchor": "left", "yanchor": "bottom", "textangle": -90}
        labels.append(look.label("interpolation", on_axis(knob, through), 0.06, size=11, **style))
    score = recipe.loss.score_name
    layout = look.layout(xaxis=knob_axis(look, knob), yaxis=axis.axis(look, score), shapes=shapes, annotations=labels)
    lowest = "" if best is None else f" {METHOD_NAMES[method].capitalize()} picks {figure_text(knob.values[best])}."
    return Panel(
        traces,
        layout,
        f"{score} against {KNOBS[name]}, from {figure_text(knob.values[0])} to {figure_text(knob.values[-1])}.{lowest}",
        caption=_caption(context, name, previewing, method),
        title=QUESTIONS.get(name, ""),
        choices=[knob_choice(context, knob_names(context.recipe), name)] * (recipe.basis.kind != "constant"),
        buttons=[] if best is None else [pick_button(context, name, method)],
        handle=knob_handle(knob, context.recipe, recipe),
    )


def _curve(look: Look, role: str, sweep: Sweep, errors: np.ndarray) -> Json:
    colour, x = getattr(look, role), sweep.knob.values
    line = look.line(role, x, errors, colour, 2.2, role if np.isfinite(errors).any() else "")
    if not sweep.knob.whole:
        return line
    return line | {
        "mode": "lines+markers",
        "marker": look.dots(role, x, errors, colour, 6, "", SYMBOLS[role])["marker"],
    }


def _interpolation_point(sweep: Sweep, points: int) -> float | None:
    """The first value at which there are exactly as many weights as points, or the count passes that."""
    if not sweep.knob.whole:
        return None
    excess = sweep.weight_counts - points if sweep.knob.name == "size" else sweep.knob.values - sweep.weight_counts
    reached = np.flatnonzero(excess >= 0)
    return float(sweep.knob.values[reached[0]]) if len(reached) and (excess < 0).any() else None


def _caption(context: Context, name: KnobName, previewing: bool, method: str) -> str:
    if previewing:
        return "A preview of ridge. Click to turn it on."
    if method != context.scene.choosing.method:
        return f"There is no {METHOD_NAMES[context.scene.choosing.method]} error here, so k-fold is shown."
    if name == "size" and getattr(context.recipe.basis, "positions", None) is not None:
        return "These curves use the spacing rule, not the places that you set."
    return "Leave-one-out keeps the features and their scaling fixed." if method == "loo" else ""


VIEW = View("error", "Error curves", "Which size predicts best?", draw)
