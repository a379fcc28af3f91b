"""Degrees of freedom, leave-one-out and error bars, each only where its formula holds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from models.arrays import Floats
from models.design import Design
from models.fitting import Fit, SplineFit
from models.lazy import cached_property
from models.losses import Squared
from models.penalties import Shrinkage
from models.recipe import Recipe
from models.rows import Rows
from models.smoothing import settled
from models.solvers import arnoldi
from models.solvers.ridge import loo_by_blocks


@dataclass(frozen=True, eq=False)
class Inference:
    fit: Fit

    @property
    def is_linear(self) -> bool:
        """Whether fitted = hat matrix @ y for these features: squared error, with ridge or no penalty."""
        return _is_linear(self.fit.recipe)

    @cached_property
    def _smoother(self) -> tuple[Floats, Floats]:
        """Orthonormal directions, and the share of y along each that the fit leaves in the residuals."""
        design, penalty = self.fit.design, self.fit.recipe.penalty
        if isinstance(penalty, Shrinkage) and penalty.absolute_share:
            kept = (self.fit.coefficients != 0) | (np.arange(design.z.shape[1]) < design.free)
            design = replace(design, z=design.z[:, kept])
        directions, left_out = smoothers(self.fit.recipe, design, None)
        return directions, left_out[0]

    @property
    def df(self) -> float | None:
        """Effective degrees of freedom, counting the intercept. For the lasso this is an unbiased estimate."""
        if isinstance(self.fit, SplineFit):
            return self.fit.df
        if not isinstance(self.fit.recipe.loss, Squared):
            return None if isinstance(self.fit.recipe.penalty, Shrinkage) else float(self.fit.design.free)
        return float((1 - self._smoother[1]).sum())

    @property
    def leverage(self) -> Floats:
        """The hat matrix's diagonal: how far each point pulls the least-squares fit toward itself."""
        directions, left_out = self._smoother
        return directions**2 @ (1 - left_out)

    @property
    def leave_one_out(self) -> Floats | None:
        """Each point's residual when it is left out, with the features and their scaling held fixed."""
        recipe, rows = self.fit.recipe, self.fit.rows
        if not has_leave_one_out(recipe, rows):
            return None
        return np.hstack(list(loo_blocks(recipe, self.fit.design, rows)))[0]

    @property
    def no_error_bars(self) -> str | None:
        """Why the formulas for error bars do not hold for this fit."""
        recipe = self.fit.recipe
        if not isinstance(recipe.loss, Squared):
            return "Error bars have a formula for squared error only."
        if isinstance(recipe.penalty, Shrinkage):
            return "A penalty biases the fit, so the usual error bars do not hold."
        if recipe.is_adaptive:
            return "The terms were chosen to suit y, so the usual error bars would be too narrow."
        if len(self.fit.rows) <= self.fit.design.free:
            return "The fit has as many free weights as points, which leaves nothing to estimate the noise from."
        return None

    @cached_property
    def sigma(self) -> float | None:
        """The root of the unbiased estimate of the noise variance, RSS / (N - rank)."""
        if self.no_error_bars:
            return None
        return float(np.sqrt(self.fit.total_loss / (len(self.fit.rows) - self.fit.design.free)))

    @property
    def covariance_root(self) -> Floats | None:
        """R such that var[w] = R.T @ R. None too where the data do not decide every weight."""
        if self.sigma is None or self.fit.is_minimum_norm:
            return None
        design = self.fit.design
        return design.weights(np.eye(design.free)) * (self.sigma / np.sqrt(len(self.fit.rows)))

    @property
    def standard_errors(self) -> Floats | None:
        root = self.covariance_root
        return None if root is None else np.hypot.reduce(root, axis=0)

    def half_widths(self, x: Floats, level: float) -> tuple[Floats, Floats] | None:
        """Of the intervals for the mean at `x`, and for a new observation there. NaN where the data do not tell."""
        if self.sigma is None:
            return None
        count, design = len(self.fit.rows), self.fit.design
        with np.errstate(all="ignore"):
            spread = np.square(design.z_at(x)).sum(axis=1) / count
            if self.fit.is_minimum_norm:
                spread[~self._decided(x)] = np.nan
        size = self.sigma * stdtrit(count - design.free, (1 + level) / 2)
        return size * np.sqrt(spread), size * np.sqrt(1 + spread)

    def _decided(self, x: Floats) -> np.ndarray:
        """Where every equally good set of weights predicts the same: the features are a mix of training rows'."""
        design = self.fit.design
        training = design.twin.training if design.twin else design.features(self.fit.rows.x)
        loadings = design.z.T @ training / len(training)
        columns = design.columns(x)
        missed = np.abs(columns - design.z_at(x) @ loadings)
        return (missed <= 1e-7 * (np.abs(columns) + np.abs(training).max(axis=0))).all(axis=1)


def has_leave_one_out(recipe: Recipe, rows: Rows) -> bool:
    return _is_linear(recipe) and not recipe.is_adaptive and len(rows) > 1


def loo_blocks(recipe: Recipe, design: Design, rows: Rows) -> Iterable[Floats]:
    """Leave-one-out residuals as one row, some points at a time."""
    if design.twin and design.twin.rank is not None:
        values = np.vstack([design.z[:, 0], design.twin.training.T])
        return [arnoldi.leave_one_out(rows.x[:, 0], rows.y, values, np.array([len(design.features)]))]
    return loo_by_blocks(*smoothers(settled(recipe, design, rows.y), design, None), rows.y - design.offset)


def _is_linear(recipe: Recipe) -> bool:
    sparse = isinstance(recipe.penalty, Shrinkage) and recipe.penalty.absolute_share > 0
    return isinstance(recipe.loss, Squared) and not sparse


def smoothers(recipe: Recipe, design: Design, lams: Floats | None) -> tuple[Floats, Floats]:
    """Orthonormal directions, and for each λ (by default the recipe's own) the share left out along each."""
    penalty, free = recipe.penalty, design.free
    if not isinstance(penalty, Shrinkage):
        return design.z[:, :free] / np.sqrt(len(design.z)), np.zeros((1, free))
    ridge = penalty.strengths(np.array([penalty.lam]) if lams is None else lams)[1][:, None]
    directions, powers = design.spectrum
    return directions, ridge / (powers + ridge)


def median_interval(y: Floats) -> tuple[float, float]:
    """Every constant between these two has the least absolute error."""
    ordered = np.sort(y)
    return float(ordered[(len(y) - 1) // 2]), float(ordered[len(y) // 2])
