"""B-splines: the same curves as truncated powers, from columns that barely overlap and so solve accurately."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from models.arrays import Floats


@dataclass(frozen=True, eq=False)
class BSplines:
    """All but the first of a set that sums to one, so that the constant completes it. The data lie in [-1, 1]."""

    spline: "scipy.interpolate.BSpline"
    edges: Floats
    straight_outside: bool

    @classmethod
    def free(cls, knots: Floats, degree: int) -> Self | None:
        """None when round-off has merged two knots."""
        edges = np.concatenate([[knots.min(initial=-1) - 0.01], knots, [knots.max(initial=1) + 0.01]])
        if (np.diff(edges) <= 0).any():
            return None
        return cls(_spline(edges, np.eye(len(knots) + degree + 1)[:, 1:], degree), edges, False)

    @classmethod
    def natural(cls, knots: Floats) -> Self | None:
        """Cubics with no curvature at the outer knots. None when there are too few distinct knots to bend."""
        if len(knots) < 3 or (np.diff(knots) <= 0).any():
            return None
        every = np.eye(len(knots) + 2)
        left, right = _spline(knots, every, 3)(knots[[0, -1]], nu=2)
        # The outermost B-splines are added to their neighbours in just the amounts that cancel the curvature.
        every[0] -= left / left[0]
        every[-1] -= right / right[-1]
        return cls(_spline(knots, every[:, 2:-1], 3), knots, True)

    def __call__(self, u: Floats) -> Floats:
        if not self.straight_outside:
            return self.spline(u)
        inside = np.clip(u, self.edges[0], self.edges[-1])
        values, outside = self.spline(inside), inside != u
        if outside.any():
            values[outside] += (u - inside)[outside, None] * self.spline(inside[outside], nu=1)
        return values

    def bends(self, u: Floats) -> Floats:
        return self.spline(np.clip(u, self.edges[0], self.edges[-1]) if self.straight_outside else u, nu=2)

    def first_piece(self) -> Floats:
        """Row p holds each function's coefficient on u^p, left of the first knot."""
        start, orders = self.edges[0], range(2 if self.straight_outside else self.spline.k + 1)
        taylor = np.array([self.spline(start, nu=order) / math.factorial(order) for order in orders])
        return np.array([[math.comb(n, p) * (-start) ** max(n - p, 0) for n in orders] for p in orders]) @ taylor

    def jumps(self) -> Floats:
        """Row j holds each function's coefficient on (u - knot_j)+^degree."""
        leading = self.spline(self.edges[:-1], nu=self.spline.k) / math.factorial(self.spline.k)
        inner = leading[1:] - leading[:-1]
        return np.concatenate([leading[:1], inner, -leading[-1:]]) if self.straight_outside else inner


def _spline(edges: Floats, coefficients: Floats, degree: int) -> "scipy.interpolate.BSpline":
    padded = np.concatenate([[edges[0]] * degree, edges, [edges[-1]] * degree])
    return scipy.interpolate.BSpline.construct_fast(padded, np.ascontiguousarray(coefficients), degree)
