"""The weights as bars in a table, with standard errors, exact zeros and a generator's true values."""

from collections.abc import Callable

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import mapping_note, sentences, shortened, shown_fit
from components.views.lettering import LETTER, Lettering
from components.views.look import Json, faded, figure_text
from components.views.panel import Choice, Panel, View
from components.views.tiles import Tile, boxes, filled, room, steady, strands, tiled
from models.analysis.terms import WeightTable, weight_table
from models.arrays import Floats

UNITS = [("own", "Own units"), ("standardised", "Standardised")]
HEAD, FOOT, LEAST_ROW, MOST_ROW, LEAST_BARS = 24, 22, 14.5, 50, 110
TextColumn = tuple[str, list[str], str]  # its heading, its cells and their colour


def draw(context: Context, size: Size) -> Panel:
    model, units = shown_fit(context), context.display.options.weights
    table = _table(context, is_best=model is context.best)
    fits = len(table.labels) * LEAST_ROW <= room(context.look, size)[1] - HEAD - FOOT
    largest = int(np.abs(table.weights[1:]).argmax()) + 1 if len(table.weights) > 1 else 0
    zeros = int((table.weights[1:] == 0).sum())
    state = f"{zeros} of {len(table.labels) - 1} are exactly 0." if zeros else ""
    return Panel(
        *(_rows if fits else _stems)(context, size, table),
        sentences(f"The largest weight is {figure_text(table.weights[largest])}, on {table.labels[largest]}.", state),
        caption=sentences(state, mapping_note(model.features), _about_errors(context, table)),
        choices=[Choice("display.options.weights", "Own units, or per standard deviation of each term", units, UNITS)],
    )


def _table(context: Context, is_best: bool) -> WeightTable:
    model, standardise = context.best if is_best else context.shown, context.display.options.weights != "own"
    truth = None if context.best_is_hidden else context.dataset.truth
    return weight_table(model, truth, with_errors=is_best, standardise=standardise)


def _about_errors(context: Context, table: WeightTable) -> str:
    if table.standard_errors is not None:
        return "Whiskers are one standard error."
    if context.shown is not context.best:
        return "These are your own weights."
    return context.inference.no_error_bars or "The points do not decide every weight, so there are no error bars."


def _rows(context: Context, size: Size, table: WeightTable) -> tuple[list[Json], Json]:
    width, height = room(context.look, size)
    zoom = float(np.clip(min(width / 440, height / (HEAD + FOOT + 28 * len(table.labels))), 1, 1.5))
    look, page = context.look, Lettering(context.look, size, zoom)
    step = min(MOST_ROW, (page.height - HEAD - FOOT) / len(table.labels))
    down, colours = HEAD + step * (np.arange(len(table.labels)) + 0.5), _colours(context, table)
    names = [shortened(label, int(page.width / 21)) for label in table.labels]
    left, right, bottom = 16 + LETTER * max(map(len, names)), page.width - 8, HEAD + step * len(names)
    for name, y, colour in zip(names, down, colours, strict=True):
        page.write(name, left - 10, y, colour, "right")
    columns = _columns(context, table)
    widths = np.array([12 + LETTER * max(map(len, [heading, *cells])) for heading, cells, _ in columns])
    widths = widths[: max(1, int((widths.cumsum() <= right - left - LEAST_BARS).sum()))]
    right -= widths.sum()
    for (heading, cells, colour), edge in zip(columns, right + widths.cumsum(), strict=False):
        page.write(heading, edge, HEAD / 2, look.muted, "right")
        for cell, y in zip(cells, down, strict=True):
            page.write(cell, edge, y, colour, "right")
    low, high = _span(table)

    def placed(values: Floats) -> Floats:
        return left + (values - low) / (high - low) * (right - 6 - left)

    zero = float(placed(np.zeros(1))[0])
    page.stroke([zero, zero], [HEAD, bottom])
    for tick in (low, high):
        if abs((place := float(placed(np.array(tick)))) - zero) > 50:
            page.write(figure_text(tick), place, bottom + 11, look.muted)
    page.write("0", zero, bottom + 11, look.muted)
    stripes = boxes(4, page.width - 2, down[::2] - step / 2, down[::2] + step / 2)
    marks = [filled(look.line("stripes", *stripes, look.grid, 0), faded(look.grid, 0.5))]
    marks += _marks(context, table, down, min(0.32 * step, 11), placed)
    return page.figure(marks)


def _stems(context: Context, size: Size, table: WeightTable) -> tuple[list[Json], Json]:
    """Too many for a table: every weight as an upright bar."""
    look, count = context.look, len(table.labels)
    marks = _marks(context, table, np.arange(count, dtype=float), 0.4, lambda values: values)
    traces = [each | {"x": each["y"], "y": each["x"]} for each in marks]
    yaxis = look.axis("weight", *_span(table), zeroline=True, zerolinecolor=look.spare)
    return tiled(look, size, [Tile(traces, look.axis("term (0 is the intercept)", -1, count, showgrid=False), yaxis)])


def _marks(
    context: Context, table: WeightTable, rows: Floats, half: float, placed: Callable[[Floats], Floats]
) -> list[Json]:
    look, colours, ends = context.look, np.array(_colours(context, table)), placed(table.weights)
    traces, zero, small = [], placed(np.zeros(1)), len(rows) > 40
    for index, colour in enumerate(dict.fromkeys(colours.tolist())):
        own = colours == colour
        outline = boxes(zero, ends[own], rows[own] - half, rows[own] + half)
        traces.append(filled(look.line(f"bars{index}", *outline, colour, 0.6), faded(colour, 0.8)))
    if table.standard_errors is not None:
        whiskers = placed(table.weights[:, None] + table.standard_errors[:, None] * [-1, 1])
        traces.append(look.line("errors", *strands(whiskers, rows[:, None]), look.ink, 1.4, "± standard error"))
    zeros = table.weights == 0
    name = "exactly 0" if zeros.any() else ""
    traces.append(look.dots("zeros", ends[zeros], rows[zeros], look.muted, 5 if small else 9, name, "circle-open"))
    if table.truth is not None:
        traces.append(look.dots("truth", placed(table.truth), rows, look.ink, 4 if small else 8, "true", "x"))
    return traces


def _span(table: WeightTable) -> tuple[float, float]:
    errors = 0 if table.standard_errors is None else table.standard_errors
    truth = np.empty(0) if table.truth is None else table.truth
    return steady(np.concatenate([table.weights - errors, table.weights + errors, truth, [0]]), 0.02)


def _colours(context: Context, table: WeightTable) -> list[str]:
    look = context.look
    kept = {int(row): look.term(index - 1) if index else look.muted for index, row in enumerate(table.kept)}
    return [kept.get(row, look.truth) for row in range(len(table.labels))]


def _columns(context: Context, table: WeightTable) -> list[TextColumn]:
    """In order of importance: those that find no room are left off."""
    look, by_hand = context.look, context.shown is not context.best

    def cells(values: Floats) -> list[str]:
        return [figure_text(value) for value in values]

    weights = [text if row in table.kept else "left out" for row, text in enumerate(cells(table.weights))]
    columns = [("yours", weights, look.accent) if by_hand else ("weight", weights, look.ink)]
    if by_hand and not context.best_is_hidden:
        columns.append(("best", cells(_table(context, is_best=True).weights), look.ink))
    if table.standard_errors is not None:
        columns.append(("± s.e.", cells(table.standard_errors), look.muted))
    if table.truth is not None:
        columns.append(("✕ true", cells(table.truth), look.muted))
    if context.display.options.weights == "own" and len(table.kept) == len(table.labels):
        for index, pin in enumerate(context.display.pins):
            shared = pin.weights_on(context.shown.labels)
            if pin.axes[1] == context.dataset.target.name and any(each is not None for each in shared):
                pinned = np.array([pin.weights[0], *shared], float)
                texts = ["" if np.isnan(value) else text for value, text in zip(pinned, cells(pinned), strict=True)]
                columns.append((f"pin {index + 1}", texts, look.muted))
    return columns


VIEW = View(
    "weights", "Weights", "How large are the weights?", draw, {"recipe": {"basis": {"kind": "polynomial", "degree": 7}}}
)
