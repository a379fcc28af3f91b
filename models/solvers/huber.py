"""Huber loss with no lasso, by Newton's method: the quick way to one such fit. It gives up where it is not quick."""

import numpy as np
from scipy.linalg import lapack

from models.arrays import Floats
from models.progress import checkpoint
from models.solvers.batches import TINY

_MOST_STEPS = 30


def huber_weights(z: Floats, y: Floats, delta: float, ridge: Floats, start: Floats | None = None) -> Floats | None:
    """The only minimiser of Σ huber(y - Zw) + Σ ridge·w², or None.

    The objective is quadratic while each row stays within δ, or beyond it on one side, so a full step that moves no
    row across lands on the optimum.
    """
    width = z.shape[1]

    def step(rows: Floats, slope: Floats) -> Floats | None:
        system = rows.T @ rows
        system.flat[:: width + 1] += ridge
        scale = np.sqrt(system.diagonal()) + TINY
        factor, move, failed = lapack.dposv(system / scale / scale[:, None], slope / scale)
        return None if failed or not lapack.dpocon(factor, width)[0] > 1e-7 else move / scale

    weights = step(z, y @ z) if start is None else start
    if weights is None:
        return None
    residual = y - z @ weights
    settled = False
    for done in range(_MOST_STEPS):
        checkpoint(done / (done + 3))
        pull = np.clip(residual, -delta, delta)
        beyond = np.sign(residual - pull)
        move = step(z.T.compress(beyond == 0, axis=1).T, pull @ z - ridge * weights)
        if move is None:
            return None
        if settled:  # one more step at the optimum removes the rounding of the normal equations
            return weights + move
        change = z @ move
        moved = residual - change
        settled = np.array_equal(np.sign(moved - np.clip(moved, -delta, delta)), beyond)
        length = 1.0
        if not settled:
            # The slope along the way is monotone, so where its chord crosses zero is close to the lowest point.
            before = pull @ change - (ridge * weights) @ move
            after = np.clip(moved, -delta, delta) @ change - (ridge * (weights + move)) @ move
            length = float(before / (before - after)) if after < 0 < before else 1.0
        weights, residual = weights + length * move, residual - length * change
    return None
