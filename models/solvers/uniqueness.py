"""Whether a minimiser of a robust objective is the only one."""

import numpy as np
import scipy

from models.arrays import EPSILON, Floats
from models.solvers.batches import lengths, triangular_factor

Box = tuple[float, float, float]

_MARGIN = 1e-8


def is_unique(z: Floats, y: Floats, weights: Floats, box: Box, free: int, l1: float, l2: float) -> bool:
    """True unless the objective is flat in some direction from `weights`, which must be a minimiser.

    A flat direction moves nothing on which the objective curves, and gains along the straight parts exactly what it
    pays at the kinks.
    """
    low, high, softness = box
    width = z.shape[1]
    if not z.size:
        return not width or (not free and l1 + l2 > 0)
    residual = y - z @ weights
    close = 1e-10 * np.median(np.abs(y - np.median(y))) + 64 * EPSILON * (np.abs(y) + np.abs(z) @ np.abs(weights))
    if l2:  # a ridge pins the penalised weights
        z, width = z[:, :free], free
    if not width:
        return True
    scale = lengths(z, 0)
    z = z / scale
    above, below = residual > softness * high + close, residual < softness * low - close
    inside = (residual < softness * high - close) & (residual > softness * low + close)
    edge = ~(above | below | inside)
    a = np.clip(residual / softness, low, high) if softness else high * above + low * below
    pull = a @ z
    if softness:  # a row on the edge of the quadratic zone may move outwards only, which any price enforces
        kinks = z[edge] * np.sign(residual[edge])[:, None]
        lows: Floats = np.full(len(kinks), low)
        highs: Floats = np.zeros(len(kinks))
    else:
        kinks, repeats = np.unique(z[edge], axis=0, return_counts=True)
        lows, highs = low * repeats, high * repeats
    if l1 and not l2:
        pull[free:] -= l1 * np.sign(weights[free:]) / scale[free:]
        zero = free + np.flatnonzero(weights[free:] == 0)
        kinks = np.vstack([kinks, np.eye(width)[zero]])
        lows, highs = np.append(lows, -l1 / scale[zero]), np.append(highs, l1 / scale[zero])
    open_directions = _null_space(z[inside])
    if not open_directions.shape[1]:
        return True
    return _held_by_kinks(kinks @ open_directions, lows, highs, pull @ open_directions)


def _null_space(rows: Floats) -> Floats:
    if not len(rows):
        return np.eye(rows.shape[1])
    _, sizes, directions = np.linalg.svd(triangular_factor(rows))
    return directions[np.count_nonzero(sizes > 1e-12) :].T


def _held_by_kinks(kinks: Floats, lows: Floats, highs: Floats, pull: Floats) -> bool:
    """Whether the kinks span every direction, and can balance the pull with each force strictly within its limits."""
    if _null_space(kinks).shape[1]:
        return False
    half = (highs - lows) / 2
    forces = kinks.T * half
    needed = -pull - (lows + half) @ kinks
    size = lengths(forces, 1)
    forces, needed = forces / size[:, None], needed / size
    if np.abs(np.linalg.lstsq(forces, needed)[0]).max() < 1 - _MARGIN:
        return True
    if len(kinks) == len(pull):
        return False
    # With more kinks than directions, ask how many times the pull they could hold.
    most = scipy.optimize.linprog(
        np.append(np.zeros(len(kinks)), -1),
        A_eq=np.column_stack([forces, -needed]),
        b_eq=np.zeros(len(pull)),
        bounds=[(-1, 1)] * len(kinks) + [(0, 2)],
    )
    return bool(most.success and -most.fun > 1 + _MARGIN)
