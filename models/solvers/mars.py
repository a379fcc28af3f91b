"""Multivariate adaptive regression splines: grow a model of hinges greedily, then prune it by GCV."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.arrays import EPSILON, Floats
from models.progress import portion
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
    with portion(0, 2):
        terms, grown = _forward_pass(x, y, min(max_terms, len(y)), max_degree)
    with portion(1, 2):
        deletion = _backward_pass(term_values(terms, x), y)
    rss = np.maximum(deletion.rss, EPSILON * deletion.rss[0])  # among perfect fits, the smallest wins
    return MarsPath(terms, grown, deletion.members, gcv(rss, np.arange(len(rss), dtype=float), len(y), knot_cost))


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
        """False if the span is full or already holds this unit vector."""
        directions = self.directions
        for _ in range(2):
            values = values - directions.dot(values).dot(directions)
        length = values.dot(values) ** 0.5
        if length <= REDUNDANT or self.size == len(self._rows):
            return False
        self._rows[self.size] = values / length
        self.size += 1
        return True


def _unit(values: Floats) -> Floats:
    if not (peak := np.abs(values).max()):
        return values
    values = values / peak
    return values / values.dot(values) ** 0.5


def _forward_pass(x: Floats, y: Floats, max_terms: int, max_degree: int) -> tuple[tuple[Product, ...], tuple[int, ...]]:
    if max_terms < 2 or not x.size or np.ptp(y) <= 16 * EPSILON * np.abs(y).max():
        return (), (0,)
    count, inputs = x.shape
    span, candidates = _Span(count, max_terms), Candidates(x, _unit(y - y.mean()))
    parents: list[Product] = []
    fresh: dict[Product, Floats] = {(): np.ones(count)}
    terms: list[Product] = []
    grown = [0]
    while span.size < max_terms:
        allowed = np.ones((len(fresh), inputs), dtype=bool)
        for row, term in zip(allowed, fresh, strict=True):
            row[[hinge.column for hinge in term]] = False
        candidates.update(span.directions, np.array([*fresh.values()]), allowed, span.size / max_terms)
        parents += fresh
        fresh = {}
        gain, parent, knot, column = candidates.take_best(pair=span.size + 2 <= max_terms)
        if gain < WORTHWHILE:
            break
        at = float(candidates.grid.values[column, knot])
        pair = tuple((*parents[parent], Hinge(column, sign, at)) for sign in (1, -1))
        for term, values in zip(pair, map(_unit, term_values(pair, x).T), strict=True):
            if span.extend(values):
                terms.append(term)
                if len(term) < min(max_degree, inputs):
                    fresh[term] = values
        if len(terms) > grown[-1]:
            grown.append(len(terms))
    return tuple(terms), tuple(grown)
