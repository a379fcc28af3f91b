"""The elastic net for many problems at once, by Newton's method on its dual.

The dual is a convex, piecewise quadratic function of the residual. Each piece is one pattern of signs, so a Newton step
solves for the weights with that pattern, and may change many signs at a time.
"""

import numpy as np

from models.arrays import Floats
from models.progress import checkpoint
from models.solvers.batches import TINY, definite_solver, diagonals

_MOST_STEPS = 40
_STEPS_ON_A_RUNG = 2


def elastic_net_path(z: Floats, y: Floats, l1: Floats, l2: Floats) -> Floats:
    """Weights of shape (problems, strengths, columns), each strength started from the one above. Needs l2 > 0."""
    count, rows, width = z.shape
    gram = z.mT @ z if width <= rows else None
    weights = np.zeros((count, len(l1), width))
    signs = np.zeros((count, width))
    above = 2 * np.abs(np.vecmat(y, z)).max()
    for done, index in enumerate(np.argsort(-l1)):
        checkpoint(done / len(l1))
        # A long way down is taken in rungs, since Newton's method is quick only from nearby.
        rungs = int(np.clip(np.log10((above + TINY) / (l1[index] + TINY)), 0, 12))
        for factor in 10.0 ** np.arange(rungs, -1, -1):
            steps = _MOST_STEPS if factor == 1 else _STEPS_ON_A_RUNG
            weights[:, index] = _newton(z, y, gram, signs, factor * l1[index] / 2, factor * l2[index], steps)
            signs = np.sign(weights[:, index])
        above = l1[index]
    return weights


def _newton(
    z: Floats, y: Floats, gram: Floats | None, signs: Floats, threshold: float, l2: float, steps: int
) -> Floats:
    weights = np.zeros(signs.shape)
    left = np.arange(len(z))
    residual = y
    for step in range(steps):
        weights[left] = trial = _weights_with_signs(z, y, gram, signs, threshold, l2)
        goal = y - np.matvec(z, trial)
        wrong = np.where(signs == 0, np.abs(np.vecmat(goal, z)) > threshold, trial * signs < 0).any(axis=1)
        if step == steps - 1 or not wrong.any():
            break
        if not wrong.all():
            left, z, y, goal, residual = left[wrong], z[wrong], y[wrong], goal[wrong], residual[wrong]
            gram = None if gram is None else gram[wrong]
        residual = _lowest_on_the_way(z, y, residual, goal - residual, threshold, l2) if step else goal
        correlation = np.vecmat(residual, z)
        signs = np.sign(correlation) * (np.abs(correlation) > threshold)
    return weights


def _weights_with_signs(
    z: Floats, y: Floats, gram: Floats | None, signs: Floats, threshold: float, l2: float
) -> Floats:
    """Solved among the columns or among the rows, whichever are fewer."""
    active = np.abs(signs)
    side = np.vecmat(y, z) * active - threshold * signs
    if gram is not None:
        system = gram * (active[:, None] * active[..., None])
        diagonals(system)[:] += l2
        return definite_solver(system)(side)
    kept = z * active[:, None]
    system = kept @ kept.mT
    diagonals(system)[:] += l2 + 1e-14 * diagonals(system).sum(axis=1, keepdims=True)
    solve = definite_solver(system)
    weights = np.zeros(signs.shape)
    for _ in range(3):  # dividing by l2 loses digits, and each pass wins them back
        rest = side - np.vecmat(np.matvec(kept, weights), kept) - l2 * weights
        weights += (rest - np.vecmat(solve(np.matvec(kept, rest)), kept)) / l2
    return weights


def _lowest_on_the_way(z: Floats, y: Floats, residual: Floats, move: Floats, threshold: float, l2: float) -> Floats:
    """An exact line search: the dual's slope is linear between the steps at which a column meets the threshold."""
    correlation, rate = np.vecmat(residual, z), np.vecmat(move, z)
    beyond = correlation - np.clip(correlation, -threshold, threshold)
    slope = l2 * np.vecdot(residual - y, move) + np.vecdot(beyond, rate)
    ahead, speed = correlation * np.sign(rate), np.abs(rate) + TINY
    kinks = np.clip(np.hstack([(-threshold - ahead) / speed, (threshold - ahead) / speed]), 0, 1)
    every, order = np.arange(len(z))[:, None], kinks.argsort(axis=1)
    squares = rate * rate
    changes = np.hstack([-squares, squares])[every, order]
    first = (l2 * np.vecdot(move, move) + squares.sum(axis=1))[:, None]
    curvature = np.maximum(np.hstack([first, first + changes.cumsum(axis=1)]), TINY)
    spans = np.diff(kinks[every, order], axis=1, prepend=0, append=1)
    rises = curvature * spans
    before = slope[:, None] + rises.cumsum(axis=1) - rises
    return residual + np.clip(-before / curvature, 0, spans).sum(axis=1, keepdims=True) * move
