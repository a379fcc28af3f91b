"""The best subset of every size, by branch and bound.

A node is a subset in which some columns are fixed and the others are free to leave. With the free ones in
order, dearest to drop first, child i drops the i-th and fixes those before it, so each subset is in the tree
once. Dropping columns never lowers the error, which bounds everything below a node. Nodes with the same
number of free columns are factorised together, as one array.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.errors import Refusal
from models.progress import checkpoint
from models.solvers.batches import triangle_of
from models.solvers.stepwise import TIE, Selection, add_in_turn, compress, dual_form, remove_in_turn
from models.solvers.subset_records import PERFECT, Records

MAX_COLUMNS = 40
BUDGET = 100_000  # nodes: a count and not a time, so that every machine gives the same answer
MEMORY = 128 * 2**20  # bytes of waiting nodes
SAME_SPAN = 1e-7
CANCELLATION = 1e-8  # a length that shrinks below this share of itself has too few digits left to prune by


@dataclass(frozen=True, eq=False)
class BestSubsets(Selection):
    proven: tuple[bool, ...]  # by size; False is "best found, not proven"
    never_tried: int  # of the 2^p subsets, those whose error the branch and bound never computed


class Nodes(NamedTuple):
    columns: Floats  # (node, row, free column and then the target), with the fixed columns projected out
    free: Ints
    subset: Ints  # one bit a column


def best_subsets(x: Floats, y: Floats, budget: int = BUDGET, memory: int = MEMORY) -> BestSubsets:
    """If the budget does not settle all sizes, its last quarter goes on the small sizes, one at a time."""
    count = x.shape[1]
    if count > MAX_COLUMNS:
        raise Refusal(f"Best subset takes up to {MAX_COLUMNS} terms, and there are {count}. Use forward selection.")
    problem = compress(x, y)
    greedy = add_in_turn(problem)
    records = Records(problem, greedy.members)
    for members in remove_in_turn(problem, greedy).members:
        records.offer(members)
    records.polish(0.0)

    tree = Tree(records, budget, memory)
    sizes = np.arange(greedy.rank + 1)
    # Any subset that spans all the columns is as good as another, but nearly redundant ones leave a choice.
    spanning = records.errors <= records.error(tuple(range(count))) * (1 + SAME_SPAN)
    proven = (sizes == 0) | (spanning & (sizes == greedy.rank))
    if tree.search(~proven, budget * 3 // 4):
        proven[:] = True
    else:
        for size in sizes[~proven]:
            if not tree.search(sizes == size, budget):
                break
            proven[size] = True
        records.polish(1.0)
    proven |= records.errors <= PERFECT
    never_tried = max(2**count - tree.tried, 0)
    rss = problem.total * np.array([records.error(members, damped=False) for members in records.members])
    return BestSubsets(tuple(records.members), rss, greedy.redundant, tuple(proven.tolist()), never_tried)


class Tree:
    def __init__(self, records: Records, budget: int, memory: int) -> None:
        self.records, self.budget = records, budget
        self.count = count = records.columns.shape[1]
        self.spent, self.tried = 0, 2 + 2 * count
        # No level ever holds two batches, so this many nodes a batch keeps all levels within `memory`.
        self.batch = min(max(memory // (8 * (count + 3) ** 3), 1), 256)

    def search(self, wanted: Flags, until: int) -> bool:
        """Improve the records of the wanted sizes. True if they are proven before `until` nodes are spent."""
        if not wanted.any():
            return True
        self.wanted = wanted
        self.levels: list[list[Nodes]] = [[] for _ in range(self.count)] + [[self._root()]]
        self.waiting = np.array([0] * self.count + [1])
        while self.waiting.any():
            if self.spent >= until:
                return False
            checkpoint(self.spent / self.budget, "Searching subsets")
            self._expand(self._next_batch())
        return True

    def _root(self) -> Nodes:
        duals, coordinates = dual_form(self.records.columns, self.records.target)
        order = np.argsort(-((duals @ coordinates) ** 2) / np.vecdot(duals, duals))
        columns = np.column_stack([self.records.columns[:, order], self.records.target])
        return Nodes(columns[None], order[None], np.array([2**self.count - 1]))

    def _next_batch(self) -> Nodes:
        """The deepest full level, to bound the memory; failing that the shallowest, to fill the others."""
        full = np.flatnonzero(self.waiting >= self.batch)
        level = full[0] if len(full) else np.flatnonzero(self.waiting)[-1]
        parts = [np.concatenate(part) for part in zip(*self.levels[level], strict=True)]
        self.waiting[level] = max(self.waiting[level] - self.batch, 0)
        self.levels[level] = [Nodes(*(part[self.batch :].copy() for part in parts))] if self.waiting[level] else []
        return Nodes(*(part[: self.batch] for part in parts))

    def _bars(self) -> Floats:
        """The error to get under, by size. That of an unwanted size cannot be met."""
        bars = np.full(self.count + 1, -np.inf)
        bars[: len(self.wanted)] = np.where(self.wanted, self.records.errors * (1 - TIE) - PERFECT, -np.inf)
        return bars

    def _expand(self, nodes: Nodes) -> None:
        count, free = nodes.free.shape
        self.spent += count
        self.tried += count * max(free * (free - 1) // 2 - 3, 0)
        triangles = triangle_of(nodes.columns)
        size = np.bitwise_count(nodes.subset).astype(int)
        bits = 1 << nodes.free
        self._offer_smallest(triangles, nodes.subset, bits)

        duals = _inverses(triangles[:, :-1, :-1])
        weights, squares = np.matvec(duals, triangles[:, :-1, -1]), np.vecdot(duals, duals)
        errors = triangles[:, -1, -1:] ** 2 + weights**2 / squares
        subsets = nodes.subset[:, None] - bits
        self._offer(subsets.ravel(), errors.ravel())

        # bars[node, d] is for d + 1 columns fewer than a child. Child i has free - 3 - i sizes left to settle.
        bars = self._bars()[size[:, None] - np.arange(2, free - 1)]
        place, parent = np.nonzero((errors[:, :-3] < np.maximum.accumulate(bars, axis=1)[:, ::-1]).T)
        self.tried += int((free - 1 - place).sum())

        # What each column costs a child to drop follows from its parent, before the child is built.
        products = duals @ duals.mT
        overlaps, before = products[parent, place], squares[parent]
        shares = overlaps / squares[parent, place][:, None]
        after = before - shares * overlaps
        pulls = (weights[parent] - shares * weights[parent, place][:, None]) ** 2
        costs = pulls / np.where(after > CANCELLATION * before, after, before)
        fixed = np.arange(free) <= place[:, None]
        costs[fixed] = pulls[fixed] = np.inf
        # Dropping several columns costs at least what the dearest does alone, and at least their sum over the
        # largest eigenvalue of the weights' correlations.
        together = np.sort(pulls / before, axis=1).cumsum(axis=1) / _top_eigenvalues(products, squares)[parent, None]
        bounds = errors[parent, place][:, None] + np.maximum(np.sort(costs, axis=1), together)[:, :-3]
        alive = ((bounds < bars[parent]) & (np.arange(3, free) + place[:, None] < free)).any(axis=1)
        place, parent, order = place[alive], parent[alive], np.argsort(-costs[alive], axis=1)

        order = np.column_stack([order, np.full(len(order), free)])
        for at in np.unique(place):
            parents, kept = parent[place == at], order[place == at, at + 1 :]
            columns = triangles[parents[:, None], at:, kept].mT
            children = Nodes(columns, nodes.free[parents[:, None], kept[:, :-1]], subsets[parents, at])
            self.levels[free - 1 - at].append(children)
            self.waiting[free - 1 - at] += len(parents)

    def _offer_smallest(self, triangles: Floats, subset: Ints, bits: Ints) -> None:
        """The first i free columns and any one more, for every i. Bounds are weakest there, and the answer is cheap."""
        free = bits.shape[1]
        from_row = np.triu(np.ones((free, free + 1)))
        squares, overlaps = from_row @ triangles**2, from_row @ (triangles * triangles[..., -1:])
        taken = np.tri(free, k=-1)  # the columns already in get a gain of -1
        gains = overlaps[..., :-1] ** 2 / (squares[..., :-1] + taken) - taken
        firsts = subset[:, None] - np.cumsum(bits[:, ::-1], axis=1)[:, ::-1]
        subsets = firsts + np.take_along_axis(bits, gains.argmax(axis=2), axis=1)
        self._offer(subsets.ravel(), (squares[..., -1] - gains.max(axis=2)).ravel())

    def _offer(self, subsets: Ints, errors: Floats) -> None:
        sizes = np.bitwise_count(subsets)
        hopeful = np.flatnonzero(errors < self._bars()[sizes])
        hopeful = hopeful[np.argsort(errors[hopeful])]
        for index in hopeful[np.unique(sizes[hopeful], return_index=True)[1]]:
            self.records.offer(tuple(column for column in range(self.count) if subsets[index] >> column & 1))


def _inverses(triangles: Floats) -> Floats:
    """Back substitution on a whole stack at once, which is several times quicker than `inv`."""
    inverses = np.zeros(triangles.shape)
    for row in reversed(range(triangles.shape[1])):
        inverses[:, row, row] = 1 / triangles[:, row, row]
        rest = triangles[:, row, None, row + 1 :] @ inverses[:, row + 1 :, row + 1 :]
        inverses[:, row, row + 1 :] = rest[:, 0] * -inverses[:, row, row, None]
    return inverses


def _top_eigenvalues(products: Floats, squares: Floats) -> Floats:
    """A close upper bound, (Σλ⁸)^⅛, for each matrix scaled to a unit diagonal."""
    powers = products * np.einsum("ni,nj->nij", squares**-0.5, squares**-0.5)
    for _ in range(2):
        powers = powers @ powers
    return np.einsum("nij,nij->n", powers, powers) ** (1 / 8)
