"""The points lifted onto two of the basis functions, where the curved fit is a flat plane."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import (
    chosen_pair,
    fit_colour,
    mapping_note,
    sentences,
    shortened,
    shown_fit,
    weight_choice,
)
from components.views.look import Json, numbers, padded
from components.views.main.frame import GRID, drawn_rows
from components.views.main.residuals import MOST_RESIDUALS
from components.views.main.surface import cloud, sheet, space_layout, stalks
from components.views.panel import Panel, View
from components.views.tiles import is_roomy
from models.analysis.terms import Lifted
from models.errors import Refusal


def draw(context: Context, size: Size) -> Panel:
    look, model = context.look, shown_fit(context)
    terms = range(1, len(model.weights))
    if len(terms) < 2:
        raise Refusal(f"A plane needs two basis functions, and this model has {len(terms) or 'none'}. Try a parabola.")
    lifted, train = Lifted(model, chosen_pair(context, terms, (1, 2))), drawn_rows(context)["train"]
    floor, heights = lifted.floor(train.x), lifted.heights(train)
    curve = _curve(context, lifted)
    across, back = (np.linspace(*padded(values, 0.06), 9) for values in np.vstack([floor, curve]).T)
    plane = lifted.plane(np.stack(np.meshgrid(across, back), axis=-1))
    low, high = padded(np.append(heights, plane), 0.04)
    traces = [
        sheet(look, across, back, plane),
        stalks(look, floor[:MOST_RESIDUALS], heights[:MOST_RESIDUALS], lifted.plane(floor[:MOST_RESIDUALS])),
    ]
    if len(curve):
        traces.append(_in_space(look.line("shadow", curve[:, 0], curve[:, 1], look.truth, 3), np.full(len(curve), low)))
        traces.append(
            _in_space(look.line("curve", curve[:, 0], curve[:, 1], fit_colour(context), 7), lifted.plane(curve))
        )
    traces.append(cloud(look, "train", floor, heights))
    names, target = ["1", *model.labels], context.dataset.target.name
    titles = [*(shortened(names[index], 14) for index in lifted.pair), target + " − other terms" * (len(terms) > 2)]
    layout = space_layout(look, titles, [(across[0], across[-1]), (back[0], back[-1]), (low, high)])
    layout |= {"showlegend": False, "margin": dict.fromkeys("lrtb", 0)}
    # Plotly scales the scene to the height, so a narrow panel must stand further back.
    away = max(1.0, 1.08 * size[1] / max(size[0], 1))
    eye = layout["scene"]["camera"]["eye"]
    eye |= {name: away * distance for name, distance in eye.items()}
    if not is_roomy(look, size):
        layout["scene"] |= {f"{name}axis": layout["scene"][f"{name}axis"] | {"nticks": 3} for name in "xyz"}
    menus = [("across", "First term", lifted.pair[0]), ("up", "Second term", lifted.pair[1])] * (len(terms) > 2)
    lying = "The curve lies in a flat plane." if len(curve) else "The fit is a flat plane."
    return Panel(
        traces,
        layout,
        f"{target} over {titles[0]} and {titles[1]}. {lying}",
        caption=sentences(lying, "Drag to turn it.", mapping_note(model.features)),
        choices=[weight_choice(*menu, terms, names) for menu in menus],
    )


def _curve(context: Context, lifted: Lifted) -> np.ndarray:
    """Where a single input takes the two terms as it runs across the points."""
    if not context.dataset.is_curve:
        return np.empty((0, 2))
    return lifted.floor(np.linspace(context.train.x.min(), context.train.x.max(), GRID)[:, None])


def _in_space(trace: Json, heights: np.ndarray) -> Json:
    return trace | {"type": "scatter3d", "z": numbers(heights)}


VIEW = View(
    "feature-space",
    "Feature space",
    "How is a curve linear?",
    draw,
    {
        "data": {"source": {"kind": "sample", "curve": "kink", "count": 16, "noise": 0.15}},
        "recipe": {"basis": {"kind": "polynomial", "degree": 2}},
    },
)
