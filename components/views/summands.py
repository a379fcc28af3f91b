"""The basis functions, and the weighted ones that add up to the fit."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import fit_colour, mapping_note, sentences, shortened, shown_fit
from components.views.look import Json
from components.views.main.curve import curve_of
from components.views.main.frame import Frame, drawn_rows
from components.views.panel import Panel, View
from components.views.tiles import Tile, legend_width, over_input, pictures, steady, strands, tiled
from models.analysis.terms import Summands, summands
from models.arrays import Floats

PICTURES = {"weighted": "Weighted", "basis": "Unweighted"}
MOST_DRAWN = 60
LEGEND_WIDTH = 320


def draw(context: Context, size: Size) -> Panel:
    model, frame = shown_fit(context), Frame.of(context)
    shown, choice = pictures(context, size, "components", PICTURES)
    places, curve = curve_of(frame, model)
    parts = summands(model, context.slice.inputs_at(places))
    # Beyond the points a term may run away, which should not flatten the rest.
    seen = context.slice.place_of(context.train.x)
    within = (seen.min() <= places) & (places <= seen.max()) if np.ptp(seen) else np.ones(len(places), bool)
    tiles = {
        "basis": lambda: _basis(frame, parts, places, within),
        "weighted": lambda: _weighted(frame, parts, places, within, curve),
    }
    count = len(parts.varying)
    some = f"{MOST_DRAWN} of {count:,} are drawn." if count > MOST_DRAWN else ""
    fixed = (
        "Terms of other inputs are in the flat line."
        if count < len(model.features) and context.train.inputs > 1
        else ""
    )
    adding = "The thin lines add up to the thick one." if "weighted" in shown else "The fit is a weighted sum of these."
    return Panel(
        *tiled(context.look, size, [tiles[name]() for name in reversed(shown)], 0.42),
        f"The fit is a constant plus {count} weighted functions of {context.slice.along.column.name}.",
        caption=sentences(some, fixed or adding, mapping_note(model.features)),
        choices=[choice],
    )


def _basis(frame: Frame, parts: Summands, places: Floats, within: np.ndarray) -> Tile:
    look, span = frame.context.look, steady(np.append(parts.values[:, within], [0, 1]))
    traces = [look.line("level", places[[0, -1]], [1, 1], look.truth, 1.6, dash="dot")]
    traces += _lines(frame.context, parts, places, parts.values, span, named=True)
    return over_input(frame, traces, look.axis("basis function", *span))


def _weighted(frame: Frame, parts: Summands, places: Floats, within: np.ndarray, curve: Floats) -> Tile:
    context, look = frame.context, frame.context.look
    x, y = frame.located(drawn_rows(context)["train"])
    span = steady(np.concatenate([parts.weighted[:, within].ravel(), y, [0, parts.level]]))
    traces = [look.points("train", x, y, 7, named=False) | {"opacity": 0.45}]
    traces.append(look.line("level", places[[0, -1]], [parts.level] * 2, look.truth, 1.6, "constant", "dot"))
    traces += _lines(context, parts, places, parts.weighted, span, named=False)
    traces.append(look.line("sum", places, _clipped(curve, span), fit_colour(context), 3.2, "sum: the fit"))
    return over_input(frame, traces, look.axis("weight × function", *span, zeroline=True, zerolinecolor=look.spare))


def _lines(
    context: Context, parts: Summands, places: Floats, heights: Floats, span: tuple[float, float], named: bool
) -> list[Json]:
    """One trace for each colour, however many terms share it."""
    look, labels = context.look, [shortened(context.shown.labels[j], 12) for j in parts.varying[:MOST_DRAWN]]
    named &= legend_width(labels) <= LEGEND_WIDTH
    drawn = np.unique(np.linspace(0, len(heights) - 1, min(len(heights), MOST_DRAWN)).round().astype(int))
    colours, traces = parts.varying[drawn] % len(look.terms), []
    for colour in np.unique(colours):
        rows = drawn[colours == colour]
        name = labels[rows[0]] if named and len(rows) == 1 else ""
        lines = strands(places, _clipped(heights[rows], span))
        traces.append(look.line(f"term{colour}", *lines, look.term(colour), 1.8 if len(drawn) < 20 else 1.2, name))
    return traces


def _clipped(heights: Floats, span: tuple[float, float]) -> Floats:
    reach = 50 * (span[1] - span[0])
    return heights.clip(span[0] - reach, span[1] + reach)


VIEW = View(
    "components",
    "Basis functions",
    "What adds up to the fit?",
    draw,
    {"recipe": {"basis": {"kind": "gaussians", "count": 7, "width": 0.7}, "penalty": {"kind": "ridge", "lam": 1}}},
)
