"""Squared loss with a lasso or elastic-net penalty: minimise |y - Zw|² + l1 Σ|w| + l2 Σw² for centred Z and y.

Batched methods propose the weights, the optimality conditions check them, and an active set repairs any that fail.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.arrays import EPSILON, Flags, Floats
from models.progress import each, portion
from models.solvers.active_set import active_set_weights
from models.solvers.batches import Problem, alike, compressed, lengths, stacked
from models.solvers.elastic_net import elastic_net_path
from models.solvers.homotopy import path_weights, pieces


@dataclass(frozen=True, eq=False)
class Knots:
    """Where the lasso's path bends. `events` has (column, entered) for each knot but the last, which is at 0."""

    lams: Floats
    weights: Floats
    events: list[tuple[int, bool]]


def lasso_weights(problems: Sequence[Problem], l1: Floats, l2: Floats) -> Floats:
    """Weights of shape (problems, strengths, columns). A problem with fewer columns is padded with zero weights."""
    small = [compressed(z, y) for z, y in problems]
    weights = np.zeros((len(small), len(l1), max(z.shape[1] for z, _ in small)))

    def solve(group: list[int]) -> None:
        z, y = (stacked(parts) for parts in zip(*(small[index] for index in group), strict=True))
        weights[group, :, : z.shape[2]] = _solve_group(z, y, l1, l2)

    shapes = {index: z.shape for index, (z, _) in enumerate(small) if z.size and len(l1)}
    each(alike(shapes, lambda rows, columns: 600_000 // (rows * columns)), solve)
    return weights


def _solve_group(z: Floats, y: Floats, l1: Floats, l2: Floats) -> Floats:
    count, _, width = z.shape
    weights = np.zeros((count, len(l1), width))
    if count == len(l1) == 1 and (width <= 32 or not l2[0]):
        return active_set_weights(z[0], y[0], l1[0], l2[0], weights[0, 0])[None, None]
    # Whatever overflows in a proposal fails the check below.
    with np.errstate(all="ignore"), portion(0, 2):
        pure = l2 == 0
        if pure.any():
            weights[:, pure] = path_weights(z, y, l1[pure])
        if not pure.all():
            weights[:, ~pure] = elastic_net_path(z, y, l1[~pure], l2[~pure])
    return _repaired(z, y, weights, l1, l2)


def _repaired(z: Floats, y: Floats, weights: Floats, l1: Floats, l2: Floats) -> Floats:
    count, _, width = z.shape
    with np.errstate(all="ignore"):
        failed = ~_optimal(z, y, weights, l1, l2)
    order = np.argsort(-l1)
    for problem in np.flatnonzero(failed.any(axis=1)):
        start = np.zeros(width)
        for index in order:
            if failed[problem, index]:
                share = (1 + problem / count) / 2
                weights[problem, index] = active_set_weights(z[problem], y[problem], l1[index], l2[index], start, share)
            start = weights[problem, index]
    return weights


def _optimal(z: Floats, y: Floats, weights: Floats, l1: Floats, l2: Floats) -> Flags:
    """Whether the optimality conditions hold to rounding, and rounding is small enough for that to mean something."""
    threshold = l1[:, None] / 2
    slope = (y[:, None] - weights @ z.mT) @ z - l2[:, None] * weights
    error = np.where(weights == 0, np.abs(slope) - threshold, np.abs(slope - threshold * np.sign(weights)))
    scale = np.sqrt((z * z).sum(axis=1))
    reach = np.matvec(np.abs(weights), scale) + lengths(y, 1)[:, None]
    rounding = 8 * EPSILON * reach[..., None] * scale[:, None]
    return (error <= 1e-10 * threshold + np.minimum(rounding, 1e-4 * threshold)).all(axis=2)


def lasso_knots(z: Floats, y: Floats, lowest: float = 0.0) -> Knots:
    """The exact path. With `lowest`, knots below it are left out and the path ends there."""
    width = z.shape[1]
    if not z.size:
        return Knots(np.array([lowest]), np.zeros((1, width)), [])
    z, y = compressed(z, y)
    lams, rows, events = [], [], []
    with np.errstate(all="ignore"):
        for piece in pieces(z[None], y[None], lowest):
            if not lowest < piece.end[0] < np.inf:
                break
            row = np.zeros(width + 1)
            row[piece.members[0]] = piece.line[0, 0] + piece.end[0] * piece.line[0, 1]
            row[piece.column[0]] = 0
            lams.append(piece.end[0])
            rows.append(row[:width])
            events.append((int(piece.column[0]), bool(piece.entered[0])))
    l1, weights = np.array([*lams, lowest]), np.array([*rows, np.full(width, np.nan)])
    return Knots(l1, _repaired(z[None], y[None], weights[None], l1, 0 * l1)[0], events)
