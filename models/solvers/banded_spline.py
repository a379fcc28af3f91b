"""The smoothing spline under squared loss, in time that is linear in its knots.

With heights g and second derivatives γ at the knots, Q the second differences and R the overlaps of the hats that
carry f″, the pieces join smoothly where Qᵀg = Rγ, and the objective is least where Wg + λQγ = Wȳ.
Eliminating g, as Reinsch did, squares the condition number, so both are solved as one banded system.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from models.arrays import Floats, Ints
from models.solvers.smoother import Smoother

BANDS = 3  # on each side of the diagonal, with g and γ taking turns
DIAGONAL = 2 * BANDS  # its row in LAPACK's storage
NUDGE = 1e-20


@dataclass(frozen=True, eq=False)
class NaturalCurve:
    """Cubic between the knots, and straight beyond them."""

    knots: Floats
    heights: Floats
    bends: Floats  # f″

    def __call__(self, x: Floats) -> Floats:
        inside = x.clip(self.knots[0], self.knots[-1])
        left = np.searchsorted(self.knots[1:-1], inside)
        gap = self.knots[left + 1] - self.knots[left]
        after, before = (inside - self.knots[left]) / gap, (self.knots[left + 1] - inside) / gap
        chord = before * self.heights[left] + after * self.heights[left + 1]
        sag = before * after * ((1 + before) * self.bends[left] + (1 + after) * self.bends[left + 1]) * gap**2 / 6
        first, last = self.end_slopes
        return chord - sag + (x - inside) * np.where(x < inside, first, last)

    @property
    def end_slopes(self) -> Floats:
        gaps = self.knots[[1, -2]] - self.knots[[0, -1]]
        return (self.heights[[1, -2]] - self.heights[[0, -1]]) / gaps - gaps * self.bends[[1, -2]] / 6

    @property
    def cubes(self) -> Floats:
        """Its coefficient on each (x - knot)+³."""
        return np.diff(np.diff(self.bends) / np.diff(self.knots), prepend=0, append=0) / 6

    @property
    def roughness(self) -> float:
        """∫f″²."""
        left, right = self.bends[:-1], self.bends[1:]
        return float(np.diff(self.knots) @ (left**2 + left * right + right**2)) / 3


class BandedSmoother(Smoother):
    def __init__(self, knots: Floats, knot_of: Ints, y: Floats) -> None:
        """Point n lies at knots[knot_of[n]]. There are three knots or more."""
        self.knots, self.level = knots, y.sum() / len(y)
        self.y, self.repeats = y - self.level, np.bincount(knot_of)
        means = np.bincount(knot_of, self.y) / self.repeats
        self.scatter = float(np.square(self.y - means[knot_of]).sum())
        # Every λ keeps the best line. Setting it aside leaves no round-off to choose λ by where the points lie on it.
        across = knots - knots[0]
        across -= across @ self.repeats / len(y)
        self.line = across * (across * self.repeats @ means) / (across**2 @ self.repeats)
        self.rest = means - self.line
        self.gaps = knots[1:] - knots[:-1]
        self.unit = float(np.sort(self.gaps)[len(self.gaps) // 2])
        self.steady, self.differences = _bands(self.gaps / self.unit, self.repeats)

    @property
    def counts(self) -> tuple[int, int]:
        return 2, len(self.gaps) - 1

    @property
    def power_range(self) -> tuple[float, float]:
        return self.gaps.min() ** 3 / 48, len(self.y) * self.gaps.sum() ** 3

    def penalised_df(self, lam: float) -> float:
        return float(self._solved(np.array([lam]))[2][0])

    def gcv(self, lams: Floats) -> Floats:
        heights, _, df = self._solved(lams)
        return len(self.y) * (self.scatter + (self.rest - heights) ** 2 @ self.repeats) / (len(self.y) - 2 - df) ** 2

    def curve(self, lam: float) -> NaturalCurve:
        heights, bends, _ = self._solved(np.array([lam]))
        return NaturalCurve(self.knots, self.level + (self.line + heights[0]), bends[0] / math.sqrt(lam * self.unit))

    def _solved(self, lams: Floats) -> tuple[Floats, Floats, Floats]:
        """For each λ: g, a multiple of γ, and the penalised degrees of freedom. All share one block-diagonal system."""
        systems = self.steady + (np.sqrt(lams) / self.unit**1.5)[:, None, None] * self.differences
        targets = np.zeros(systems.shape[:2], complex)
        targets[:, ::2] = self.repeats * self.rest
        factors, _, solution, _ = lapack.zgbsv(
            BANDS, BANDS, systems.reshape(targets.size, -1).T, targets.ravel(), overwrite_ab=1, overwrite_b=1
        )
        # Those degrees of freedom are the rate at which log det grows with R, which R's imaginary nudge measures.
        pivots, solution = factors[DIAGONAL].reshape(targets.shape), solution.real.reshape(targets.shape)
        return solution[:, ::2], solution[:, 1::2], (pivots.imag / pivots.real).sum(axis=1) / NUDGE


def _bands(gaps: Floats, repeats: Ints) -> tuple[np.ndarray, Floats]:
    """[[W, 0], [0, -R]] and [[0, Q], [Qᵀ, 0]], a row for each column of the matrix. γ is zero at both ends."""
    steady, differences = np.zeros((2, len(repeats), 2, 3 * BANDS + 1))
    overlaps = steady[:, 1]
    overlaps[[0, -1], DIAGONAL] = -1
    overlaps[1:-1, DIAGONAL] = -(gaps[:-1] + gaps[1:]) / 3
    overlaps[1:-2, DIAGONAL + 2] = overlaps[2:-1, DIAGONAL - 2] = -gaps[1:-1] / 6
    nudged = steady.astype(complex)
    nudged[1:-1] *= 1 + NUDGE * 1j
    nudged[:, 0, DIAGONAL] = repeats
    left, right = 1 / gaps[:-1], 1 / gaps[1:]
    differences[1:-1, 1, DIAGONAL - 3] = differences[:-2, 0, DIAGONAL + 3] = left
    differences[1:-1, 1, DIAGONAL - 1] = differences[1:-1, 0, DIAGONAL + 1] = -left - right
    differences[1:-1, 1, DIAGONAL + 1] = differences[2:, 0, DIAGONAL - 1] = right
    return nudged.reshape(2 * len(repeats), -1), differences.reshape(2 * len(repeats), -1)
