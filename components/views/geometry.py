"""The error's contours over two weights, and the penalty's circle or diamond touching them."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views import constant_error
from components.views.common import (
    back_to_best,
    chosen_pair,
    hand_handle,
    sentences,
    shortened,
    shown_fit,
    texts,
    weight_choice,
    weight_name,
)
from components.views.look import Json, faded, figure_text
from components.views.panel import Panel, View
from components.views.tiles import BOTTOM, LEFT, RIGHT, TOP, Tile, filled, is_roomy, room, steady, tiled
from models.analysis.coordinates import Coordinates
from models.analysis.error_surface import Surface, constraint_outline
from models.arrays import Floats
from models.penalties import Curvature

SCALED = {"none": "", "standardised": ", standardised", "whitened": ", whitened"}


def draw(context: Context, size: Size) -> Panel:
    look, coordinates = context.look, Coordinates(shown=shown_fit(context), best=context.best)
    count, free = len(coordinates.of_best), coordinates.free
    if count == 1:
        return constant_error.draw(context, size, coordinates)
    usual = (free, free + 1) if count > free + 1 else (0, count - 1 if coordinates.penalty else 1)
    pair = list(chosen_pair(context, range(count), usual))
    surface, window = Surface.of(coordinates, pair), _window(context, size, coordinates, pair)
    levels = surface.levels(window)
    *rings, own = surface.contours(np.append(levels, surface(surface.anchor[None])), window, surface.anchor)
    traces = [
        filled(look.line(f"ring{index}", *_xy(ring), faded(look.train, 0.45), 1), faded(look.train, 0.055))
        for index, ring in enumerate(rings)
    ]
    if is_roomy(look, size):
        traces.append(_level_labels(context, rings, levels, window))
    by_hand = context.shown is not context.best
    traces.append(look.line("own", *_xy(own), look.accent if by_hand else look.train, 2.2))
    if not context.best_is_hidden:
        traces += _penalty_traces(context, coordinates, pair, surface, window, is_roomy(look, size))
        traces.append(look.dots("best", *_xy(coordinates.of_best[pair]), look.ink, 11, "best" if by_hand else "fit"))
    if by_hand:
        traces.append(look.dots("yours", *_xy(surface.anchor), look.accent, 13, "yours"))
    zero: Json = {"zeroline": True, "zerolinecolor": look.truth, "showgrid": False}
    xaxis, yaxis = (
        look.axis(_title(coordinates, j), span[0], span[1], **zero) for j, span in zip(pair, window, strict=True)
    )
    error = f"error {figure_text(context.shown.total_loss)}"
    names, handle = [weight_name(j) for j in range(count)], hand_handle(context, coordinates, *pair)
    menus = [("across", "Weight across", pair[0]), ("up", "Weight up", pair[1])] * (count > 2)
    held = f"The rest stay {'as you set them' if by_hand else 'as fitted'}." if count > 2 else ""
    return Panel(
        *tiled(look, size, [Tile(traces, xaxis, yaxis, error)]),
        f"Contours of the training error over {names[pair[0]]} and {names[pair[1]]}; the fit has {error}.",
        caption=sentences("Drag to move the fit." if handle else "", held or "Each ring is one level of error."),
        title="Where do the shapes touch?" if coordinates.penalty and not context.best_is_hidden else "",
        choices=[weight_choice(*menu, range(count), names) for menu in menus],
        buttons=back_to_best(context),
        handle=handle,
    )


def _xy(points: Floats) -> tuple[Floats, Floats]:
    across, up = points.reshape(-1, 2).T
    return across, up


def _title(coordinates: Coordinates, index: int) -> str:
    if not index:
        return "w₀ (level at the centre)" if coordinates.penalty else "w₀ (intercept)"
    rescaled = coordinates.penalty and not isinstance(coordinates.penalty, Curvature)
    scaling = SCALED[coordinates.best.recipe.scaling] if rescaled else ""
    moved = " − target" if coordinates.best.design.origin.any() else ""
    return f"{weight_name(index)}{moved} ({shortened(coordinates.labels[index], 14)}{scaling})"


def _window(context: Context, size: Size, coordinates: Coordinates, pair: list[int]) -> Floats:
    """It follows the best fit alone, so that it stands still while the user's point is dragged."""
    if min(pair) < coordinates.free:
        return np.array([steady(coordinates.interest(index), 0) for index in pair])
    best = coordinates.of_best[pair]
    lowest = Surface.of(Coordinates(context.best, context.best), pair).lowest
    seen = np.vstack([constraint_outline(coordinates, pair, 0), lowest, -0.3 * lowest, best])
    spans = np.array([steady(values, 0.16) if seen.any() else (-1, 1) for values in seen.T])
    # One scale on both axes, so that the circle is round.
    pixels = np.subtract(room(context.look, size), (LEFT + RIGHT, TOP + BOTTOM))
    lengths = np.where(np.ptp(seen, axis=0) > 0, np.ptp(spans, axis=1), 0) if seen.any() else np.ones(2)
    halves = (lengths / pixels).max() * pixels / 2
    return spans.mean(axis=1)[:, None] + halves[:, None] * [-1, 1]


def _penalty_traces(
    context: Context, coordinates: Coordinates, pair: list[int], surface: Surface, window: Floats, roomy: bool
) -> list[Json]:
    look = context.look
    outline = constraint_outline(coordinates, pair, 2 * np.ptp(window, axis=1).max())
    if not len(outline):
        return []
    traces = [
        filled(look.line("constraint", *_xy(outline), look.validation, 2.2, "penalty"), faded(look.validation, 0.2))
    ]
    same_features = not context.recipe.search.follows_penalty and context.stage == len(context.stages) - 1
    if same_features and min(pair) >= coordinates.free and (path := context.sweep(context.recipe, "lam").path):
        across, up = (path.weights[:, index - coordinates.free] for index in pair)
        traces.append(look.line("path", across, up, look.ink, 1.5, "path", "dot"))
    return [*traces, look.dots("lowest", *_xy(surface.lowest), look.train, 9, "lowest error" * roomy, "x")]


def _level_labels(context: Context, rings: list[Floats], levels: Floats, window: Floats) -> Json:
    """Each ring's error, where the ring comes nearest to its own middle."""
    places, words = [], []
    for ring, level in zip(rings[1:], levels[1:], strict=True):
        shares = (ring - window[:, 0]) / np.ptp(window, axis=1)
        inside = np.flatnonzero((np.abs(shares - 0.5) < 0.45).all(axis=1))
        if len(inside):
            places.append(ring[inside[np.hypot(*(shares[inside] - shares.mean(axis=0)).T).argmin()]])
            words.append(figure_text(level, 2 if levels[-1] > 2 * levels[0] else 4))
    return texts(context.look, "levels", *_xy(np.array(places)), words, context.look.train, "middle center")


VIEW = View(
    "geometry",
    "Error geometry",
    "Where is the error lowest?",
    draw,
    {
        "data": {"source": {"kind": "sample", "curve": "kink", "spacing": "random", "count": 15, "seed": 80}},
        "recipe": {"basis": {"kind": "polynomial", "degree": 2}, "penalty": {"kind": "lasso", "lam": 6}},
    },
)
