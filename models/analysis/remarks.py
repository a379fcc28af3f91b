"""One plain sentence for a fit that is degenerate in some way."""

import numpy as np

from models.analysis.inference import median_interval
from models.analysis.scores import zero_level
from models.fitting import Fit
from models.losses import Absolute
from models.penalties import Shrinkage

FAR = 30  # times the spread of the middle points


def remark_on(model: Fit) -> str | None:
    rows, weights = model.rows, len(model.features) + 1
    if len(rows) == 1:
        return "One point fixes a height but not a slope, so the fit is flat. Add another."
    if weights > 1 and not np.ptp(rows.x, axis=0).any():
        return "All the points share one x, so nothing decides a slope: of all equally good fits, this is the flat one."
    if model.is_minimum_norm:
        cause = f"{weights} weights for {len(rows)} points"
        if weights <= len(rows):
            cause = f"The points decide only {model.design.free} of the {weights} weights"
        return f"{cause}: many fits are equally good, and this is the minimum-norm one."
    if weights == 1 and isinstance(model.recipe.loss, Absolute):
        low, high = median_interval(rows.y)
        if low < high:
            return f"The fit is not unique: every constant from {low:.4g} to {high:.4g} is a median, with equal error."
    if model.has_equals:
        return "The optimum is not unique: other weights reach exactly the same objective."
    penalised = isinstance(model.recipe.penalty, Shrinkage)
    if weights == len(rows) and not penalised and np.abs(model.residuals).max() <= zero_level(rows.y):
        return f"{weights} weights for {weights} points: the fit hits every one, noise and all."
    if rows.inputs == 1 and weights > 1 and 4 < len(rows) <= 1000:
        low, high = np.sort(rows.x[:, 0])[[1, -2]]
        if np.ptp(rows.x) > FAR * (high - low) > 0:
            return "One point lies far out in x. It has great leverage, so the fit bends to it whatever the others say."
    return None
