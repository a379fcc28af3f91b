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
from models.solvers.homotopy import pieces, read_off


@dataclass(frozen=True, eq=False)
class Knots:
    """Where the lasso's path bends, from the largest λ down. A weight that enters or leaves there is exactly 0."""

    lams: Floats
    weights: Floats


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
            weights[:, pure] = read_off(list(pieces(z, y, l1[pure].min())), l1[pure], width)
        if not pure.all():
            weights[:, ~pure] = elastic_net_path(z, y, l1[~pure], l2[~pure])
    return _repaired(z, y, weights, l1, l2)


def _repaired(z: Floats, y: Floats, weights: Floats, l1: Floats, l2: Floats) -> Floats:
    count, _, width = z.shape
    with np.errstate(all="ignore"):
        failed = ~_optimal(z, y, weights, l1, l2)
    for problem in np.flatnonzero(failed.any(axis=1)):
        start = np.zeros(width)
        for index in np.argsort(-l1):
            if failed[problem, index]:
                share = (1 + problem / count) / 2
                weights[problem, index] = active_set_weights(z[problem], y[problem], l1[index], l2[index], start, share)
            start = weights[problem, index]
    return weights


def _optimal(z: Floats, y: Floats, weights: Floats, l1: Floats, l2: Floats) -> Flags:
    """Whether the optimality conditions hold to rounding, and rounding is small enough for that to mean something."""
    threshold = l1[:, None] / 2
    slope = (y[:, None] - weights @ z.mT) @ z - l2[:, None] * weights
    error = np.abs(slope - threshold * np.sign(weights)) - threshold * (weights == 0)
    if (plainly := error <= 1e-10 * threshold).all():
        return plainly[..., 0]
    scale = np.sqrt((z * z).sum(axis=1))
    reach = np.matvec(np.abs(weights), scale) + lengths(y, 1)[:, None]
    rounding = 8 * EPSILON * reach[..., None] * scale[:, None]
    return (error <= 1e-10 * threshold + np.minimum(rounding, 1e-4 * threshold)).all(axis=2)


def lasso_with_knots(problems: Sequence[Problem], l1: Floats) -> tuple[Floats, Knots]:
    """What `lasso_weights` gives with no l2, and from the same pass the first problem's knots above the least l1."""
    z, y = (stacked(parts) for parts in zip(*(compressed(z, y) for z, y in problems), strict=True))
    (count, _, width), own = z.shape, problems[0][0].shape[1]
    if not z.size:
        return np.zeros((count, len(l1), width)), Knots(np.empty(0), np.empty((0, own)))
    with np.errstate(all="ignore"), portion(0, 2):
        found = list(pieces(z, y, lowest := l1.min()))
        lams = np.array([piece.end[0] for piece in found if lowest < piece.end[0] < np.inf])
        weights = read_off(found, np.append(l1, lams), width)
    at_knots = _repaired(z[:1], y[:1], weights[:1, len(l1) :], lams, 0 * lams)[0, :, :own]
    return _repaired(z, y, weights[:, : len(l1)], l1, 0 * l1), Knots(lams, at_knots)
