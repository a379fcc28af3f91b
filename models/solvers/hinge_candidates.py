"""Scores every reflected pair of hinges that could multiply a MARS term.

A hinge's product with any vector is a sum over the points beyond its knot, so one cumulative sum serves all
knots. Each term keeps what the model has already explained of its candidates, and only catches up on the
directions added since it last looked.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import scipy

from models.arrays import Flags, Floats
from models.progress import checkpoint
from models.solvers.stepwise import TIE

RESOLUTION = 1e-11  # a remainder below this share of the sums that it came from is round-off
GROUP = 1_000_000  # points × inputs × vectors in one pass
WIDE = 200  # from this many numbers a row, adding rows in a loop beats `cumsum`
FALSE_ALARM = 0.05  # Friedman's α: the accepted chance that a run of noise attracts a knot


class Candidate(NamedTuple):
    gain: float
    parent: int
    knot: int
    column: int


def spans(count: int, inputs: int) -> tuple[int, int]:
    """Points between knots, and beyond the outer ones: Friedman's rules, relaxed so that small samples can bend."""
    between = -np.log2(-np.log1p(-FALSE_ALARM) / (inputs * count)) / 2.5
    beyond = 3 - np.log2(FALSE_ALARM / inputs)
    return max(int(min(between, count / 15)), 1), max(int(min(beyond, count / 5)), 1)


class KnotGrid:
    """The data values that may be knots, as (knot, input). Knot 0 is the minimum, whose hinge is the straight line."""

    def __init__(self, x: Floats) -> None:
        count, inputs = x.shape
        between, self.beyond = spans(count, inputs)
        ordered = np.sort(x, axis=0)
        choices = [self._knots(column, between) for column in ordered.T]
        self.values = np.tile(ordered[-1], (max(map(len, choices)), 1))  # a knot at the maximum is padding
        for column, knots in enumerate(choices):
            self.values[: len(knots), column] = knots
        centre, width = ordered[count // 2], np.ptp(x, axis=0)
        width = np.where(width > 0, width, 1.0)
        self.knots = (self.values - centre) / width
        mapped = (x - centre) / width

        # Each point belongs to the last knot below it. Rows run from the highest knot down, to suit `cumsum`.
        passed = np.column_stack([np.searchsorted(knots, x[:, j]) for j, knots in enumerate(choices)])
        rows = ((len(self.values) - passed) * inputs + np.arange(inputs)).ravel()
        layout, shape = (rows, np.arange(count + 1) * inputs), (self.values.size + inputs, count)
        self._bins = [scipy.sparse.csc_array(((mapped**power).ravel(), *layout), shape=shape) for power in range(3)]

    def _knots(self, ordered: Floats, between: int) -> Floats:
        inner = ordered[self.beyond : len(ordered) - self.beyond]
        if len(np.unique(inner)) * between > len(inner):  # ties already keep the knots of a discrete input apart
            inner = inner[(len(inner) - 1) % between // 2 :: between]
        return np.unique(np.append(inner[inner < ordered[-1]], ordered[0]))

    def sums(self, power: int, vectors: Floats) -> Floats:
        """Σ xᵖ v over the points beyond each knot, as (vector, knot, input), for vectors in columns."""
        binned = (self._bins[power] @ vectors).reshape(-1, self.knots.shape[1], vectors.shape[1])[:-1]
        if binned[0].size < WIDE:
            np.cumsum(binned, axis=0, out=binned)
        else:
            for done, row in pairwise(binned):
                row += done
        return np.ascontiguousarray(binned[::-1].transpose(2, 0, 1))

    def hinge_products(self, vectors: Floats) -> Floats:
        return self.sums(1, vectors) - self.knots * self.sums(0, vectors)


@dataclass(eq=False)
class Parents:
    """Terms of the model, with the running scores of their products with each hinge, as (parent, knot, input)."""

    values: Floats  # (parent, point)
    open: Flags
    floor: Floats
    squares: Floats
    with_line: Floats
    with_target: Floats

    @classmethod
    def start(cls, grid: KnotGrid, values: Floats, allowed: Flags, target: Floats) -> Self:
        knots, active = grid.knots, values > 0
        zeroth, first, second = (grid.sums(power, values.T**2) for power in range(3))
        size = second + knots**2 * zeroth
        squares = size - 2 * knots * first
        with_line = squares + (knots - knots[0]) * (first - knots * zeroth)
        above = grid.sums(0, active.T.astype(float))
        supported = (above >= grid.beyond) & (active.sum(axis=1)[:, None, None] - above > grid.beyond)
        supported[:, 0] = True
        with_target = grid.hinge_products((values * target).T)
        return cls(values, supported & allowed[:, None], RESOLUTION * size, squares, with_line, with_target)

    def absorb(self, others: Self) -> None:
        for name, mine in vars(self).items():
            setattr(self, name, np.concatenate([mine, getattr(others, name)]))

    def discount(self, grid: KnotGrid, directions: Floats, target: Floats) -> None:
        """Take out of every candidate what these orthonormal directions (rows) explain."""
        vectors = (directions[:, None] * self.values).reshape(-1, len(target)).T
        products = grid.hinge_products(vectors).reshape(len(directions), *self.squares.shape)
        self.squares -= np.einsum("dpkj,dpkj->pkj", products, products)
        self.with_line -= np.einsum("dpkj,dpj->pkj", products, products[:, :, 0])
        self.with_target -= np.tensordot(directions @ target, products, 1)

    def best(self, pair: bool) -> Candidate:
        """The largest fall in the error. A reflected pair spans the same as the straight line and one hinge."""
        line = np.where((self.squares[:, :1] > self.floor[:, :1]) & pair, self.squares[:, :1], np.inf)
        line_target = self.with_target[:, :1]
        shares = self.with_line / line
        remainders = self.squares - shares * self.with_line
        remainders[remainders <= self.floor + shares**2 * self.floor[:, :1]] = np.inf
        gains = ((self.with_target - shares * line_target) ** 2 / remainders + line_target**2 / line) * self.open
        first = np.argmax(gains >= gains.max() * (1 - TIE))
        return Candidate(float(gains.flat[first]), *map(int, np.unravel_index(first, gains.shape)))


class Candidates:
    """All parents, in groups that are large enough to amortise a call and small enough to stay in the cache."""

    def __init__(self, x: Floats, target: Floats) -> None:
        self.grid, self.target = KnotGrid(x), target
        self.groups: list[Parents] = []
        self.seen = 0
        self.vectors_at_once = max(GROUP // x.size, 2)

    def update(self, directions: Floats, values: Floats, allowed: Flags, share: float) -> None:
        """Catch up with the model's orthonormal `directions`, and open new parents with these `values`."""
        for group in self.groups:
            self._discount(group, directions[self.seen :], share)
        self.seen = len(directions)
        if len(values):
            opened = Parents.start(self.grid, values, allowed, self.target)
            self._discount(opened, directions, share)
            if self.groups and 2 * (len(self.groups[-1].values) + len(values)) <= self.vectors_at_once:
                self.groups[-1].absorb(opened)
            else:
                self.groups.append(opened)

    def _discount(self, group: Parents, directions: Floats, share: float) -> None:
        step = max(self.vectors_at_once // len(group.values), 1)
        for start in range(0, len(directions), step):
            checkpoint(share, "Adding hinges")
            group.discount(self.grid, directions[start : start + step], self.target)

    def take_best(self, pair: bool) -> Candidate:
        """Parents are numbered in the order in which they were opened. No candidate is offered twice."""
        offers = [group.best(pair) for group in self.groups]
        winner = int(np.argmax([offer.gain for offer in offers]))
        gain, parent, knot, column = offers[winner]
        self.groups[winner].open[parent, knot, column] = False
        return Candidate(gain, parent + sum(len(group.values) for group in self.groups[:winner]), knot, column)
