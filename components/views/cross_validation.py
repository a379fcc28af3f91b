"""The folds one at a time, each with its held-out points and the fit that never saw them."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import revealed_fit, texts
from components.views.look import faded, figure_text
from components.views.main.frame import Frame, drawn_rows
from components.views.main.residuals import MOST_RESIDUALS
from components.views.panel import Button, Choice, Panel, View
from components.views.tiles import Tile, boxes, filled, is_roomy, over_points, steady, strands, tiled
from models.analysis.cross_validation import Folds, cross_validated

PATH = "display.options.fold"
MOST_NUMBERED = 10
FEW = 60  # more points than this get finer marks


def draw(context: Context, size: Size) -> Panel:
    revealed_fit(context)
    look, frame, wanted = context.look, Frame.of(context), context.display.options.fold
    at = context.slice.inputs_at(frame.places)
    folds = cross_validated(context.recipe, context.train, context.scene.choosing.folds, wanted - 1, at)
    count, name = len(folds.scores), context.recipe.loss.score_name
    number = min(wanted, count)
    tiles = [_fold(frame, folds, number), *([_scores(context, folds, number)] if is_roomy(look, size) else [])]
    overall = f"Over all {count} folds, {name} is {figure_text(folds.score)}."
    return Panel(
        *tiled(look, size, tiles, 0.64),
        f"Fold {number} holds out {folds.held.sum():,} points. {overall}",
        caption=overall,
        choices=[Choice(PATH, "Fold", number, [(each, f"Fold {each}") for each in range(1, count + 1)])],
        buttons=[Button("Next fold", "Hold out the next part of the points.", edits=[(PATH, number % count + 1)])],
    )


def _fold(frame: Frame, folds: Folds, number: int) -> Tile:
    context, look, train = frame.context, frame.context.look, drawn_rows(frame.context)["train"]
    held = folds.held[context.train.places_of(train)]
    x, y = context.slice.place_of(train.x), context.slice.heights(train, folds.model)
    few = len(train) <= FEW
    linked = np.flatnonzero(held) if len(train) <= MOST_RESIDUALS else np.empty(0, int)
    on_curve = frame.clipped(folds.model.predict(context.slice.inputs_at(x[linked])))
    misses = strands(x[linked, None], np.column_stack([y[linked], on_curve]))
    others = strands(frame.places, frame.clipped(np.delete(folds.curves, number - 1, axis=0)))
    traces = [
        look.line("others", *others, faded(look.truth, 0.45), 1),
        look.line("misses", *misses, look.cv, 2 if few else 1),
        look.line("fit", frame.places, frame.clipped(folds.curves[number - 1]), look.ink, 2.8, "fold's fit"),
        look.points("train", x[~held], y[~held], 9 if few else 6),
        look.dots("held", x[held], y[held], look.cv, 10 if few else 6, "held out", "square"),
    ]
    note = f"held-out {context.recipe.loss.score_name} {figure_text(folds.scores[number - 1])}"
    return over_points(frame, traces, note)


def _scores(context: Context, folds: Folds, number: int) -> Tile:
    look, count = context.look, len(folds.scores)
    numbers, top = np.arange(1.0, count + 1), steady(np.append(folds.scores, 0), 0.2)[1]
    heights = np.nan_to_num(folds.scores).clip(max=top)
    traces = []
    for uid, chosen, opacity in (("others", numbers != number, 0.25), ("chosen", numbers == number, 0.9)):
        outline = boxes(numbers[chosen] - 0.35, numbers[chosen] + 0.35, 0, heights[chosen])
        traces.append(filled(look.line(uid, *outline, look.cv, 1), faded(look.cv, opacity)))
    name = f"all folds: {figure_text(folds.score)}"
    traces.append(look.line("pooled", [0.4, count + 0.6], [folds.score] * 2, faded(look.muted, 0.6), 1.5, name, "dot"))
    if count <= MOST_NUMBERED:
        words = [figure_text(score, 2) for score in folds.scores]
        traces.append(texts(look, "scores", numbers, heights, words, look.ink, "top center"))
    xaxis = look.axis("fold", 0.4, count + 0.6, dtick=1 if count <= MOST_NUMBERED else 5, showgrid=False)
    return Tile(traces, xaxis, look.axis(context.recipe.loss.score_name, 0, top))


VIEW = View(
    "cross-validation",
    "Cross-validation",
    "How is each fold scored?",
    draw,
    {"data": {"source": {"kind": "sample", "count": 20}}},
)
