"""Starting values that suit the data, for a part that the user has just picked."""

from typing import TypeVar

import numpy as np

from models.analysis.knobs import lam_range
from models.bases.base import Basis, Span
from models.bases.dictionary import Dictionary
from models.bases.smoothing_spline import SmoothingSpline
from models.bases.splines import Spline
from models.errors import Refusal
from models.part import Part
from models.penalties import Curvature, NoPenalty, Shrinkage
from models.recipe import Recipe, obstacles
from models.rows import Rows
from models.searches.base import AllTerms

AnyPart = TypeVar("AnyPart", bound=Part)

SAMPLE = 1000


def with_part(recipe: Recipe, slot: str, kind: type[Part], rows: Rows) -> Recipe:
    """The recipe with a new basis, loss, penalty or search. A new basis drops what it cannot be combined with."""
    changed = recipe.edited(slot, suited(kind(), rows))
    if kind is SmoothingSpline:  # without its penalty it only joins the dots
        changed = changed.edited("penalty", Curvature(set_by="gcv"))
    elif slot == "basis" and isinstance(recipe.basis, SmoothingSpline) and isinstance(recipe.penalty, Curvature):
        changed = changed.edited("penalty", NoPenalty())
    if kind is Curvature:
        return changed.edited("penalty.set_by", "gcv")
    if not len(rows):
        return changed
    if slot == "basis" and obstacles(changed, rows):
        plainer = changed.edited("search", AllTerms())
        options = (plainer, changed.edited("penalty", NoPenalty()), plainer.edited("penalty", NoPenalty()))
        return next((each for each in options if not obstacles(each, rows)), changed)
    if slot == "penalty" and isinstance(changed.penalty, Shrinkage) and not obstacles(changed, rows):
        # A λ that shrinks visibly without flattening the fit.
        below_top = 100 if changed.penalty.absolute_share == 1 else 100_000
        return changed.edited("penalty.lam", float(f"{rough_lam_range(changed, rows)[1] / below_top:.0e}"))
    return changed


def suited(part: AnyPart, rows: Rows) -> AnyPart:
    if not len(rows):
        return part
    for name in type(part).model_fields:
        if (anchor := part.hints(name).get("anchor")) in ("x", "y"):
            length = Span.of(rows.x[:, 0]).length if anchor == "x" else Span.of(rows.y).length / 10
            part = part.edited(name, float(f"{np.clip(length, 1e-99, 1e99):.0e}"))
    if isinstance(part, Dictionary):
        return part.edited("text", "x, x^2, sin(6x)" if rows.inputs == 1 else "x1, x2, x1*x2")
    while isinstance(part, Basis) and part.size_name and part.value_at(part.size_name) > 2 and part.obstacle(rows):
        part = part.edited(part.size_name, part.value_at(part.size_name) - 1)
    return part


def rough_lam_range(recipe: Recipe, rows: Rows) -> tuple[float, float]:
    """For a slider, so it runs no search, and scales up from a sample: the useful λ grow in step with N."""
    step = 10 ** int(np.log10(max(len(rows) // SAMPLE, 1)))
    plain = recipe.edited("search", AllTerms())
    if plain.basis.is_adaptive:
        plain = plain.edited("basis", Spline(degree=1))  # hinges like those that the search would find
    try:
        low, high = lam_range(plain, rows[::step])
    except Refusal:
        return 1e-3, 1e3
    return low * step, high * step
