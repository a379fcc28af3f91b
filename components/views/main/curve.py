"""The fit as a curve over the points, with residuals, bands, pinned fits and the probe."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.look import Json, faded, figure_text, numbers
from components.views.main.frame import Frame, drawn_rows, sample_note, value_text
from components.views.main.residuals import residual_trace
from components.views.panel import Panel
from models.analysis.inference import median_interval
from models.arrays import Floats
from models.fitting import Fit

MARGINS = {"left": 60, "right": 16, "top": 30, "bottom": 46}
PIN_DASHES = ("longdash", "dashdot", "dot")
MOST_FEATURES = 12
FEW = 100  # up to this many, the curve is also evaluated at the points themselves


def draw(context: Context, size: Size) -> Panel:
    look, frame, drawn = context.look, Frame.of(context), drawn_rows(context)
    traces, labels = _pins(frame)
    if context.display.truth and (truth := context.dataset.truth):
        heights = truth.curve(context.slice.inputs_at(frame.places))
        traces.append(look.line("truth", frame.places, frame.clipped(heights), look.truth, 2, "truth", "dash"))
    if not context.no_fit:
        x, y = frame.located(drawn["train"])
        fitted = context.shown.fitted[context.train.places_of(drawn["train"])]
        on_curve = frame.clipped(y - (drawn["train"].y - fitted))
        traces += [*_bands(frame), residual_trace(look, context.display.residuals, x, y, on_curve, _pixel(frame, size))]
        traces += [*_medians(frame), *_moving_features(frame)]
    curves = [] if context.no_fit else _curves(frame)
    roles = [role for role in ("spare", "validation", "test", "train") if len(drawn[role]) or role == "train"]
    points = [look.points(role, *frame.located(drawn[role])) for role in roles]
    traces += points + curves if len(drawn["train"]) > FEW else curves + points  # a crowd must not bury the curve
    if not context.no_fit and context.display.probe is not None:
        probe, reading = _probe(frame, context.display.probe)
        traces += probe
        labels.append(look.label(reading, 0.01, 0.01, look.accent, 13, **_corner(frame, "left", "bottom")))
    traces, layout = frame.figure(traces, annotations=labels, **MARGINS)
    counts = f"{len(context.train):,} training and {len(context.data.test):,} test points"
    summary = f"{context.dataset.target.name} against {context.slice.along.column.name}: {counts}."
    return Panel(traces, layout | {"meta": _for_pointer(frame, drawn)}, summary, sample_note(context, drawn))


def curve_of(frame: Frame, model: Fit, places: Floats | None = None) -> tuple[Floats, Floats]:
    """Fine enough to draw: it includes both sides of each knot, and the points where they are few."""
    context, (left, right, _, _) = frame.context, frame.window
    places = frame.places if places is None else places
    if not context.dataset.is_curve:
        return places, model.predict(context.slice.inputs_at(places))
    knots = model.features.positions()[:FEW]
    x = np.concatenate([places, knots, knots - 1e-6 * (right - left)])
    y = model.predict(x[:, None])
    if len(model.rows) <= FEW:
        x, y = np.append(x, model.rows.x[:, 0]), np.append(y, model.fitted)
    order = np.argsort(x, kind="stable")
    order = order[(x[order] >= places[0]) & (x[order] <= places[-1])]
    return x[order], y[order]


def _curves(frame: Frame) -> list[Json]:
    context, look = frame.context, frame.context.look
    own = context.shown is not context.best
    curves = [] if context.best_is_hidden else [(context.best, look.ink, "best fit" if own else "fit")]
    curves += [(context.shown, look.accent, "your fit")] if own else []
    traces = []
    for model, colour, name in curves:
        x, y = curve_of(frame, model)
        traces.append(look.line("fit" if model is context.shown else "best", x, frame.clipped(y), colour, 3.2, name))
    return traces


def _bands(frame: Frame) -> list[Json]:
    context, display = frame.context, frame.context.display
    if display.bands == "none" or context.best_is_hidden:
        return []
    at = context.slice.inputs_at(frame.places)
    if (halves := context.inference.half_widths(at, display.level)) is None:
        return []
    look, middle, bands = context.look, context.best.predict(at), []
    for kind, half, opacity in (("prediction", halves[1], 0.07), ("confidence", halves[0], 0.16)):
        if display.bands in (kind, "both"):
            edges = frame.clipped(middle - half), frame.clipped(middle + half)
            bands.append(look.band(kind, frame.places, *edges, faded(look.ink, opacity), f"{display.level:.0%} {kind}"))
    return bands


def _medians(frame: Frame) -> list[Json]:
    """All the constants that are equally good under absolute error."""
    context = frame.context
    if len(context.best.features) or context.recipe.loss.kind != "absolute" or context.best_is_hidden:
        return []
    low, high = median_interval(context.train.y)
    shade = faded(context.look.ink, 0.12)
    return [context.look.band("medians", frame.window[:2], [low] * 2, [high] * 2, shade, "medians")] * (low < high)


def _moving_features(frame: Frame) -> list[Json]:
    """While descent moves them, the basis functions run along the foot of the plot."""
    context, (_, _, bottom, top) = frame.context, frame.window
    if context.recipe.search.kind != "descent":
        return []
    values = context.best.features(context.slice.inputs_at(frame.places)).T[:MOST_FEATURES]
    shapes = (values - values.min(axis=1, keepdims=True)) / np.ptp(values, axis=1, keepdims=True).clip(min=1e-9)
    heights = bottom + (0.01 + 0.14 * shapes) * (top - bottom)
    return [context.look.line(f"h{j}", frame.places, each, context.look.term(j), 1.5) for j, each in enumerate(heights)]


def _pins(frame: Frame) -> tuple[list[Json], list[Json]]:
    context, look = frame.context, frame.context.look
    traces, labels = [], []
    for index, pin in enumerate(context.display.pins):
        colour = look.term((1, 2, 4)[index])
        if pin.axes == (context.slice.along.column.name, context.dataset.target.name):
            heights = frame.clipped(np.array(pin.y, float))
            traces.append(look.line(f"pin{index}", pin.x, heights, colour, 2.2, f"pin {index + 1}", PIN_DASHES[index]))
        place = _corner(frame, "right", "top") | {"yshift": -look.px(17) * index}
        labels.append(look.label(f"{index + 1}. {pin.label}: {pin.errors}", 1, 1, colour, **place))
    return traces, labels


def _probe(frame: Frame, place: float) -> tuple[list[Json], str]:
    context, look, level = frame.context, frame.context.look, frame.context.display.level
    at, target = context.slice.inputs_at(np.array([place])), context.dataset.target
    height = context.shown.predict(at)
    reading = f"At {value_text(context.slice.along.column, place)}, {target.name} = {figure_text(height[0], 4)}"
    halves = context.inference.half_widths(at, level) if context.shown is context.best else None
    if halves and np.isfinite(halves).all():
        reading += f" ± {figure_text(halves[0][0])} (curve), ± {figure_text(halves[1][0])} (new point) at {level:.0%}"
    line = look.line("probe", [place, place], frame.window[2:], look.accent, 1.5, dash="dot")
    return [line, look.dots("probed", [place], frame.clipped(height), look.accent, 13, symbol="cross")], reading


def _corner(frame: Frame, side: str, end: str) -> Json:
    backing = faded(frame.context.look.paper, 0.85)
    return {"xref": "paper", "yref": "paper", "xanchor": side, "yanchor": end, "bgcolor": backing}


def _pixel(frame: Frame, size: Size) -> Floats:
    px, (left, right, bottom, top) = frame.context.look.px, frame.window
    inner = size[0] - px(MARGINS["left"] + MARGINS["right"]), size[1] - px(MARGINS["top"] + MARGINS["bottom"])
    return np.array([right - left, top - bottom]) / np.maximum(inner, 1)


def _for_pointer(frame: Frame, drawn: dict) -> Json:
    """What the browser needs to tell which point, knot or probe is under the pointer."""
    context = frame.context
    meta: Json = {"window": list(frame.window)}
    if context.dataset.is_curve:
        meta["columns"] = [context.slice.along.column.name, context.dataset.target.name]
        meta["points"] = {
            "ids": np.concatenate([rows.ids for rows in drawn.values()]),
            "x": numbers(np.concatenate([rows.x[:, 0] for rows in drawn.values()])),
            "y": numbers(np.concatenate([rows.y for rows in drawn.values()])),
        }
        if hasattr(context.recipe.basis, "positions") and not context.no_fit:
            meta["positions"] = numbers(context.recipe.basis.place(context.train).positions())
            limits = context.recipe.basis.hints("count")
            meta["position_limits"] = [limits["low"], limits["high"]]
    return meta
