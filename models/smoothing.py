"""The λ of a curvature penalty that is set by degrees of freedom, leave-one-out or GCV."""

import numpy as np

from models.arrays import Floats
from models.design import Design
from models.losses import Loss, Squared
from models.part import LARGEST
from models.penalties import Curvature
from models.recipe import Recipe
from models.solvers.smoother import Smoother


def sets_its_own_lam(recipe: Recipe) -> bool:
    return isinstance(recipe.penalty, Curvature) and recipe.penalty.set_by != "lam"


def smoother_of(design: Design, y: Floats) -> Smoother:
    directions, powers = design.spectrum
    return Smoother(directions, powers, y - y.mean())


def settled(recipe: Recipe, design: Design, y: Floats) -> Recipe:
    """The recipe with its rule replaced by the λ that the rule gives on these rows."""
    penalty = recipe.penalty
    if not isinstance(penalty, Curvature) or not sets_its_own_lam(recipe):
        return recipe
    smoother = smoother_of(design, y)
    if penalty.set_by == "df":
        lam = smoother.lam_for_df(penalty.df)
    else:
        lam = smoother.best_lam(smoother.gcv if penalty.set_by == "gcv" else smoother.leave_one_out)
    if not isinstance(recipe.loss, Squared):
        lam *= _stiffness(recipe.loss, smoother.residuals(lam))
    lam = float(np.clip(lam, 1 / LARGEST, LARGEST))
    return recipe.model_copy(update={"penalty": penalty.model_copy(update={"lam": lam, "set_by": "lam"})})


def _stiffness(loss: Loss, residuals: Floats) -> float:
    """The rules are formulas for squared error. Another loss pulls this many times as hard on a typical residual."""
    typical = np.median(np.abs(residuals)) or np.abs(residuals).mean() or 1.0
    return float(np.ptp(loss.slope(np.array([-typical, typical]))) / (4 * typical))
