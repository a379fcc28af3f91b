"""Polynomials that are orthogonal on the data, which stay accurate where raw powers lose every digit.

Several sets of points, such as the folds of a cross-validation, are handled at once: the first axis counts the sets.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints
from models.progress import checkpoint
from models.solvers.batches import TINY, blocks, in_batches, stacked
from models.solvers.ridge import LEAST_ROOM


@dataclass(frozen=True, eq=False)
class Orthogonal:
    """q_0 ... q_degree with mean square 1, where t q_k = sum_j recurrence[k, j] q_j and q_0 = 1.

    Only as many exist as there are distinct x, up to degree `reach`. The degrees above are multiples of the
    polynomial that is zero at every x, so that they leave the fit at the data exactly alone.
    """

    centre: Floats
    scale: Floats
    recurrence: Floats
    reach: Ints
    roots: Floats  # the distinct t, where the degree exceeds the reach; otherwise NaN
    degree: int

    @classmethod
    def on(cls, sets: Sequence[Floats], degree: int) -> tuple[Self, Floats]:
        """The polynomials, and their values (sets, degree + 1, points), with zeros past the end of a shorter set."""
        centre, scale = np.empty((2, len(sets), 1))
        reach, roots = np.empty(len(sets), int), np.full((len(sets), degree), np.nan)
        for index, x in enumerate(sets):
            centre[index], scale[index], distinct = _layout(x, degree + 1)
            reach[index] = min(degree, len(distinct) - 1)
            if reach[index] < degree:
                roots[index, : len(distinct)] = distinct
        t, top = (stacked(sets) - centre) / scale, reach.max()
        sizes = np.array([[len(x)] for x in sets], float)
        q, recurrence = np.zeros((len(sets), degree + 1, t.shape[1])), np.zeros((len(sets), top, top + 1))
        q[:, 0] = np.arange(t.shape[1]) < sizes
        # An infinite length gives the zeros past a set's reach.
        least = np.where(np.arange(top)[:, None] < reach, TINY, np.inf)[..., None]
        for k in range(top):
            checkpoint(k / top)
            fresh = t * q[:, k]
            # In exact arithmetic only the last two overlap; the pass over all of them removes the rounding.
            for first in (max(k - 1, 0), 0):
                earlier = q[:, first : k + 1]
                overlap = np.matvec(earlier, fresh) / sizes
                fresh -= np.vecmat(overlap, earlier)
                recurrence[:, k, first : k + 1] += overlap
            length = np.sqrt(np.vecdot(fresh, fresh)[:, None] / sizes) + least[k]
            recurrence[:, k, k + 1 : k + 2] = length
            np.multiply(fresh, 1 / length, out=q[:, k + 1])
        return cls(centre, scale, recurrence, reach, roots[:, : top + 1], degree), q

    def __call__(self, x: Floats) -> Floats:
        """The values (sets, degree + 1, points), for a row of points for each set."""
        t = (x - self.centre) / self.scale
        q = np.ones((len(t), self.degree + 1, t.shape[1]))
        for k in range(self.recurrence.shape[1]):
            q[:, k + 1] = self._next(k, t * q[:, k], q)
        for index in np.flatnonzero(self.reach < self.degree):
            above = q[index, self.reach[index] + 1 :]
            above[0] = np.prod(t[index] - self.roots[index, : self.reach[index] + 1, None], axis=0)
            above[1:] = t[index]
            above.cumprod(axis=0, out=above)
        return q

    def in_powers(self, centre: Floats, scale: Floats) -> Floats:
        """Row k of each set's matrix holds q_k's coefficients on the powers of (x - centre)/scale."""
        size = self.degree + 1
        slope, shift = scale[:, None] / self.scale, (centre[:, None] - self.centre) / self.scale
        times_t = np.eye(size, k=1) * slope[..., None] + np.eye(size) * shift[..., None]
        q = np.tile(np.eye(size), (len(times_t), 1, 1))
        for k in range(self.recurrence.shape[1]):
            q[:, k + 1] = self._next(k, np.vecmat(q[:, k], times_t), q)
        if self.reach.min() < self.degree:
            roots = np.zeros((len(q), self.degree))
            roots[:, : self.roots.shape[1]] = np.nan_to_num(self.roots)
            products = q.copy()
            for k in range(self.degree):
                products[:, k + 1] = np.vecmat(products[:, k], times_t) - roots[:, k, None] * products[:, k]
            q = np.where((np.arange(size) > self.reach[:, None])[..., None], products, q)
        return q

    def _next(self, k: int, raised: Floats, q: Floats) -> Floats:
        return (raised - np.vecmat(self.recurrence[:, k, : k + 1], q[:, : k + 1])) / self.recurrence[:, k, k + 1, None]


def _layout(x: Floats, enough: int) -> tuple[float, float, Floats]:
    """A centre and a scale for t; and at least `enough` distinct t if there are so many, else all of them."""
    ordered = np.sort(x)
    # Centring on a middle point keeps the digits of a cluster when one point lies far from it.
    centre = ordered[len(x) // 2]
    scale = max(ordered[-1] - centre, centre - ordered[0]) or 1.0
    for sample in (ordered[:: 1 + len(x) // (8 * enough)], ordered):
        t = (sample - centre) / scale
        apart = np.ones(len(t), bool)
        apart[1:] = t[1:] - t[:-1] > 1e-15
        if np.count_nonzero(apart) >= enough:
            break
    return centre, scale, t[apart]


def projections(q: Floats, y: Floats) -> Floats:
    """The least-squares coefficients of each set's y, which serve for every degree."""
    sizes = q[:, 0].sum(axis=1, keepdims=True)
    level = y.sum(axis=1, keepdims=True) / sizes
    coefficients = np.matvec(q, y - level) / sizes
    coefficients[:, :1] += level
    return coefficients


def leave_one_out(x: Floats, y: Floats, q: Floats, degrees: Ints) -> Floats:
    """A row of leave-one-out residuals for each degree, given the orthogonal polynomials' values `q` at `x`.

    A point with a leverage near 1 is refitted without. NaN where the other points do not decide its prediction.
    """
    within = (np.arange(len(q)) <= degrees[:, None]).astype(float)
    coefficients, shares = within * projections(q[None], y[None]), within / len(y)
    residuals, delicate = np.empty((len(degrees), len(y))), np.empty(len(y), bool)
    with np.errstate(all="ignore"):
        for block in blocks(len(y), len(q)):
            room = 1 - shares @ np.square(q[:, block])
            np.divide(y[block] - coefficients @ q[:, block], room, out=residuals[:, block])
            delicate[block] = room[degrees.argmax()] < LEAST_ROOM
        for rows in in_batches(np.flatnonzero(delicate), lambda _: q.size):
            others = np.arange(len(y) - 1) + (np.arange(len(y) - 1) >= np.array(rows)[:, None])
            refit, values = Orthogonal.on(list(x[others]), min(len(q), len(y)) - 1)
            terms = projections(values, y[others]) * refit(x[rows, None])[..., 0]
            missed = y[rows] - terms.cumsum(axis=1).T[np.minimum(degrees, refit.degree)]
            alone = (x[others] != x[rows, None]).all(axis=1)
            residuals[:, rows] = np.where((degrees[:, None] > refit.reach) & alone, np.nan, missed)
    return residuals
