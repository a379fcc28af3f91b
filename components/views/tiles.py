"""Several small plots in one figure, as many as there is room for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from components.context import Context
from components.request import Size
from components.views.look import Json, Look, faded, padded, plain
from components.views.main.frame import DAY_MS, Frame, column_axis
from components.views.panel import Choice
from models.arrays import Floats

ROOMY = (420, 340)  # in pixels at the usual type size
WIDE = 1.3  # a figure this much wider than tall puts two tiles side by side
LEFT, RIGHT, TOP, BOTTOM = 56, 14, 24, 38


@dataclass(frozen=True)
class Tile:
    traces: list[Json]  # those with "yaxis": "y2" are on `second_axis`
    xaxis: Json
    yaxis: Json
    note: str = ""  # plain text, at the top right
    shapes: list[Json] = field(default_factory=list)  # from `Look.rule`
    second_axis: Json | None = None


def room(look: Look, size: Size) -> Size:
    """The size in pixels at the usual type size."""
    scale = look.px(100) / 100
    return max(size[0] / scale, 200), max(size[1] / scale, 140)


def is_roomy(look: Look, size: Size) -> bool:
    width, height = room(look, size)
    return width >= ROOMY[0] and height >= ROOMY[1]


def pictures(
    context: Context, size: Size, option: str, offered: Mapping[str, str], together: str = "Both"
) -> tuple[list[str], Choice]:
    """Which of a view's pictures to draw, and the menu that picks them."""
    menu = {"all": together} if is_roomy(context.look, size) else {}
    menu |= offered
    wanted = getattr(context.display.options, option)
    value = wanted if wanted in menu else next(iter(menu))
    choice = Choice(f"display.options.{option}", "Picture", value, list(menu.items()))
    return list(offered) if value == "all" else [value], choice


def tiled(look: Look, size: Size, tiles: Sequence[Tile], first_share: float = 0.5) -> tuple[list[Json], Json]:
    """One, two or four tiles. Of two, the first takes `first_share` of the room."""
    width, height = room(look, size)
    columns = 2 if len(tiles) > 2 or (len(tiles) == 2 and width > WIDE * height) else 1
    right = LEFT if any(tile.second_axis for tile in tiles) else RIGHT
    across = _domains(columns, (LEFT + RIGHT) / (width - LEFT - right), first_share)
    down = _domains(math.ceil(len(tiles) / columns), (TOP + BOTTOM + 8) / (height - TOP - BOTTOM), 1 - first_share)
    layout = look.layout(LEFT, right, TOP, BOTTOM, shapes=[], annotations=[])
    legend, traces = layout["legend"], []
    for index, tile in enumerate(tiles):
        own, second = str(index + 1) if index else "", len(tiles) + index + 1
        x, y = across[index % columns], down[-1 - index // columns]
        layout[f"xaxis{own}"] = tile.xaxis | {"domain": x, "anchor": f"y{own}"}
        layout[f"yaxis{own}"] = tile.yaxis | {"domain": y, "anchor": f"x{own}"}
        layout[f"legend{own}"] = legend | {"x": x[0], "y": y[1]}
        if tile.second_axis:
            beside = {"anchor": f"x{own}", "overlaying": f"y{own}", "side": "right", "showgrid": False}
            layout[f"yaxis{second}"] = tile.second_axis | beside | {"tickmode": "auto"}
        for trace in tile.traces:
            # The first tile's traces name no axes, which lets the browser move them without a full redraw.
            place = {"xaxis": f"x{own}", "yaxis": f"y{own}", "legend": f"legend{own}", "uid": f"{trace['uid']}_{own}"}
            traces.append(trace | (place if index else {}) | ({"yaxis": f"y{second}"} if "yaxis" in trace else {}))
        layout["shapes"] += [shape | {"xref": f"x{own}", "y0": y[0], "y1": y[1]} for shape in tile.shapes]
        if tile.note:
            layout["annotations"].append(_note(look, tile, x[1], y[1], (x[1] - x[0]) * (width - LEFT - right)))
    return traces, layout


def legend_width(names: Sequence[str]) -> float:
    return sum(6.5 * len(name) + 48 for name in names if name)


def _note(look: Look, tile: Tile, x: float, y: float, width: float) -> Json:
    """Beside the legend where there is room, and otherwise just inside the plot."""
    above = legend_width([trace.get("name", "") for trace in tile.traces]) + 6.5 * len(tile.note) < width
    place: Json = {"xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "bottom" if above else "top"}
    return look.label(tile.note, x, y, look.ink, bgcolor=faded(look.paper, 0.85), yshift=look.px(4) * above, **place)


def over_points(frame: Frame, traces: list[Json], note: str = "") -> Tile:
    """In the axes of the main plot."""
    traces, layout = frame.figure(traces)
    title = layout["yaxis"]["title"] | {"text": plain(frame.context.dataset.target.name, 24)}
    return Tile(traces, layout["xaxis"], layout["yaxis"] | {"title": title}, note)


def over_input(frame: Frame, traces: list[Json], yaxis: Json, note: str = "") -> Tile:
    """With the main plot's x axis, and another quantity up the side."""
    xaxis = column_axis(frame.context.look, frame.context.slice.along.column, *frame.window[:2])
    if xaxis["type"] == "date":
        traces = [each | {"x": each["x"] * DAY_MS} for each in traces]
    return Tile(traces, xaxis, yaxis, note)


def steady(values: ArrayLike, share: float = 0.06) -> tuple[float, float]:
    """An axis range that ends on round numbers, so that it seldom moves while the values do."""
    low, high = padded(np.clip(values, -1e300, 1e300), share)
    rough = max(high - low, 1e-300) / 6
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * (5 if rough >= 5 * unit else 2 if rough >= 2 * unit else 1)
    return math.floor(low / step) * step, math.ceil(high / step) * step


def strands(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Many lines, one a row, as the coordinates of a single trace."""
    across, up = (np.pad(each, ((0, 0), (0, 1)), constant_values=np.nan) for each in _rows(x, y))
    return across.ravel(), up.ravel()


def boxes(left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike) -> tuple[Floats, Floats]:
    left, right, bottom, top = np.broadcast_arrays(left, right, bottom, top)
    return strands(np.transpose([left, right, right, left, left]), np.transpose([bottom, bottom, top, top, bottom]))


def filled(trace: Json, colour: str) -> Json:
    return trace | {"fill": "toself", "fillcolor": colour}


def _rows(x: ArrayLike, y: ArrayLike) -> tuple[Floats, ...]:
    return np.broadcast_arrays(np.atleast_2d(np.asarray(x, float)), np.asarray(y, float))


def _domains(count: int, gap: float, share: float) -> list[list[float]]:
    cut = share * (1 - gap)
    return [[0, 1]] if count == 1 else [[0, cut], [cut + gap, 1]]
