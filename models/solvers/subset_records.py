"""The best subset known at each size, and a local search that improves it."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular

from models.progress import checkpoint
from models.solvers.batches import triangle_of
from models.solvers.stepwise import REDUNDANT, TIE, Compressed, Members

DAMPING = REDUNDANT / 100  # a ridge too small to move an error, which gives collinear columns an inverse
PERFECT = 1e-15  # a share of the total error that no subset need improve on


class Records:
    """Errors are shares of the constant model's. Each record is confirmed by a factorisation of its own."""

    def __init__(self, problem: Compressed, seeds: Sequence[Members]) -> None:
        count = problem.columns.shape[1]
        self.columns = np.vstack([problem.columns, DAMPING * np.eye(count)])
        self.target = np.concatenate([problem.target, np.zeros(count)])
        self.members = list(seeds)
        self.errors = np.array([self.error(members) for members in seeds])

    def error(self, members: Members, damped: bool = True) -> float:
        both = np.column_stack([self.columns[:, list(members)], self.target])
        return float(triangle_of(both if damped else both[: len(both) - self.columns.shape[1]])[-1, -1] ** 2)

    def offer(self, members: Members) -> bool:
        """Keep this subset if it beats the record for its size."""
        size, error = len(members), self.error(members)
        if better := bool(error < self.errors[size] * (1 - TIE) - PERFECT):
            self.members[size], self.errors[size] = members, error
        return better

    def polish(self, share: float) -> None:
        """Exchange one column at a time while that helps. Good records prune more."""
        for size in range(1, len(self.members) - 1):
            checkpoint(share, "Exchanging terms")
            while self.offer(self._best_exchange(self.members[size])):
                pass

    def _best_exchange(self, members: Members) -> Members:
        outside = [column for column in range(self.columns.shape[1]) if column not in members]
        size = len(members)
        triangle = triangle_of(np.column_stack([self.columns[:, [*members, *outside]], self.target]))
        duals = solve_triangular(triangle[:size, :size], np.eye(size), check_finite=False)
        freed = duals / np.linalg.norm(duals, axis=1, keepdims=True) @ triangle[:size, size:]
        rest, residual = triangle[size:, size:-1], triangle[size:, -1]
        overlaps = residual @ rest + freed[:, :-1] * freed[:, -1:]
        changes = freed[:, -1:] ** 2 - overlaps**2 / ((rest**2).sum(axis=0) + freed[:, :-1] ** 2)
        leaving, entering = np.unravel_index(changes.argmin(), changes.shape)
        return tuple(sorted({*members, outside[entering]} - {members[leaving]}))
