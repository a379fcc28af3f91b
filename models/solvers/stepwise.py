"""Forward and backward stepwise selection by least squares. The intercept is always in."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from models.arrays import EPSILON, Floats
from models.progress import checkpoint
from models.solvers.batches import triangle_of

REDUNDANT = 1e-7  # a column with less than this share of its length outside the chosen ones adds nothing
TIE = 1e-10  # scores this close count as equal, so that round-off does not choose between twins

Members = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Selection:
    """The columns chosen, and their residual sum of squares, at each size from 0 to the rank."""

    members: tuple[Members, ...]
    rss: Floats
    redundant: Members  # left out of even the largest subset, which already spans them

    @property
    def rank(self) -> int:
        return len(self.members) - 1


@dataclass(frozen=True, eq=False)
class Compressed:
    """The same least-squares problem with no intercept, unit lengths, and no more rows than it needs."""

    columns: Floats
    target: Floats
    total: float  # the target's sum of squares about its mean, which turns shares back into RSS


def compress(x: Floats, y: Floats) -> Compressed:
    both = np.column_stack([x, y]).astype(float)
    if not len(both):
        both = np.zeros((1, both.shape[1]))
    peaks = np.abs(both).max(axis=0)
    both /= np.where(peaks > 0, peaks, 1.0)
    both -= both.mean(axis=0)
    lengths = np.linalg.norm(both, axis=0)
    lengths[lengths <= 16 * EPSILON * np.sqrt(len(both))] = 0.0  # constant but for round-off
    both /= np.where(lengths > 0, lengths, np.inf)
    triangle = both[:0]
    block = max(4 * both.shape[1], 2_000_000 // both.shape[1] ** 2)
    for start in range(0, len(both), block):
        checkpoint(0.0, "Preparing the terms")
        triangle = triangle_of(np.vstack([triangle, both[start : start + block]]))
    return Compressed(triangle[:, :-1], triangle[:, -1], float(lengths[-1] * peaks[-1]) ** 2)


def forward(x: Floats, y: Floats) -> Selection:
    """From the constant, add the column that lowers the error most, until the rest are redundant."""
    return add_in_turn(compress(x, y))


def backward(x: Floats, y: Floats) -> Selection:
    """From all columns, remove the one that raises the error least.

    Where some are redundant, "all" is the independent set at which forward selection ends.
    """
    problem = compress(x, y)
    return remove_in_turn(problem, add_in_turn(problem))


def add_in_turn(problem: Compressed) -> Selection:
    remainders, residual = problem.columns.copy(), problem.target.copy()
    count = remainders.shape[1]
    chosen: list[int] = []
    shares = [residual @ residual]
    while True:
        checkpoint(len(chosen) / max(count, 1), "Adding terms")
        squares = np.einsum("ij,ij->j", remainders, remainders)
        usable = (squares > REDUNDANT**2).nonzero()[0]
        if not len(usable):
            break
        gains = (residual @ remainders)[usable] ** 2 / squares[usable]
        pick = int(usable[np.argmax(gains >= gains.max() - TIE * shares[-1] - EPSILON**1.5)])
        direction = remainders[:, pick] / np.sqrt(squares[pick])
        remainders -= direction[:, None] * (direction @ remainders)
        residual -= direction * (direction @ residual)
        chosen.append(pick)
        shares.append(residual @ residual)
    members = tuple(tuple(sorted(chosen[:size])) for size in range(len(chosen) + 1))
    return Selection(members, problem.total * np.array(shares), tuple(sorted(set(range(count)) - set(chosen))))


def remove_in_turn(problem: Compressed, start: Selection) -> Selection:
    kept = list(start.members[-1])
    duals, coordinates = dual_form(problem.columns[:, kept], problem.target)
    members, rss = [tuple(kept)], [start.rss[-1]]
    while kept:
        checkpoint(1 - len(kept) / start.rank, "Removing terms")
        squares = np.einsum("ij,ij->i", duals, duals)
        costs = (duals @ coordinates) ** 2 / squares
        pick = int((costs <= costs.min() * (1 + TIE) + EPSILON**1.5).nonzero()[0][-1])
        direction = duals[pick] / np.sqrt(squares[pick])
        duals = np.concatenate([duals[:pick], duals[pick + 1 :]])
        duals -= (duals @ direction)[:, None] * direction
        coordinates = coordinates - direction * (direction @ coordinates)
        del kept[pick]
        members.append(tuple(kept))
        rss.append(rss[-1] + problem.total * costs[pick])
    return Selection(tuple(members[::-1]), np.array(rss[::-1]), start.redundant)


def dual_form(columns: Floats, target: Floats) -> tuple[Floats, Floats]:
    """The rows of R⁻¹, and Qᵀy.

    Row j points where only column j reaches. Removing that column projects the row out of the others and
    of Qᵀy, and raises the error by the square of what Qᵀy loses. Nothing squares the condition number.
    """
    orthogonal, triangle = np.linalg.qr(columns)
    return solve_triangular(triangle, np.eye(len(triangle))), target @ orthogonal
