"""The fit over two inputs: a surface in three dimensions, or its contours from above."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.look import SYMBOLS, Json, Look, faded, numbers, padded, plain
from components.views.main.frame import drawn_rows, sample_note
from components.views.main.residuals import MOST_RESIDUALS
from components.views.panel import Panel
from models.arrays import Floats

GRID = 36
SHADES = [[0, "#3b4cc0"], [0.5, "#dcdcdc"], [1, "#b40426"]]


def draw_surface(context: Context, size: Size) -> Panel:
    look, drawn, (across, back, heights) = context.look, drawn_rows(context), _grid(context)
    low, high = padded(context.dataset.rows.y, 0.15)
    train = drawn["train"][:MOST_RESIDUALS] if context.display.residuals != "none" else drawn["train"][:0]
    traces = [sheet(look, across, back, heights.clip(2 * low - high, 2 * high - low))]
    traces.append(stalks(look, train.x, train.y, context.shown.predict(train.x)))
    traces += [cloud(look, role, rows.x, rows.y) for role, rows in drawn.items() if len(rows)]
    ranges = [(across[0], across[-1]), (back[0], back[-1]), (low, high)]
    layout = space_layout(look, [*context.train.names, context.dataset.target.name], ranges)
    return Panel(traces, layout, _summary(context), sample_note(context, drawn) or "Drag to turn it.")


def draw_contours(context: Context, size: Size) -> Panel:
    look, drawn, (across, back, heights) = context.look, drawn_rows(context), _grid(context)
    low, high = padded(context.dataset.rows.y, 0)
    bar = {"title": {"text": plain(context.dataset.target.name, 40), "side": "right"}, "thickness": look.px(12)}
    scale = {"colorscale": SHADES, "zmin": low, "zmax": high, "colorbar": bar | {"outlinewidth": 0}, "opacity": 0.55}
    lines = {"contours": {"showlabels": True, "labelfont": {"color": look.ink}}, "line": {"color": look.muted}}
    traces = [{"type": "contour", "uid": "fit", "x": across, "y": back, "z": heights, **scale, **lines}]
    traces += [look.points(role, *rows.x.T) for role, rows in drawn.items() if len(rows)]
    names = context.train.names
    layout = look.layout(xaxis=look.axis(names[0], *across[[0, -1]]), yaxis=look.axis(names[1], *back[[0, -1]]))
    return Panel(traces, layout, _summary(context), sample_note(context, drawn))


def sheet(look: Look, across: Floats, back: Floats, heights: Floats) -> Json:
    mesh = {"show": True, "color": look.muted, "highlight": False}
    style: Json = {"colorscale": [[0, look.truth], [1, look.truth]], "showscale": False, "opacity": 0.45}
    style["lighting"] = {"ambient": 1, "diffuse": 0, "specular": 0}  # lit, it turns white when seen face-on
    grid = {"x": numbers(across), "y": numbers(back), "z": numbers(heights)}
    return {"type": "surface", "uid": "fit", "contours": {"x": mesh, "y": mesh}, **grid, **style}


def stalks(look: Look, floor: Floats, y: Floats, fitted: Floats) -> Json:
    gap = np.full(len(y), np.nan)
    across, back = (np.ravel([values, values, gap], "F") for values in floor.T)
    trace = look.line("residuals", across, back, faded(look.train, 0.8), 3)
    return trace | {"type": "scatter3d", "z": np.ravel([y, fitted, gap], "F")}


def cloud(look: Look, role: str, floor: Floats, y: Floats) -> Json:
    trace = look.points(role, floor[:, 0], floor[:, 1], size=6)
    trace["marker"] |= {"symbol": SYMBOLS[role], "line": {"width": 0}}
    return trace | {"type": "scatter3d", "z": numbers(y)}


def space_layout(look: Look, titles: list[str], ranges: list[tuple[float, float]]) -> Json:
    axes = {
        f"{name}axis": {
            "title": {"text": plain(title, 30)},
            "range": [float(each) for each in span],
            "gridcolor": look.spare,
            "zeroline": False,
            "showbackground": True,
            "backgroundcolor": faded(look.grid, 0.45),
            "showspikes": False,
            "nticks": 5,
            "tickfont": {"size": look.px(11), "color": look.muted},
        }
        for name, title, span in zip("xyz", titles, ranges, strict=True)
    }
    camera = {"eye": {"x": 1.3, "y": -1.5, "z": 0.65}, "center": {"x": 0, "y": 0, "z": -0.15}}
    scene = axes | {"aspectmode": "cube", "camera": camera, "dragmode": "turntable", "hovermode": False}
    return look.layout(left=0, right=0, bottom=0, scene=scene, uirevision="kept")


def _grid(context: Context) -> tuple[Floats, Floats, Floats]:
    across, back = (np.linspace(*padded(values, 0.05), GRID) for values in context.dataset.rows.x.T)
    at = np.stack(np.meshgrid(across, back), axis=-1).reshape(-1, 2)
    return across, back, numbers(context.shown.predict(at).reshape(GRID, GRID))


def _summary(context: Context) -> str:
    return f"The fitted {context.dataset.target.name} over {' and '.join(context.train.names)}."
