"""How well a fit does on some rows, in measures that compare across error functions."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.fitting import Fit
from models.losses import Absolute, Squared
from models.penalties import Shrinkage
from models.rows import Rows


@dataclass(frozen=True)
class Scores:
    rmse: float
    mae: float
    r_squared: float  # NaN where y does not vary; it can be negative


def scores_of(model: Fit, rows: Rows) -> Scores | None:
    """None where there are no rows."""
    if not len(rows):
        return None
    predicted = model.fitted if rows is model.rows else model.predict(rows.x)
    with np.errstate(all="ignore"):
        misses = without_round_off(rows.y - predicted, model.rows.y)
        squared, variance = float(np.mean(misses**2)), float(rows.y.var()) if np.ptp(rows.y) else np.nan
        return Scores(squared**0.5, float(np.abs(misses).mean()), float(1 - np.divide(squared, variance)))


def zero_level(y: Floats) -> float:
    """Errors below this are round-off."""
    return max(1e-11 * float(np.ptp(y)), 1e-15 * float(np.abs(y).max()), 1e-300)


def without_round_off(misses: Floats, y: Floats) -> Floats:
    return np.where(np.abs(misses) <= zero_level(y), 0.0, misses)


def scikit_learn_alpha(model: Fit) -> tuple[str, float] | None:
    """The estimator that minimises the same objective on the scaled features, and its `alpha`."""
    loss, penalty, count = model.recipe.loss, model.recipe.penalty, len(model.rows)
    if not isinstance(penalty, Shrinkage) or any(penalty.toward):
        return None
    if isinstance(loss, Squared) and penalty.kind == "ridge":
        return "Ridge", penalty.lam
    if isinstance(loss, Squared) and penalty.kind == "lasso":
        return "Lasso", penalty.lam / (2 * count)
    if isinstance(loss, Squared) and penalty.kind == "elastic_net":
        share = penalty.absolute_share
        return f"ElasticNet(l1_ratio={share / (2 - share):.4g})", penalty.lam * (2 - share) / (2 * count)
    if (isinstance(loss, Absolute) or loss.kind == "quantile") and penalty.kind == "lasso":
        return "QuantileRegressor", penalty.lam / (2 * count)
    return None
