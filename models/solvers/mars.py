"""Multivariate adaptive regression splines: grow a model of hinges greedily, then prune it by GCV."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from models.arrays import EPSILON, Floats
from models.progress import each, portion
from models.solvers.hinge_candidates import Candidates
from models.solvers.stepwise import REDUNDANT, Members, Selection, add_in_turn, compress, remove_in_turn

WORTHWHILE = 1e-3  # the forward pass ends when a step would add less than this to R²


class Hinge(NamedTuple):
    """max(0, sign · (x[column] - knot))"""

    column: int
    sign: int
    knot: float


Product = tuple[Hinge, ...]


@dataclass(frozen=True, eq=False)
class MarsPath:
    """`terms` leaves out the intercept, and sizes do not count it."""

    terms: tuple[Product, ...]
    grown: tuple[int, ...]  # the size after each forward step, from 0
    pruned: tuple[Members, ...]  # the terms that backward deletion keeps, by size
    gcv: Floats  # of those, by size

    @property
    def best_size(self) -> int:
        return int(self.gcv.argmin())

    @property
    def chosen(self) -> tuple[Product, ...]:
        return tuple(self.terms[index] for index in self.pruned[self.best_size])


def term_values(terms: tuple[Product, ...], x: Floats) -> Floats:
    values = np.ones((len(terms), len(x)))
    for row, term in zip(values, terms, strict=True):
        for column, sign, knot in term:
            row *= np.maximum(sign * (x[:, column] - knot), 0.0)
    return values.T


def gcv(rss: Floats | float, size: Floats | int, count: int, knot_cost: float) -> Floats:
    """Each weight costs one degree of freedom, and each knot (one to two terms) `knot_cost` more."""
    left = np.asarray(count - 1 - size * (1 + knot_cost / 2))
    return np.divide(rss * count, left**2, out=np.full(left.shape, np.inf), where=left > 0)


def mars(x: Floats, y: Floats, max_terms: int = 21, max_degree: int = 1, knot_cost: float = 2.0) -> MarsPath:
    """`max_terms` counts the intercept; `max_degree` is the most hinges in one product."""
    return mars_at_limits(x, y, [max_terms], max_degree, knot_cost)[0]


def mars_at_limits(x: Floats, y: Floats, limits: Sequence[int], max_degree: int, knot_cost: float) -> list[MarsPath]:
    """`mars` for each of some rising `max_terms`. They share a forward pass, up to the last term of each."""

    @cache
    def pruned(terms: tuple[Product, ...], grown: tuple[int, ...]) -> MarsPath:
        deletion = _backward_pass(term_values(terms, x), y)
        rss = np.maximum(deletion.rss, EPSILON * deletion.rss[0])  # among perfect fits, the smallest wins
        return MarsPath(terms, grown, deletion.members, gcv(rss, np.arange(len(rss), dtype=float), len(y), knot_cost))

    with portion(0, 2):
        passes = list(_forward_passes(x, y, [min(limit, len(y)) for limit in limits], max_degree))
    with portion(1, 2):
        return each(passes, lambda found: pruned(*found))


def _backward_pass(values: Floats, y: Floats) -> Selection:
    """Where the terms are independent in any order, as nearly always, no second forward selection is needed."""
    problem = compress(values, y)
    if np.linalg.svdvals(problem.columns).min(initial=1) <= REDUNDANT:
        return remove_in_turn(problem, add_in_turn(problem))
    members = tuple(tuple(range(size)) for size in range(values.shape[1] + 1))
    rss = problem.total * np.cumsum(problem.target[::-1] ** 2)[::-1]
    return remove_in_turn(problem, Selection(members, rss, ()))


class _Span:
    """An orthonormal basis, in rows, of the terms so far."""

    def __init__(self, count: int, capacity: int) -> None:
        self._rows = np.full((capacity, count), count**-0.5)
        self.size = 1

    @property
    def directions(self) -> Floats:
        return self._rows[: self.size]

    def extend(self, values: Floats) -> bool:
        """False if the span already holds this unit vector."""
        directions = self.directions
        for _ in range(2):
            values = values - directions.dot(values).dot(directions)
        length = values.dot(values) ** 0.5
        if length <= REDUNDANT:
            return False
        self._rows[self.size] = values / length
        self.size += 1
        return True


def _unit(values: Floats) -> Floats:
    if not (peak := np.abs(values).max()):
        return values
    values = values / peak
    return values / values.dot(values) ** 0.5


class _Growth:
    """A forward pass under way."""

    def __init__(self, x: Floats, y: Floats, capacity: int, max_degree: int) -> None:
        self.x, self.capacity, self.max_degree = x, capacity, min(max_degree, x.shape[1])
        self.span, self.candidates = _Span(len(x), capacity), Candidates(x, _unit(y - y.mean()))
        self.parents: tuple[Product, ...] = ()
        self.fresh: dict[Product, Floats] = {(): np.ones(len(x))}  # parents that are yet to be scored
        self.terms: tuple[Product, ...] = ()
        self.grown: tuple[int, ...] = (0,)
        self.ended = False

    def score(self) -> None:
        allowed = np.ones((len(self.fresh), self.x.shape[1]), dtype=bool)
        for row, term in zip(allowed, self.fresh, strict=True):
            row[[hinge.column for hinge in term]] = False
        values = np.array([*self.fresh.values()])
        self.candidates.update(self.span.directions, values, allowed, self.span.size / self.capacity)
        self.parents, self.fresh = (*self.parents, *self.fresh), {}

    def grow(self, limit: int, pairs: bool) -> None:
        """By reflected pairs while there is room for one, or else by a single last hinge."""
        while not self.ended and self.span.size + 1 + pairs <= limit:
            self.score()
            gain, parent, knot, column = self.candidates.take_best(pairs)
            if gain < WORTHWHILE:
                self.ended = True
                return
            at = float(self.candidates.grid.values[column, knot])
            pair = tuple((*self.parents[parent], Hinge(column, sign, at)) for sign in (1, -1))
            for term, values in zip(pair, map(_unit, term_values(pair, self.x).T), strict=True):
                if self.span.size < limit and self.span.extend(values):
                    self.terms += (term,)
                    if len(term) < self.max_degree:
                        self.fresh[term] = values
            if len(self.terms) > self.grown[-1]:
                self.grown += (len(self.terms),)

    def branch(self) -> Self:
        self.score()
        shared = (self.x, self.candidates.grid, self.parents, self.terms)
        return copy.deepcopy(self, {id(part): part for part in shared})


def _forward_passes(
    x: Floats, y: Floats, limits: list[int], max_degree: int
) -> Iterator[tuple[tuple[Product, ...], tuple[int, ...]]]:
    if limits[-1] < 2 or not x.size or np.ptp(y) <= 16 * EPSILON * np.abs(y).max():
        yield from [((), (0,))] * len(limits)
        return
    trunk = _Growth(x, y, limits[-1], max_degree)
    for limit in limits:
        trunk.grow(limit, pairs=True)
        last = trunk.branch() if not trunk.ended and trunk.span.size < limit < limits[-1] else trunk
        last.grow(limit, pairs=False)
        yield last.terms, last.grown
