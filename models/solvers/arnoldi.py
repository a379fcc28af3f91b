"""Polynomials that are orthogonal on the data, which stay accurate where raw powers lose every digit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats


@dataclass(frozen=True, eq=False)
class Orthogonal:
    """q_1 ... q_degree, where t q_k = sum_j recurrence[j, k] q_j and q_0 = 1.

    Only as many exist as there are distinct x. The degrees above are multiples of the polynomial that
    is zero at every x, so that they leave the fit at the data exactly alone.
    """

    centre: float
    scale: float
    recurrence: Floats
    roots: Floats  # the distinct t, when the degree exceeds their number
    degree: int

    @classmethod
    def on(cls, x: Floats, degree: int) -> tuple[Self, Floats]:
        """The polynomials, and their values at `x`."""
        # Centring on a middle point keeps the digits of a cluster when one point lies far from it.
        centre = float(np.partition(x, len(x) // 2)[len(x) // 2])
        scale = float(np.abs(x - centre).max()) or 1.0
        t = (x - centre) / scale
        distinct = _distinct(t, degree + 1)
        reach = min(degree, len(distinct) - 1)
        q, recurrence = np.zeros((degree + 1, len(x))), np.zeros((reach + 1, reach))
        q[0] = 1
        for k in range(reach):
            fresh = t * q[k]
            for _ in range(2):  # one pass of Gram-Schmidt is not enough
                overlap = q[: k + 1] @ fresh / len(x)
                fresh -= overlap @ q[: k + 1]
                recurrence[: k + 1, k] += overlap
            recurrence[k + 1, k] = np.sqrt(fresh @ fresh / len(x))
            q[k + 1] = fresh / recurrence[k + 1, k]
        return cls(centre, scale, recurrence, distinct if reach < degree else np.empty(0), degree), q[1:].T

    def __call__(self, x: Floats) -> Floats:
        t = (x[:, 0] - self.centre) / self.scale
        q = np.ones((self.degree + 1, len(t)))
        reach = self.recurrence.shape[1]
        for k in range(reach):
            q[k + 1] = (t * q[k] - self.recurrence[: k + 1, k] @ q[: k + 1]) / self.recurrence[k + 1, k]
        for k in range(reach, self.degree):
            q[k + 1] = np.prod(t - self.roots[:, None], axis=0) if k == reach else t * q[k]
        return q[1:].T

    def in_powers(self, centre: float, scale: float) -> Floats:
        """Column k holds q_k's coefficients on the powers of (x - centre)/scale."""
        size = self.degree + 1
        times_t = np.eye(size, k=-1) * (scale / self.scale) + np.eye(size) * ((centre - self.centre) / self.scale)
        q = np.eye(size)
        reach = self.recurrence.shape[1]
        for k in range(reach):
            q[k + 1] = (times_t @ q[k] - self.recurrence[: k + 1, k] @ q[: k + 1]) / self.recurrence[k + 1, k]
        vanishing = q[0]
        for root in self.roots:
            vanishing = times_t @ vanishing - root * vanishing
        for k in range(reach, self.degree):
            q[k + 1], vanishing = vanishing, times_t @ vanishing
        return q.T


def _distinct(t: Floats, enough: int) -> Floats:
    """At least `enough` distinct values if there are so many, else all of them."""
    for sample in (t[: 4 * enough], t):
        found = np.unique(sample.round(15))
        if len(found) >= enough:
            break
    return found
