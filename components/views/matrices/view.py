"""One page of the algebra, or the first three where there is room."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import mapping_note, sentences, shown_fit
from components.views.lettering import Lettering
from components.views.matrices.pages import offered
from components.views.matrices.typesetting import Page, typeset
from components.views.panel import Panel, View
from components.views.tiles import pictures, room
from models.analysis.algebra import Algebra
from models.analysis.coordinates import Coordinates
from models.penalties import Curvature

LEAST_HEIGHT = 165  # of a page
MOST_ZOOM = 1.75  # a small page grows to fill a large panel


def draw(context: Context, size: Size) -> Panel:
    algebra = Algebra(Coordinates(shown=shown_fit(context), best=context.best))
    builders = offered(context, algebra)
    labels = {name: label for name, (label, _) in builders.items()}
    shown, choice = pictures(context, size, "matrices", labels, together="Overview")
    width, height = room(context.look, size)
    pages = [builders[name][1](context, algebra) for name in shown[: int(np.clip(height // LEAST_HEIGHT, 1, 3))]]
    spare = min(width / max(page.width for page in pages), height / sum(page.height(12) + 14 for page in pages))
    sheet = Lettering(context.look, size, float(np.clip(np.floor(8 * spare) / 8, 1, MOST_ZOOM)))
    _stack(sheet, pages)
    summary = sentences(*(line for page in pages for line in (*page.above, *page.below)))
    return Panel(*sheet.figure(), summary, _caption(context, algebra), choices=[choice])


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
