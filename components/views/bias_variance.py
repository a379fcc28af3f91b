"""Fits to many samples with their mean and the truth, and the expected error split into bias², variance and noise."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import revealed_fit
from components.views.error import KNOBS, knob_choice
from components.views.error_axis import ErrorAxis, knob_axis, knob_handle
from components.views.look import faded, figure_text
from components.views.main.frame import Frame, drawn_rows
from components.views.panel import Panel, View
from components.views.tiles import Tile, over_points, pictures, strands, tiled
from models.analysis.knobs import Knob, KnobName, as_swept, knob, knob_names
from models.analysis.resampling import (
    DRAWS,
    Experiment,
    Split,
    bootstrap_curves,
    error_split,
    judging_places,
    redrawn_curves,
)
from models.analysis.scores import zero_level
from models.arrays import Floats

PICTURES = {"fits": "Many fits", "split": "Error split"}


def draw(context: Context, size: Size) -> Panel:
    revealed_fit(context)
    look, frame, truth, train = context.look, Frame.of(context), context.dataset.truth, context.train
    at = context.slice.inputs_at(frame.places)
    if not truth:
        tile = _fits(frame, bootstrap_curves(context.recipe, train, at), None)
        caption = "Each is fitted to the points drawn again with replacement. With no known truth, bias cannot be seen."
        return Panel(*tiled(look, size, [tile]), f"{DRAWS} bootstrap fits.", caption, "How much does the fit vary?")
    shown, choice = pictures(context, size, "bias_variance", PICTURES)
    tiles, summary = [], f"{DRAWS} fits to fresh noise at the same inputs."
    if "fits" in shown:
        tiles.append(_fits(frame, redrawn_curves(context.recipe, Experiment(train, truth, at)), truth.curve(at)))
    if "split" not in shown:
        caption = "Their spread is variance. The gap from mean to truth is bias."
        return Panel(*tiled(look, size, tiles), summary, caption, choices=[choice])
    names: list[KnobName] = [name for name in knob_names(context.recipe) if name != "points"]
    name = context.display.options.knob if context.display.options.knob in names else names[0]
    recipe = as_swept(context.recipe, name)
    swept, previewing = knob(recipe, name, context.data), recipe != context.recipe
    split = error_split(recipe, swept, Experiment(train, truth, judging_places(train, context.data.test)))
    caption = "Exact, for fresh noise at the same x." if split.is_exact else f"Estimated from {DRAWS} samples."
    least = split.values[np.nan_to_num(split.total, nan=np.inf).argmin()]
    return Panel(
        *tiled(look, size, [*tiles, _split(context, swept, split, previewing)]),
        f"Bias², variance and noise against {KNOBS[name]}. Their sum is least at {figure_text(least)}.",
        "A preview of ridge." if previewing else caption,
        choices=[choice, knob_choice(context, names, name)],
        handle=None if tiles else knob_handle(swept, context.recipe, recipe),
    )


def _fits(frame: Frame, curves: Floats, truth: Floats | None) -> Tile:
    context, look, places = frame.context, frame.context.look, frame.places
    name = f"{DRAWS} bootstrap fits" if truth is None else f"{DRAWS} fits"
    traces = [look.line("fits", *strands(places, frame.clipped(curves)), faded(look.term(4), 0.4), 1, name)]
    with np.errstate(all="ignore"):
        traces.append(look.line("mean", places, frame.clipped(curves.mean(axis=0)), look.ink, 2.8, "mean"))
    if truth is None:
        points = look.points("train", *frame.located(drawn_rows(context)["train"]), 6, named=False)
        traces.insert(0, points | {"opacity": 0.5})
    else:
        traces.append(look.line("truth", places, frame.clipped(truth), look.truth, 2.6, "truth", "dash"))
    return over_points(frame, traces)


def _split(context: Context, swept: Knob, split: Split, previewing: bool) -> Tile:
    look, noise = context.look, np.full(len(split.values), split.noise)
    zero = zero_level(context.train.y) ** 2
    reach = ErrorAxis.over([split.total], zero, reach=100)
    axis = ErrorAxis(reach.low / 60, max(reach.high, reach.low * 3), floored=False)
    curves = (
        ("bias²", split.bias_squared, look.term(3), 2.2, "solid"),
        ("variance", split.variance, look.term(4), 2.2, "solid"),
        ("noise", noise, look.truth, 2, "dot"),
        ("sum", split.total, look.ink, 2.8, "solid"),
    )
    traces = [
        look.line(f"part{index}", split.values, values.clip(axis.low / 1e3, axis.high * 1e3), colour, width, name, dash)
        for index, (name, values, colour, width, dash) in enumerate(curves)
    ]
    shapes = [] if previewing else [look.rule(float(swept.current), look.accent)]
    return Tile(traces, knob_axis(look, swept), axis.axis(look, "squared error"), shapes=shapes)


VIEW = View(
    "bias-variance",
    "Bias and variance",
    "Is it bias, or variance?",
    draw,
    {"recipe": {"basis": {"kind": "polynomial", "degree": 7}}},
)
