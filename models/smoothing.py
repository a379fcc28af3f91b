"""The λ of a curvature penalty that is set by degrees of freedom, leave-one-out or GCV."""

import numpy as np

from models.arrays import Floats
from models.bases.smoothing_spline import DataCubics
from models.design import Design, check_size
from models.losses import Loss, Squared
from models.part import LARGEST
from models.penalties import Curvature
from models.recipe import Recipe
from models.rows import Rows
from models.solvers.banded_spline import BandedSmoother
from models.solvers.smoother import ModalSmoother, Smoother

USUAL_GAPS = (1e-30, 1e30)  # beyond these their powers may overflow, which the general way reports


def sets_its_own_lam(recipe: Recipe) -> bool:
    return isinstance(recipe.penalty, Curvature) and recipe.penalty.set_by != "lam"


def smoother_of(design: Design, y: Floats) -> ModalSmoother:
    directions, powers = design.spectrum
    return ModalSmoother(directions, powers, y - y.mean())


def banded_smoother(recipe: Recipe, features: DataCubics, rows: Rows) -> BandedSmoother | None:
    """For least squares with a knot at every x. Leave-one-out needs leverages, which only the modes give."""
    penalty = recipe.penalty
    if not (isinstance(recipe.loss, Squared) and isinstance(penalty, Curvature)):
        return None
    check_size(len(features), len(rows))
    knots, x = features.knots, rows.x[:, 0]
    knot_of, gaps = np.searchsorted(knots[:-1], x), knots[1:] - knots[:-1]
    if penalty.set_by == "loo" or len(knots) < 3 or (knots[knot_of] != x).any():
        return None
    return BandedSmoother(knots, knot_of, rows.y) if USUAL_GAPS[0] < gaps.min() <= gaps.max() < USUAL_GAPS[1] else None


def settled(recipe: Recipe, design: Design, y: Floats) -> Recipe:
    return settled_by(recipe, smoother_of(design, y)) if sets_its_own_lam(recipe) else recipe


def settled_by(recipe: Recipe, smoother: Smoother) -> Recipe:
    """The recipe with its rule replaced by the λ that the rule gives."""
    penalty = recipe.penalty
    if not isinstance(penalty, Curvature) or not sets_its_own_lam(recipe):
        return recipe
    if penalty.set_by == "df":
        lam = smoother.lam_for_df(penalty.df)
    elif penalty.set_by == "gcv":
        lam = smoother.best_lam(smoother.gcv)
    else:
        assert isinstance(smoother, ModalSmoother)
        lam = smoother.best_lam(smoother.leave_one_out)
    if not isinstance(recipe.loss, Squared):
        assert isinstance(smoother, ModalSmoother)
        lam *= _stiffness(recipe.loss, smoother.residuals(lam))
    lam = min(max(lam, 1 / LARGEST), LARGEST)
    return recipe.model_copy(update={"penalty": penalty.model_copy(update={"lam": lam, "set_by": "lam"})})


def _stiffness(loss: Loss, residuals: Floats) -> float:
    """The rules are formulas for squared error. Another loss pulls this many times as hard on a typical residual."""
    typical = np.median(np.abs(residuals)) or np.abs(residuals).mean() or 1.0
    return float(np.ptp(loss.slope(np.array([-typical, typical]))) / (4 * typical))
