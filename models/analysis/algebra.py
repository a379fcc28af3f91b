"""The linear algebra of a fit, in numbers. The fit itself never comes from these: see design.py."""

from dataclasses import dataclass

import numpy as np

from models.analysis.coordinates import Coordinates
from models.analysis.inference import Inference
from models.analysis.scores import without_round_off, zero_level
from models.arrays import EPSILON, Floats
from models.lazy import cached_property
from models.rows import Rows

ROUND_OFF = 1e-9  # of the terms of a sum: what is left after they cancel is shown as zero


@dataclass(frozen=True, eq=False)
class Algebra:
    coordinates: Coordinates

    @cached_property
    def strengths(self) -> tuple[Floats, Floats]:
        """What multiplies each weight's absolute value, and its square, in the objective."""
        penalty = self.coordinates.penalty
        penalised = np.arange(len(self.coordinates.of_best)) >= self.coordinates.free
        return penalty.strengths(penalty.lam * penalised) if penalty else (0.0 * penalised, 0.0 * penalised)

    @property
    def gram(self) -> Floats:
        """XᵀX, with the ridge added where a weight is penalised."""
        columns = self.coordinates.columns
        return _products(columns.T, columns) + np.diag(self.strengths[1])

    @property
    def moments(self) -> Floats:
        """Xᵀt."""
        return _products(self.coordinates.columns.T, self.coordinates.targets)

    @property
    def covariance(self) -> Floats | None:
        """var[w], where its formula holds."""
        root = Inference(self.coordinates.best).covariance_root
        return None if root is None else _products(root.T, root)

    @cached_property
    def _factor(self) -> Floats:
        return np.asarray(np.linalg.qr(self.coordinates.columns, mode="r"))

    @property
    def rank(self) -> int:
        """Of X."""
        if not self.coordinates.penalty:
            return self.coordinates.best.design.free
        sizes = np.abs(self._factor).max(axis=0).clip(min=1e-300)
        return int(np.linalg.matrix_rank(self._factor / sizes, rtol=1e-12))

    @property
    def condition(self) -> float:
        """Of `gram`, from its root so that no digits are lost. Infinite where it is singular to working precision."""
        ridge = self.strengths[1]
        if self.rank < len(ridge) and not ridge.any():
            return np.inf
        values = np.linalg.svd(np.vstack([self._factor, np.diag(np.sqrt(ridge))]), compute_uv=False)
        return float(values[0] / values[-1]) ** 2 if values[-1] > EPSILON * values[0] else np.inf

    @property
    def residuals(self) -> Floats:
        return without_round_off(self.coordinates.shown.residuals, self.coordinates.best.rows.y)

    @property
    def slopes(self) -> Floats:
        """(error, penalty, both) × weights × (just below, just above): the two differ at a corner."""
        shown, columns = self.coordinates.shown, self.coordinates.columns
        loss, weights, (l1, l2) = shown.recipe.loss, self.coordinates.of_shown, self.strengths
        nudge = 0.0 if loss.box[2] else 1e3 * zero_level(shown.rows.y)
        below, above = loss.slope(self.residuals - nudge), loss.slope(self.residuals + nudge)
        either_side = np.array([-1, 1])
        error = (-(below + above) @ columns)[:, None] / 2 + ((above - below) @ np.abs(columns))[
            :, None
        ] / 2 * either_side
        signs = np.where(weights[:, None] == 0, either_side, np.sign(weights)[:, None])
        penalty = l1[:, None] * signs + (2 * l2 * weights)[:, None]
        slopes = np.array([error, penalty, error + penalty])
        return np.where(np.abs(slopes) > ROUND_OFF * (np.abs(above) @ np.abs(columns))[:, None], slopes, 0.0)


@dataclass(frozen=True)
class LineSums:
    """The least-squares line from four sums."""

    count: int
    x: float
    t: float
    xx: float
    xt: float
    covariation: float  # Σxt - Σx Σt / N
    variation: float  # Σx² - (Σx)² / N

    @property
    def slope(self) -> float:
        return self.covariation / self.variation

    @property
    def intercept(self) -> float:
        return (self.t - self.slope * self.x) / self.count


def line_sums(rows: Rows) -> LineSums:
    x, t = rows.x[:, 0], rows.y
    centred = x - x.mean() if np.ptp(x) else 0 * x  # the differences of sums, without their cancellation
    return LineSums(len(t), *map(float, (x.sum(), t.sum(), x @ x, x @ t, centred @ (t - t.mean()), centred @ centred)))


def _products(left: Floats, right: Floats) -> Floats:
    """left @ right, with zeros for what is only round-off."""
    with np.errstate(all="ignore"):
        products = left @ right
        lengths = np.multiply.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=0))
        return np.where(np.abs(products) >= 1e-13 * lengths, products, 0.0)
