"""The λ of a linear smoother, from its degrees of freedom or from a score."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from models.arrays import EPSILON, Floats
from models.lazy import cached_property
from models.progress import checkpoint
from models.solvers.ridge import loo_residuals

NEAR = 1e-6  # degrees of freedom this close to the fewest or the most have reached them
TIE = 1e-10  # on three points GCV is the same at every λ, but for round-off
GRID_STEP = 0.8  # in log λ; a score cannot turn much faster than this


class Smoother(ABC):
    """The fit keeps the share power / (power + λ) of y along each of some orthonormal directions."""

    y: Floats  # centred

    @property
    @abstractmethod
    def counts(self) -> tuple[int, int]:
        """How many directions are free of the penalty, and how many are not."""

    @property
    @abstractmethod
    def power_range(self) -> tuple[float, float]:
        """The penalised directions' powers lie between these."""

    @abstractmethod
    def penalised_df(self, lam: float) -> float:
        """The sum of the shares kept along the penalised directions."""

    @abstractmethod
    def gcv(self, lams: Floats) -> Floats:
        """(RSS / N) / (1 - df / N)²."""

    def lam_for_df(self, df: float) -> float:
        """A df that is out of reach gets the nearest that is not."""
        free, penalised = self.counts
        if not penalised:
            return 1.0

        def log_odds(kept: float) -> float:  # nearly straight in log λ, so that few steps are needed
            return math.log(max(kept, NEAR / 2) / max(penalised - kept, NEAR / 2))

        wanted, (least, most) = log_odds(min(max(df - free, NEAR), penalised - NEAR)), self.power_range
        ends = math.log(least / 2) - wanted, math.log(2 * most) - wanted  # were all the powers least, or all most
        found = scipy.optimize.brentq(lambda at: log_odds(self.penalised_df(math.exp(at))) - wanted, *ends, xtol=1e-7)
        return math.exp(found)

    def best_lam(self, score: Callable[[Floats], Floats]) -> float:
        """The λ with the least score, among those that spend at most 1 + N/2 degrees of freedom.

        Unbounded, both scores now and then have their minimum at a curve through every point.
        """
        free, penalised = self.counts
        if not penalised:
            return 1.0
        most = max(min(1 + len(self.y) / 2, free + penalised - 0.01), free + 0.01)
        stiff = 1e3 * self.power_range[1]
        total_power = stiff * (kept := self.penalised_df(stiff)) / (1 - kept)
        low, high = math.log(self.lam_for_df(most)), math.log(1e3 * total_power)
        noise = (64 * EPSILON) ** 2 * (self.y @ self.y) / len(self.y)
        for count in (2 + int((high - low) / GRID_STEP), 7, 7):
            checkpoint(0.0, "Choosing λ")
            step = (high - low) / (count - 1)
            logs = low + np.arange(count) * step
            scores = score(np.exp(logs))
            tie = noise + TIE * scores.min()
            best = np.flatnonzero(scores <= scores.min() + tie)[-1]  # among equals, the smoothest
            low, high = logs[max(best - 1, 0)], logs[min(best + 1, count - 1)]
        if 0 < best < count - 1 and (before := scores[best - 1] - scores[best]) > tie:
            after = scores[best + 1] - scores[best]
            return math.exp(logs[best] + step / 2 * (before - after) / (before + after))  # the foot of a parabola
        return math.exp(logs[best])


@dataclass(frozen=True, eq=False)
class ModalSmoother(Smoother):
    """One whose directions are known."""

    directions: Floats  # orthonormal columns
    powers: Floats  # infinite where there is no penalty
    y: Floats

    @cached_property
    def _finite_powers(self) -> Floats:
        return self.powers[np.isfinite(self.powers)]

    @property
    def counts(self) -> tuple[int, int]:
        return len(self.powers) - len(self._finite_powers), len(self._finite_powers)

    @property
    def power_range(self) -> tuple[float, float]:
        return self._finite_powers.min(), self._finite_powers.max()

    def penalised_df(self, lam: float) -> float:
        return float(self._finite_powers @ (1 / (self._finite_powers + lam)))

    def left_out(self, lams: Floats) -> Floats:
        return lams[:, None] / (self.powers + lams[:, None])

    def residuals(self, lam: float) -> Floats:
        return self.y - self.directions @ (self.y @ self.directions * (1 - lam / (self.powers + lam)))

    def gcv(self, lams: Floats) -> Floats:
        """From sums in which nothing cancels."""
        (inside, outside), left_out, spare = self._squares, self.left_out(lams), len(self.y) - len(self.powers)
        with np.errstate(all="ignore"):
            return len(self.y) * (outside + left_out**2 @ inside) / (spare + left_out.sum(axis=1)) ** 2

    @cached_property
    def _squares(self) -> tuple[Floats, float]:
        """Of y along each direction, and outside them all."""
        along = self.y @ self.directions
        rest = self.y - self.directions @ along
        return along**2, float(rest @ rest) if len(self.y) > len(self.powers) else 0.0

    def leave_one_out(self, lams: Floats) -> Floats:
        """The mean squared error, over the points that the others can predict."""
        residuals = loo_residuals(self.directions, self.left_out(lams), self.y)
        return np.square(residuals[:, np.isfinite(residuals).all(axis=0)]).sum(axis=1) / len(self.y)
