"""Which picture of the fit suits the inputs."""

from dataclasses import replace

from components.context import Context
from components.request import Size
from components.views.main import actual, curve, surface
from components.views.panel import Choice, Panel

PICTURES = {
    "surface": ("Surface", surface.draw_surface),
    "contours": ("Contours", surface.draw_contours),
    "actual": ("Predicted vs actual", actual.draw),
    "along": ("Along one input", curve.draw),
}


def draw(context: Context, size: Size) -> Panel:
    dataset, display = context.dataset, context.display
    names = [each.column.name for each in dataset.inputs]
    choices = []
    if len(dataset.targets) > 1:
        choices.append(Choice("data.target", "Target", dataset.target.name, [(each, each) for each in dataset.targets]))
    if len(names) == 1 or context.no_fit:
        return replace(curve.draw(context, size), choices=choices)
    is_plane = len(names) == 2 and all(each.column.kind != "category" for each in dataset.inputs)
    offered = list(PICTURES)[0 if is_plane else 2 :]
    picture = display.plot if display.plot in offered else offered[0]
    choices.append(Choice("display.plot", "Picture", picture, [(each, PICTURES[each][0]) for each in offered]))
    if picture == "along":
        choices.append(Choice("display.along", "Input", context.slice.along.column.name, [(n, n) for n in names]))
    return replace(PICTURES[picture][1](context, size), choices=choices)
