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

from models.arrays import Flags, Floats, Ints
from models.progress import checkpoint
from models.solvers.stepwise import TIE

RESOLUTION = 1e-11  # a remainder below this share of the sums that it came from is round-off
GROUP = 1_000_000  # points × inputs × vectors in one pass
WIDE = 400  # from this many numbers a row, adding rows in a loop beats `cumsum`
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


class Tails:
    """Σ weight · v over the points beyond each knot, for several weights at once."""

    def __init__(self, passed: Ints, knots: int, *weights: Floats) -> None:
        """`passed` counts the knots below each (point, input), and each weight has that shape too."""
        (count, inputs), kinds = passed.shape, len(weights)
        # Each point belongs to the last knot below it. Rows run from the highest knot down, to suit `cumsum`.
        first = (knots - passed) * (kinds * inputs) + np.arange(inputs)
        rows = np.hstack([first + kind * inputs for kind in range(kinds)])
        layout = np.hstack(weights).ravel(), rows.ravel(), np.arange(count + 1) * (kinds * inputs)
        self._bins = scipy.sparse.csc_array(layout, shape=((knots + 1) * kinds * inputs, count))
        self._shape = knots, kinds, inputs

    def __call__(self, vectors: Floats) -> Floats:
        """For vectors in rows, a view of (weight, vector, input, knot)."""
        binned = (self._bins @ vectors.T).reshape(self._shape[0] + 1, -1)[:-1]
        if binned.shape[1] >= WIDE:
            for done, row in pairwise(binned):
                row += done
        else:
            # Each addition waits for the last, so two side by side, as one complex number, take no longer.
            lanes = binned if binned.shape[1] % 2 else binned.view(complex)
            np.add.accumulate(lanes, out=lanes)
        return binned.reshape(*self._shape, -1)[::-1].transpose(1, 3, 2, 0)


class KnotGrid:
    """The data values that may be knots, as (input, knot). Knot 0 is the minimum, whose hinge is the straight line."""

    def __init__(self, x: Floats) -> None:
        count, inputs = x.shape
        between, self.beyond = spans(count, inputs)
        orders = x.T.argsort()
        ordered = np.take_along_axis(x.T, orders, axis=1)
        choices = [self._knots(column, between) for column in ordered]
        most = max(map(len, choices))
        self.values = ordered[:, -1:].repeat(most, axis=1)  # a knot at the maximum is padding
        passed = np.empty(x.shape, int)
        for column, knots in enumerate(choices):
            self.values[column, : len(knots)] = knots
            passed[orders[column], column] = knots.searchsorted(ordered[column])
        centre, width = ordered[:, count // 2], ordered[:, -1] - ordered[:, 0]
        width = np.where(width > 0, width, 1.0)
        self.knots = (self.values - centre[:, None]) / width[:, None]
        mapped = (x - centre) / width
        self.linear_sums = Tails(passed, most, np.ones(x.shape), mapped)
        self.square_sums = Tails(passed, most, mapped**2)

    def _knots(self, ordered: Floats, between: int) -> Floats:
        inner = ordered[self.beyond : len(ordered) - self.beyond]
        if len(_distinct(inner)) * between > len(inner):  # ties already keep the knots of a discrete input apart
            inner = inner[(len(inner) - 1) % between // 2 :: between]
        return _distinct(np.concatenate([ordered[:1], inner[inner < ordered[-1]]]))

    def hinge_products(self, zeroth: Floats, first: Floats) -> Floats:
        """From the `linear_sums` of some vectors, their products with each hinge."""
        products = np.multiply(self.knots, zeroth, order="C")
        return np.subtract(first, products, out=products)


def _distinct(ordered: Floats) -> Floats:
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


@dataclass(eq=False)
class Parents:
    """Terms of the model, with the running scores of their products with each hinge, as (parent, input, knot)."""

    values: Floats  # (parent, point)
    open: Flags
    floor: Floats
    squares: Floats
    with_line: Floats
    with_target: Floats

    @classmethod
    def start(cls, grid: KnotGrid, values: Floats, allowed: Flags, target: Floats) -> Self:
        knots, active, squared = grid.knots, values > 0, values**2
        sums = np.ascontiguousarray(grid.linear_sums(np.concatenate([squared, active, values * target])))
        (zeroth, first), (above, _), of_target = sums.reshape(2, 3, len(values), *knots.shape).swapaxes(0, 1)
        size = knots**2 * zeroth
        size += grid.square_sums(squared)[0]
        squares = size - 2 * knots * first
        with_line = squares + (knots - knots[:, :1]) * grid.hinge_products(zeroth, first)
        supported = (above >= grid.beyond) & (above < active.sum(axis=1)[:, None, None] - grid.beyond)
        supported[..., 0] = True
        with_target = grid.hinge_products(*of_target)
        return cls(values, supported & allowed[..., None], RESOLUTION * size, squares, with_line, with_target)

    def absorb(self, others: Self) -> None:
        for name, mine in vars(self).items():
            setattr(self, name, np.concatenate([mine, getattr(others, name)]))

    def discount(self, grid: KnotGrid, directions: Floats, target: Floats) -> None:
        """Take out of every candidate what these orthonormal directions (rows) explain."""
        vectors = (directions[:, None] * self.values).reshape(-1, len(target))
        products = grid.hinge_products(*grid.linear_sums(vectors)).reshape(len(directions), *self.squares.shape)
        self.squares -= np.einsum("dpjk,dpjk->pjk", products, products)
        self.with_line -= np.einsum("dpjk,dpj->pjk", products, products[..., 0])
        self.with_target -= (directions @ target).dot(products.reshape(len(directions), -1)).reshape(self.squares.shape)

    def best(self, pair: bool) -> Candidate:
        """The largest fall in the error. A reflected pair spans the same as the straight line and one hinge."""
        line, line_floor, line_target = self.squares[..., :1], self.floor[..., :1], self.with_target[..., :1]
        line = np.where((line > line_floor) & pair, line, np.inf)
        shares = self.with_line / line
        remainders = self.squares - shares * self.with_line
        remainders[remainders <= self.floor + shares**2 * line_floor] = np.inf
        gains = ((self.with_target - shares * line_target) ** 2 / remainders + line_target**2 / line) * self.open
        # Of equals, the first parent wins, and then the lowest knot.
        equals = gains >= gains.max() * (1 - TIE)
        parent = int(equals.argmax()) // equals[0].size
        knot, column = divmod(int(equals[parent].T.argmax()), equals.shape[1])
        return Candidate(float(gains[parent, column, knot]), parent, knot, column)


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
        winner = max(range(len(offers)), key=lambda index: offers[index].gain)
        gain, parent, knot, column = offers[winner]
        self.groups[winner].open[parent, column, knot] = False
        return Candidate(gain, parent + sum(len(group.values) for group in self.groups[:winner]), knot, column)
