"""One page of the algebra, or the first three where there is room."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import mapping_note, sentences, shown_fit
from components.views.lettering import Lettering
from components.views.matrices.pages import offered
from components.views.matrices.typesetting import Page, typeset
from components.views.panel import Panel, View
from components.views.tiles import WIDE, is_roomy, pictures
from models.analysis.algebra import Algebra
from models.analysis.coordinates import Coordinates
from models.penalties import Curvature

LEAST_HEIGHT = 165  # of a page
MOST_ZOOM = 1.45  # a single page grows to fill a large panel


def draw(context: Context, size: Size) -> Panel:
    algebra = Algebra(Coordinates(shown=shown_fit(context), best=context.best))
    builders = offered(context, algebra)
    shown, choice = pictures(context, size, "matrices", {name: label for name, (label, _) in builders.items()})
    sheet, zoom = Lettering(context.look, size), 1.0
    pages = [builders[name][1](context, algebra) for name in shown[: max(1, int(sheet.height // LEAST_HEIGHT))]]
    if (
        len(pages) == 1
        and is_roomy(context.look, size)
        and len(algebra.coordinates.of_best) <= 3 + 2 * (sheet.width > WIDE * sheet.height)
    ):
        zoom = MOST_ZOOM
        sheet = Lettering(context.look, (size[0] / zoom, size[1] / zoom))
    _stack(sheet, pages)
    choice.options[:] = [(value, "Overview" if value == "all" else label) for value, label in choice.options]
    summary = sentences(*(line for page in pages for line in (*page.above, *page.below)))
    return Panel(*sheet.figure(type_size=12 * zoom), summary, _caption(context, algebra), choices=[choice])


def _stack(sheet: Lettering, pages: list[Page]) -> None:
    wanted = np.array([page.height(rows=7) for page in pages])
    heights, top = wanted / wanted.sum() * sheet.height, 0.0
    for page, height in zip(pages, heights, strict=True):
        typeset(sheet, page, 0, top + 3, sheet.width, height - (6 if len(pages) == 1 else 14))
        top += height


def _caption(context: Context, algebra: Algebra) -> str:
    penalty, scaling = algebra.coordinates.penalty, context.recipe.scaling
    if isinstance(penalty, Curvature):
        return "X holds mixtures of the terms, in which the curvature is Σw²."
    scaled = f"X is {'centred' if scaling == 'none' else scaling}, as the penalty sees it." if penalty else ""
    moved = "w and t are measured from the targets of the shrinkage." if context.best.design.origin.any() else ""
    return sentences(scaled, moved, mapping_note(context.best.features)) or "t holds the targets, and r = t − Xw."


VIEW = View(
    "matrices",
    "Matrices",
    "What does the algebra say?",
    draw,
    {"data": {"source": {"kind": "sample", "curve": "line", "count": 4}}, "recipe": {"basis": {"kind": "linear"}}},
)
