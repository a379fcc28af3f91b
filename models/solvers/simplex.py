"""Absolute and quantile loss with no penalty, by walking between fits that pass through as many rows as columns.

This is the quick way to one such fit. It gives up unless it proves that its answer is the only minimiser.
"""

import numpy as np
from scipy.linalg import lapack

from models.arrays import Floats, Ints
from models.progress import checkpoint
from models.solvers.batches import TINY

_MANY_ROWS = 3000
_THINNING = 8
_MARGIN = 1e-9


def unique_vertex(z: Floats, y: Floats, low: float, high: float) -> Floats | None:
    """The minimiser for orthonormal columns z, or None."""
    residual = y - z @ (y @ z)
    size = np.abs(residual).sum() / len(y)
    # Unequal nudges break ties, on which the walk could circle. The answer is taken from y itself.
    nudges = 1e-11 * size * (np.arange(len(y)) ** 2 * 0.6180339887498949 % 1)
    with np.errstate(all="ignore"):
        through = _best_rows(z, residual + nudges, low, high, _MARGIN)
    if through is None:
        return None
    weights = lapack.dgesv(z[through], y[through])[2]
    # A far outlier makes the nudges large for the other rows: none of those may have been put on the wrong side.
    left = y - z @ weights
    crossed = left * (left + nudges - z @ lapack.dgesv(z[through], nudges[through])[2]) < 0
    return weights if np.abs(left[crossed]).max(initial=0) <= 1e-9 * min(size, np.abs(y[through]).max()) else None


def _best_rows(z: Floats, y: Floats, low: float, high: float, margin: float) -> Ints | None:
    """With many rows, a fit to some of them shows which rows are near; the others only pull in a fixed direction."""
    rows, width = z.shape
    if rows <= max(_MANY_ROWS, 8 * _THINNING * width):
        return _walk(z, y, low, high, np.zeros(width), _first_rows(z, y, low, high), margin)
    sample = np.random.default_rng(0).integers(_THINNING, size=rows // _THINNING)
    sample += np.arange(len(sample)) * _THINNING
    through = _best_rows(z[sample], y[sample], low, high, -_MARGIN)
    through = _first_rows(z, y, low, high) if through is None else sample[through]
    residual = y - z @ lapack.dgesv(z[through], y[through])[2]
    distance = np.abs(residual) / np.sqrt(np.einsum("ij,ij->i", z, z))
    distance[through] = -1
    sides = np.where(residual > 0, high, low)
    count = int(5 * np.sqrt(_THINNING * rows * width))
    while True:
        near = np.flatnonzero(distance <= np.partition(distance, min(count, rows - 1))[min(count, rows - 1)])
        far = sides.copy()
        far[near] = 0
        found = _walk(z[near], y[near], low, high, far @ z, np.searchsorted(near, through), margin)
        if found is not None:
            through = near[found]
            crossed = (y - z @ lapack.dgesv(z[through], y[through])[2]) * far < 0
            if not crossed.any():
                return through
            distance[crossed] = -1
        if count >= rows:
            return None
        count *= 2


def _first_rows(z: Floats, y: Floats, low: float, high: float) -> Ints:
    """Independent rows near the best fit, which pivoting finds. A few gradient steps first save most of the walk."""
    place = int((len(y) - 1) * high / (high - low))
    residual = y - np.partition(y, place)[place]
    length = 3 * np.partition(np.abs(residual), len(y) // 2)[len(y) // 2] / (high - low)
    length *= z.shape[1] / (np.einsum("ij,ij", z, z) + TINY)  # 1, unless these are only some of the rows
    for _ in range(min(z.shape[1], 4 + len(y) // 100)):
        residual -= z.dot(length * np.where(residual > 0, high, low).dot(z))
        length *= 0.8
    distance = np.abs(residual)
    swaps = lapack.dgetrf(z / (distance + 0.01 * distance.sum() / len(y) + TINY)[:, None])[1]
    order = np.arange(len(y))
    for row, other in enumerate(swaps.tolist()):
        order[row], order[other] = order[other], order[row]
    return order[: z.shape[1]]


def _walk(z: Floats, y: Floats, low: float, high: float, pull: Floats, through: Ints, margin: float) -> Ints | None:
    """Let go of the row that holds the fit back most, and move as far as pays: to a weighted median of the rest."""
    rows, width = z.shape
    columns, identity = np.ascontiguousarray(z.T), np.eye(width)
    middle, half = (high + low) / 2, (high - low) / 2
    pull = (pull + middle * columns.sum(axis=1)) / half
    through = through.copy()
    for step in range(50 + 30 * width):
        checkpoint(step / (step + 3 * width))
        *_, edges, singular = lapack.dgesv(z.take(through, axis=0), identity)
        if singular:
            return None
        residual = y - edges.dot(y[through]).dot(columns)
        residual[through] = np.inf
        sides = np.sign(residual)
        sides[through] = 0
        forces = (columns.dot(sides) + pull).dot(edges)
        excess = np.abs(forces) - 1
        loose = (excess / np.sqrt(np.vecdot(edges.T, edges.T))).argmax()
        if not excess[loose] > _MARGIN:
            return through if excess.max() < -margin else None
        rates = edges[:, loose].dot(columns)
        soonest = rates / residual if forces[loose] < 0 else -rates / residual
        for count in (32 + rows // 16, rows):
            order = soonest.argsort() if count >= rows or rows < 200 else _smallest(soonest, count)
            stop = np.abs(rates[order]).cumsum().searchsorted(excess[loose] / 2)
            if stop < len(order):
                break
        if stop == len(order) or not soonest[order[stop]] < 0:
            return None
        through[loose] = order[stop]
    return None


def _smallest(values: Floats, count: int) -> Ints:
    places = values.argpartition(count)[:count]
    return places[values[places].argsort()]
