"""The least objective that given feature values allow, and its gradient with respect to those values.

The weights minimise the objective, so the gradient may treat them as fixed. Each absolute value, in the loss or
the penalty, is rounded at its corner and bounded by the parabola that touches it at the previous solution. One
weighted ridge regression then serves every loss and penalty.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.linalg import lapack

from models.arrays import Floats
from models.lazy import cached_property
from models.solvers.batches import triangle_of

CORNER = 1e-3  # how much of a corner is rounded, as a share of y's spread
DAMPING = 1e-10  # a ridge that keeps the weights finite when features coincide
FAINT = 1e-100

Measure = Literal["none", "standardised", "whitened", "curvature"]
# From the gradient in S, to the gradients in the standardised values, their spreads, and the values on the grid.
Pullback = Callable[[Floats], tuple[Floats | float, Floats | float, Floats]]


class Parabolas(NamedTuple):
    """The coefficients of each r² and each v² in the bound."""

    loss: Floats
    penalty: Floats


class Solution(NamedTuple):
    value: float
    slopes: Floats  # exact once the parabolas have settled, which squared error with ridge does at once
    parabolas: Parabolas


@dataclass(frozen=True, eq=False)
class Profile:
    """Σ loss(r) + l1 Σ|v| + l2 Σv², where v = S(w - origin) and `measure` says what S is.

    Values are given on the training rows, followed for "curvature" by those on an even grid.
    """

    y: Floats
    box: tuple[float, float, float]
    l1: float
    l2: float
    origin: Floats
    measure: Measure
    grid_gap: float = 1.0

    @cached_property
    def _target(self) -> Floats:
        return self.y - np.median(self.y)

    @cached_property
    def _unit(self) -> float:
        return float(np.abs(self._target).mean()) or 1.0

    @cached_property
    def _typical(self) -> Parabolas:
        return self._terms(np.array([self._unit]), np.array([self._unit]))[1]

    @property
    def _tilt(self) -> float:
        low, high, _ = self.box
        return (low + high) / 2 if high < np.inf else 0.0

    @property
    def is_quadratic(self) -> bool:
        return self.box[1] == np.inf and not self.l1

    def _terms(self, r: Floats, v: Floats) -> tuple[float, Parabolas]:
        low, high, softness = self.box
        half = (high - low) / 2
        loss, on_r = _rounded(r, half, softness or CORNER * self._unit / half)
        sparse, on_v = _rounded(v, 1.0, CORNER * self._unit) if self.l1 else (0.0, np.zeros(len(v)))
        value = loss + self._tilt * r.sum() + self.l1 * sparse + self.l2 * (v @ v)
        return float(value), Parabolas(on_r, self.l1 * on_v + self.l2)

    def solve(self, values: Floats, parabolas: Parabolas | None = None) -> Solution:
        count, width = len(self.y), values.shape[1]
        on_r, on_v = parabolas or self._typical
        centred = values[:count] - values[:count].mean(axis=0)
        spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / count)
        spread[spread <= FAINT + 1e-14 * np.abs(values[:count]).max(axis=0)] = 1.0
        z = centred / spread
        scaling, pull_back = self._scaling(z, spread, values[count:])
        damping = DAMPING * count * self._typical.loss[0]

        system = np.zeros((count + len(scaling) + width, width + 2))
        data, penalty = system[:count], system[count : count + len(scaling)]
        data[:, 0], data[:, 1:-1], data[:, -1] = 1.0, z, self._target + self._tilt / (2 * on_r)
        data *= np.sqrt(on_r)[:, None]
        penalty[:, 1:-1], penalty[:, -1] = scaling / spread, scaling @ self.origin
        penalty *= np.sqrt(on_v)[:, None]
        np.fill_diagonal(system[count + len(scaling) :, 1:-1], np.sqrt(damping))
        triangle = triangle_of(system)[: width + 1]
        solved = lapack.dtrtrs(triangle[:, :-1], triangle[:, -1])[0]

        on_z, weights = solved[1:], solved[1:] / spread
        r, v = self._target - solved[0] - z @ on_z, scaling @ (weights - self.origin)
        by_z, by_spread, by_grid = pull_back(np.outer(2 * on_v * v, weights - self.origin))
        by_spread = by_spread + 2 * damping * on_z * weights
        slopes = by_z / spread + z * (by_spread / count) - np.outer(2 * on_r * r + self._tilt, weights)
        value, touching = self._terms(r, v)
        return Solution(value + damping * float(on_z @ on_z), np.vstack([slopes, by_grid]), touching)

    def _scaling(self, z: Floats, spread: Floats, grid: Floats) -> tuple[Floats, Pullback]:
        match self.measure:
            case "none":
                return np.eye(len(spread)), lambda by_s: (0.0, 0.0, grid)
            case "standardised":
                return np.diag(spread), lambda by_s: (0.0, by_s.diagonal(), grid)
            case "curvature":
                unit = self.grid_gap**-1.5
                padding = np.zeros((2, len(spread)))
                return unit * np.diff(grid, 2, axis=0), lambda by_s: (
                    0.0,
                    0.0,
                    unit * np.diff(by_s, 2, axis=0, prepend=padding, append=padding),
                )
        powers, axes = np.linalg.eigh(z.T @ z / len(z))
        strengths = np.sqrt(powers.clip(min=0) + DAMPING)
        root = axes * strengths @ axes.T

        def pull_back(by_s: Floats) -> tuple[Floats, Floats, Floats]:
            by_root = axes.T @ (by_s * spread) @ axes
            by_z = z @ (axes @ ((by_root + by_root.T) / np.add.outer(strengths, strengths)) @ axes.T) / len(z)
            return by_z, ((root * by_s).sum(axis=0) - (by_z * z).sum(axis=0) / spread), grid

        return root * spread, pull_back


def _rounded(r: Floats, slope: float, softness: float) -> tuple[float, Floats]:
    """Σ of r²/(2·softness) where that is less steep than `slope`, straight beyond; and the parabolas that touch it."""
    reach = np.maximum(np.abs(r) / slope, softness)
    pull = r / reach
    return float(pull @ (r - softness * pull / 2)), 0.5 / reach
