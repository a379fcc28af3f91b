"""The geometry of the constant model y = a: its error against a, with the mean, the median and the mode."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import back_to_best, fit_colour, hand_handle, sentences
from components.views.look import Json, figure_text
from components.views.panel import Panel
from components.views.tiles import Tile, steady, tiled
from models.analysis.coordinates import Coordinates
from models.analysis.error_surface import Surface, mode_of
from models.analysis.inference import median_interval
from models.losses import Absolute

MOST_KINKS = 200


def draw(context: Context, size: Size, coordinates: Coordinates) -> Panel:
    look, y, surface = context.look, context.train.y, Surface.of(coordinates, [0])
    span, kinks = steady(y, 0.1), y[:: 1 + len(y) // MOST_KINKS]
    places = np.union1d(np.linspace(*span, 121), kinks)
    errors = surface(places[:, None])
    low, high = steady([0, errors.max()], 0.02)
    traces = [look.line("error", places, errors, look.train, 2.6)]
    traces.append(look.points("train", kinks, np.zeros(len(kinks)), 8, named=False))
    marks, remark = ([], "") if context.best_is_hidden else _centres(context, surface, high)
    here = look.dots("yours", surface.anchor, [context.shown.total_loss], fit_colour(context), 12)
    note = f"a = {figure_text(surface.anchor[0])}, error {figure_text(context.shown.total_loss)}"
    xaxis, yaxis = look.axis("the constant, a", *span), look.axis(f"{surface.loss.title.lower()} error", low, high)
    return Panel(
        *tiled(look, size, [Tile([*traces, *marks, here], xaxis, yaxis, note)]),
        f"The training error against the constant. Now {note}.",
        caption=sentences("Drag to move a.", remark),
        title="Which constant is best?",
        buttons=back_to_best(context),
        handle=hand_handle(context, coordinates, 0),
    )


def _centres(context: Context, surface: Surface, top: float) -> tuple[list[Json], str]:
    look, y = context.look, context.train.y
    middle, mode = np.array(median_interval(y)), mode_of(y)
    traces = [look.line("mean", [y.mean()] * 2, [0, top], look.term(1), 2, "mean", "dash")]
    traces.append(
        look.line("median", [*middle[[0, 0]], np.nan, *middle[[1, 1]]], [0, top, 0, 0, top], look.cv, 1.5, "median")
    )
    if mode is not None:
        traces.append(look.line("mode", [mode] * 2, [0, top], look.term(3), 2, "mode", "dot"))
    if middle[0] < middle[1] and isinstance(surface.loss, Absolute):
        traces.append(look.line("flat", middle, surface(middle[:, None]), look.cv, 6))
        return traces, "The bottom is flat: any a between the middle two points is a median."
    return traces, "There is no mode: no one value is the commonest." if mode is None else ""
