"""Absolute, quantile and Huber loss with any penalty: minimise Σ loss(y - Zw) + l1 Σ|w| + l2 Σw².

A box (low, high, softness) gives the loss: the largest a·r - softness·a²/2 over low ≤ a ≤ high.
The first `free` columns, led by the constant, are not penalised.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from models.arrays import EPSILON, Floats
from models.progress import portion
from models.solvers.batches import COLUMN_NOISE, Problem, diagonals, lengths, stacked, triangular_factor
from models.solvers.interior_point import Programs, interior_point
from models.solvers.uniqueness import Box, is_unique

__all__ = ["Box", "is_unique", "robust_weights"]

_GAP = 1e-11
_BATCH_ENTRIES = 400_000


@dataclass(frozen=True, eq=False)
class _Scaled:
    """A problem in units where y is centred on its median and the box has width 2."""

    z: Floats
    y: Floats
    box: Floats
    median: float
    y_unit: float
    box_unit: float


def robust_weights(problems: Sequence[Problem], box: Box, free: int, l1: Floats, l2: Floats) -> Floats:
    """Weights of shape (problems, strengths, columns). A problem with fewer columns is padded with zero weights."""
    width = max(z.shape[1] for z, _ in problems)
    weights = np.zeros((len(problems), len(l1), width))
    posed = [index for index, (z, _) in enumerate(problems) if z.size and len(l1)]
    if not posed:
        return weights
    rows = max(len(y) for _, y in problems) + (width if l1.any() else 0)
    batch = max(1, _BATCH_ENTRIES // ((width + 20) * rows))
    group = max(1, batch // len(l1))
    starts = range(0, len(posed), group)
    for done, start in enumerate(starts):
        chosen = posed[start : start + group]
        with portion(done, len(starts)):
            found = _solve_group([_scaled(*problems[index], box, free) for index in chosen], free, l1, l2, batch)
        weights[chosen, :, : found.shape[2]] = found
    return weights


def _scaled(z: Floats, y: Floats, box: Box, free: int) -> _Scaled:
    middle = len(y) // 2
    median = float(np.partition(y, middle)[middle]) if free else 0.0
    y = y - median
    sizes = np.abs(y)
    # A typical size that an outlier does not set, or the outlier would use up all the accuracy.
    y_unit = float(max(np.partition(sizes, middle)[middle], 1e-6 * sizes.mean())) or 1.0
    low, high, softness = box
    if softness:
        unreachable = 2 * float(lengths(y, 0)) / softness
        low, high = max(low, -unreachable), min(high, unreachable)
    half = (high - low) / 2
    return _Scaled(z, y / y_unit, np.array([low / half, high / half, softness * half / y_unit]), median, y_unit, half)


def _untangling(z: Floats, free: int) -> Floats:
    """A well-conditioned T for which ZT has orthogonal columns, so that w = Tv suits every strength of penalty."""
    width = z.shape[1]
    if free >= width:
        return np.eye(width)
    factor = triangular_factor(z)
    factor = triangular_factor(np.vstack([factor, np.diag(COLUMN_NOISE * lengths(factor, 0))]))
    pivoted, order = lapack.dgeqp3(factor[free:, free:])[:2]
    order = np.concatenate([np.arange(free), order + free - 1])
    factor = factor[:, order]
    factor[free:, free:] = np.triu(pivoted)
    change = np.empty((width, width))
    change[order] = lapack.dtrtri(factor / np.diag(factor)[:, None])[0]
    return change


def _solve_group(problems: list[_Scaled], free: int, l1: Floats, l2: Floats, batch: int) -> Floats:
    z, y = stacked([p.z for p in problems]), stacked([p.y for p in problems])
    count, rows, width = z.shape
    change = stacked([_untangling(p.z, free) for p in problems])
    x, penalised = (z.mT if free >= width else change.mT @ z.mT), change[:, free:]
    noise = (COLUMN_NOISE * lengths(z[..., free:], 1))[..., None] * penalised
    y_unit, box_unit = np.array([(p.y_unit, p.box_unit) for p in problems]).T
    boxes = np.array([p.box for p in problems])
    lasso, ridge = l1 / box_unit[:, None], l2 * (y_unit / box_unit)[:, None]
    weights = np.zeros((count, len(l1), width))
    starts = range(0, len(l1), batch)
    for done, start in enumerate(starts):
        part = slice(start, start + batch)
        programs, unit = _programs(x, y, boxes, penalised, noise, lasso[:, part], ridge[:, part])
        with portion(done, len(starts)):
            found = interior_point(programs)
        near, exact = ((v / unit).reshape(count, -1, width) @ change.mT for v in (found.near, found.exact))
        zero = np.zeros(near.shape, bool)
        if lasso[:, part].any():
            zero[..., free:] = found.elbow[:, rows:].reshape(zero[..., free:].shape) & (lasso[:, part, None] > 0)
        candidates = np.stack([np.where(zero, 0, exact), np.where(zero, 0, near), near])
        values, rounding = _objectives(z, y, boxes, free, candidates, lasso[:, part], ridge[:, part])
        good = values <= values[-1] + rounding[-1] + 100 * programs.tolerance.reshape(count, -1)
        weights[:, part] = np.where(good[0, ..., None], candidates[0], np.where(good[1, ..., None], *candidates[1:]))
    weights *= y_unit[:, None, None]
    if free:
        weights[..., 0] += np.array([p.median / p.z[0, 0] for p in problems])[:, None]
    return weights


def _programs(
    x: Floats, y: Floats, boxes: Floats, penalised: Floats, noise: Floats, lasso: Floats, ridge: Floats
) -> tuple[Programs, Floats]:
    """One program for each problem and strength, and the lengths its columns were divided by.

    Each lasso term is one more row, with absolute loss and a target of zero.
    """
    (count, width, rows), strengths = x.shape, lasso.shape[1]
    total = rows + (penalised.shape[1] if lasso.any() else 0)
    columns = np.empty((count, strengths, width, total))
    columns[..., :rows] = x[:, None]
    columns[..., rows:] = lasso[..., None, None] * penalised.mT[:, None, :, : total - rows]
    columns = columns.reshape(-1, width, total)
    curvature = 2 * ridge[..., None, None] * (penalised.mT @ penalised)[:, None] + (noise.mT @ noise)[:, None]
    curvature = curvature.reshape(-1, width, width)
    unit = np.sqrt(np.vecdot(columns, columns) + diagonals(curvature))
    diagonals(curvature)[unit == 0] = 1
    unit[unit == 0] = 1
    columns /= unit[..., None]
    curvature /= unit[:, None] * unit[..., None]
    low, high, softness = np.repeat(boxes, strengths, axis=0).T
    targets, soft = np.zeros((2, len(unit), total))
    targets[:, :rows], soft[:, :rows] = np.repeat(y, strengths, axis=0), softness[:, None]
    box = np.ones((len(unit), 2, total))
    box[:, 0, :rows], box[:, 1, :rows] = high[:, None], -low[:, None]
    tolerance = _GAP * rows * np.minimum(high, -low) / (1 + softness)
    return Programs(columns, targets, curvature, box, soft, tolerance), unit


def _objectives(
    z: Floats, y: Floats, boxes: Floats, free: int, weights: Floats, lasso: Floats, ridge: Floats
) -> tuple[Floats, Floats]:
    """The objective of each set of weights, and how much of it could be rounding."""
    low, high, softness = boxes.T[..., None, None]
    residual = y[:, None] - weights @ z.mT
    a = np.clip(residual / softness, low, high) if softness.any() else np.where(residual > 0, high, low)
    sizes = np.abs(weights)
    penalty = lasso * sizes[..., free:].sum(axis=-1) + ridge * (sizes[..., free:] ** 2).sum(axis=-1)
    values = np.vecdot(a, residual - softness * a / 2) + penalty
    return values, EPSILON * (8 * values + np.matvec(sizes, np.abs(z).sum(axis=1)))
