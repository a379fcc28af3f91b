"""The axes that a curve is drawn in. They follow the data, never the curve."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

import numpy as np

from components.context import Context
from components.scene import Window
from components.views.look import Json, Look, figure_text, padded, plain
from models.arrays import Floats
from models.data.split import ROLES, joining_order
from models.data.table import DAY_MS, Column
from models.rows import Rows

EMPTY_WINDOW = (-0.05, 1.05, -1.6, 1.6)
MOST_DRAWN = {"train": 1000, "test": 500, "validation": 250, "spare": 250}
GRID = 240
DATE_RANGE = (-719_162, 2_932_896)  # the years 1 to 9999, in days since 1970


@dataclass(frozen=True, eq=False)
class Frame:
    """The scene's slice through the inputs, in a window. Any view that draws curves over the points uses one."""

    context: Context
    window: Window

    @classmethod
    def of(cls, context: Context) -> Self:
        zoomed = context.display.window if context.dataset.is_curve else None
        return cls(context, context.request.hold or zoomed or _around_data(context))

    @property
    def places(self) -> Floats:
        return np.linspace(self.window[0], self.window[1], GRID)

    def clipped(self, y: Floats) -> Floats:
        """Far enough outside the window to keep the visible slope, near enough for the browser to draw."""
        bottom, top = self.window[2:]
        return np.clip(y, bottom - 50 * (top - bottom), top + 50 * (top - bottom))

    def located(self, rows: Rows) -> tuple[Floats, Floats]:
        context = self.context
        return context.slice.place_of(rows.x), context.slice.heights(rows, None if context.no_fit else context.shown)

    def figure(self, traces: list[Json], **more: Any) -> tuple[list[Json], Json]:
        """The traces, and a layout with these axes."""
        context, (left, right, bottom, top) = self.context, self.window
        look, across, target = context.look, context.slice.along.column, context.dataset.target
        title = target.name if len(context.dataset.inputs) == 1 else f"{target.name}, other inputs held fixed"
        axes: Json = {
            "xaxis": column_axis(look, across, left, right),
            "yaxis": column_axis(look, target, bottom, top, title),
        }
        for name in ("x", "y"):
            if axes[f"{name}axis"]["type"] == "date":
                traces = [each | {name: each[name] * DAY_MS} for each in traces]
        return traces, look.layout(**(axes | more))


def column_axis(look: Look, column: Column, low: float, high: float, title: str = "") -> Json:
    axis = look.axis(title or column.name, low, high, minexponent=6)
    if column.kind == "date" and DATE_RANGE[0] < low and high < DATE_RANGE[1]:
        return axis | {"type": "date", "range": [low * DAY_MS, high * DAY_MS]}
    if column.kind == "category":
        texts = [plain(level, 16) for level in column.levels]
        return axis | {"tickvals": list(range(len(texts))), "ticktext": texts}
    return axis


def value_text(column: Column, value: float) -> str:
    if column.kind == "date" and DATE_RANGE[0] < value < DATE_RANGE[1]:
        return f"{datetime(1970, 1, 1) + timedelta(days=value):%Y-%m-%d}"
    return figure_text(value, 4) if abs(value) < 1000 else f"{value:.10g}".replace("-", "−")


def drawn_rows(context: Context) -> dict[str, Rows]:
    """The rows to draw, by role: all of them, or a steady sample that includes those placed by hand."""
    drawn = {}
    for role in ROLES:
        rows: Rows = getattr(context.data, role)
        if role == "test" and not context.display.test_points:
            rows = rows[:0]
        if len(rows) > MOST_DRAWN[role]:
            candidates = np.union1d(np.arange(0, len(rows), 1 + len(rows) // 20_000), np.flatnonzero(rows.ids < 0))
            rows = rows[candidates[joining_order(rows.ids[candidates])[: MOST_DRAWN[role]]]]
        drawn[role] = rows
    return drawn


def sample_note(context: Context, drawn: dict[str, Rows]) -> str:
    shown = sum(map(len, drawn.values()))
    total = sum(len(getattr(context.data, role)) for role, rows in drawn.items() if len(rows))
    return f"{shown:,} of {total:,} points are drawn; all are used." if shown < total else ""


def _around_data(context: Context) -> Window:
    """The source's own range, widened only for a point outside it, so that a click does not shift the axes."""
    dataset, cut = context.dataset, context.slice
    if not dataset.is_curve:
        rows = dataset.rows[:: 1 + len(dataset.rows) // 5000]
        heights = cut.heights(rows, None if context.no_fit else context.shown)
        places = cut.place_of(dataset.rows.x)
        margin = 0.5 / max(len(cut.along.places), 1) if cut.along.column.kind == "category" else 0.05
        return (*padded(places, margin), *padded(heights, 0.1))
    x, y = dataset.rows.x[:, 0], dataset.rows.y
    base = EMPTY_WINDOW
    if len(dataset.target.values):
        base = (*padded(cut.along.column.values, 0.05), *padded(dataset.target.values, 0.16))
    if dataset.truth:  # the same axes for every sample of one curve, where they fit
        base = (*EMPTY_WINDOW[:2], *_widened(-2, 2, y))
    return (*_widened(base[0], base[1], x), *_widened(base[2], base[3], y))


def _widened(low: float, high: float, values: Floats) -> tuple[float, float]:
    least, most = float(values.min(initial=low)), float(values.max(initial=high))
    margin = 0.05 * (most - least)
    return (least - margin if least < low else low), (most + margin if most > high else high)
