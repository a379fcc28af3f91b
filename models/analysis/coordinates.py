"""A fit as a point in weight space: in the penalty's scaling where there is one, otherwise in their own units."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.fitting import Fit
from models.lazy import cached_property
from models.penalties import Curvature, Shrinkage


@dataclass(frozen=True, eq=False)
class Coordinates:
    best: Fit
    shown: Fit  # the best, or the same features with weights set by hand

    @property
    def penalty(self) -> Shrinkage | None:
        penalty = self.best.recipe.penalty
        return penalty if isinstance(penalty, Shrinkage) else None

    @property
    def free(self) -> int:
        """How many of the leading coordinates go unpenalised."""
        return self.best.design.free if self.penalty else len(self.of_best)

    @cached_property
    def columns(self) -> Floats:
        """The design matrix: what one unit of each coordinate adds to the fitted values."""
        if self.penalty:
            return self.best.design.z
        return np.column_stack([np.ones(len(self.best.rows)), self.best.features(self.best.rows.x)])

    @property
    def targets(self) -> Floats:
        return self.best.rows.y - self.best.design.offset

    @property
    def of_best(self) -> Floats:
        return self.best.coefficients if self.penalty else self.best.weights

    @cached_property
    def of_shown(self) -> Floats:
        if self.shown is self.best:
            return self.of_best
        if not self.penalty:
            return self.shown.weights
        sizes = np.where(self._steps.any(axis=0), np.abs(self._steps).max(axis=0), 1.0)
        moved = self.shown.weights - self.best.weights
        return self.of_best + np.linalg.lstsq((self._steps / sizes).T, moved / sizes)[0]

    @cached_property
    def labels(self) -> list[str]:
        """What each coordinate multiplies."""
        if not isinstance(self.penalty, Curvature):
            return ["1", *self.best.labels]
        modes = [f"mode {index + 1}" for index in range(len(self.of_best) - self.free)]
        return ["1", *["line"] * (self.free - 1), *modes]

    @cached_property
    def _steps(self) -> Floats:
        """What one unit of each coordinate adds to the weights."""
        units, design = np.eye(len(self.of_best)), self.best.design
        return design.weights(units) - design.weights(np.zeros(len(units))) if self.penalty else units

    def weights_over(self, across: int, up: int | None) -> tuple[Floats, Floats, Floats]:
        """(base, a, b): with these coordinates at x and y and the others as shown, the weights are base + x a + y b."""
        moving = [across] if up is None else [across, up]
        base = self.shown.weights - self.of_shown[moving] @ self._steps[moving]
        return base, self._steps[across], np.zeros(len(base)) if up is None else self._steps[up]

    def interest(self, index: int) -> Floats:
        """The ends of a range that holds zero and the best value, with room to spare. It ignores the shown fit."""
        y, best = self.best.rows.y, self.of_best[index]
        reach = float(np.abs(self.columns[:, index]).max())
        spare = max(2 * (y.std() or abs(y[0]) or 1.0) / reach if reach > 1e-100 else 1.0, 0.4 * abs(best))
        return np.array([min(best - spare, -spare / 4), max(best + spare, spare / 4)])
