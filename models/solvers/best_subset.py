"""The best subset of every size, by branch and bound.

A node is a subset in which some columns are fixed and the others are free to leave. With the free ones in
order, dearest to drop first, child i drops the i-th and fixes those before it, so each subset is in the tree
once. Dropping columns never lowers the error, which bounds everything below a node. Nodes with the same
number of free columns are worked on together, as one array.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.errors import Refusal
from models.progress import checkpoint
from models.solvers.stepwise import TIE, Selection, add_in_turn, compress, dual_form, remove_in_turn
from models.solvers.subset_records import PERFECT, Records

MAX_COLUMNS = 40
BUDGET = 400_000  # nodes: a count and not a time, so that every machine gives the same answer
MEMORY = 128 * 2**20  # bytes of waiting nodes
SAME_SPAN = 1e-7
CANCELLATION = 1e-8  # a length that shrinks below this share of itself has too few digits left to prune by


@dataclass(frozen=True, eq=False)
class BestSubsets(Selection):
    proven: tuple[bool, ...]  # by size; False is "best found, not proven"
    never_tried: int  # of the 2^p subsets, those whose error the branch and bound never computed


class Nodes(NamedTuple):
    duals: Floats  # (node, free column, coordinate), as in `dual_form`; the last row is the target's
    free: Ints
    subset: Ints  # one bit a column
    error: Floats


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
        self.spent, self.tried = 0, 1 + count
        # No level ever holds two batches, so this many nodes a batch keeps all levels within `memory`.
        self.batch = min(max(memory // (8 * (count + 3) ** 3), 1), 512)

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
        duals = np.vstack(dual_form(self.records.columns, self.records.target))
        error = self.records.error(tuple(range(self.count)))
        return Nodes(duals[None], np.arange(self.count)[None], np.array([2**self.count - 1]), np.array([error]))

    def _next_batch(self) -> Nodes:
        """The deepest full level, to bound the memory; failing that the shallowest, to fill the others."""
        full = np.flatnonzero(self.waiting >= self.batch)
        level = full[0] if len(full) else np.flatnonzero(self.waiting)[-1]
        parts = [np.concatenate(part) for part in zip(*self.levels[level], strict=True)]
        self.waiting[level] = max(self.waiting[level] - self.batch, 0)
        self.levels[level] = [Nodes(*(part[self.batch :].copy() for part in parts))] if self.waiting[level] else []
        return Nodes(*(part[: self.batch] for part in parts))

    def _bars(self) -> Floats:
        """The error to get under, by size. Unwanted sizes, and the negative indices, cannot be met."""
        bars = np.full(2 * self.count + 1, -np.inf)
        bars[: len(self.wanted)] = np.where(self.wanted, self.records.errors * (1 - TIE) - PERFECT, -np.inf)
        return bars

    def _expand(self, nodes: Nodes) -> None:
        self.spent += len(nodes.free)
        free = nodes.free.shape[1]
        products = nodes.duals @ nodes.duals.transpose(0, 2, 1)
        squares, weights = np.einsum("nii->ni", products)[:, :-1], products[:, -1, :-1]
        costs = weights**2 / squares
        order = np.argsort(-costs, axis=1)
        each = np.arange(len(order))[:, None]
        errors = nodes.error[:, None] + costs[each, order]
        subsets = nodes.subset[:, None] - (1 << nodes.free[each, order])
        sizes = np.bitwise_count(subsets[:, 0]).astype(int)
        self._offer(subsets[:, -1], sizes, errors[:, -1])

        # bars[node, d] is for subsets with d + 1 columns fewer than a child. Child i has free - 1 - i to drop.
        bars = self._bars()[sizes[:, None] - np.arange(1, free)]
        highest = np.maximum.accumulate(bars, axis=1)[:, ::-1]
        place, parent = np.nonzero((errors[:, :-1] < highest).T)
        dropped = order[parent, place]
        self.tried += int((free - 1 - place).sum())

        # A child's own costs follow from one row of its parent's products, before the child is built.
        overlaps = products[parent, dropped, :-1]
        shares = overlaps / squares[parent, dropped][:, None]
        before = squares[parent]
        after = before - shares * overlaps
        after[after < CANCELLATION * before] = np.inf
        next_costs = (weights[parent] - shares * weights[parent, dropped][:, None]) ** 2 / after
        next_costs[np.argsort(order, axis=1)[parent] <= place[:, None]] = np.inf
        next_costs.sort(axis=1)
        # Dropping d columns costs at least as much as the dearest of them does alone.
        alive = (errors[parent, place][:, None] + next_costs[:, :-1] < bars[parent]).any(axis=1)
        place, parent = place[alive], parent[alive]

        rows = np.column_stack([order, np.full(len(order), free)])
        places, starts = np.unique(place, return_index=True)
        for at, parents in zip(places, np.split(parent, starts)[1:], strict=True):
            pivots, kept, column = rows[parents, at], rows[parents, at + 1 :], parents[:, None]
            duals = nodes.duals[column, kept]
            shares = products[column, pivots[:, None], kept] / squares[parents, pivots][:, None]
            duals -= np.einsum("ni,nj->nij", shares, nodes.duals[parents, pivots])
            children = Nodes(duals, nodes.free[column, kept[:, :-1]], subsets[parents, at], errors[parents, at])
            self.levels[free - 1 - at].append(children)
            self.waiting[free - 1 - at] += len(parents)

    def _offer(self, subsets: Ints, sizes: Ints, errors: Floats) -> None:
        hopeful = np.flatnonzero(errors < self._bars()[sizes])
        hopeful = hopeful[np.argsort(errors[hopeful])]
        for index in hopeful[np.unique(sizes[hopeful], return_index=True)[1]]:
            self.records.offer(tuple(column for column in range(self.count) if subsets[index] >> column & 1))
