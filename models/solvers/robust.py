"""Absolute, quantile and Huber loss with any penalty: minimise Σ loss(y - Zw) + l1 Σ|w| + l2 Σw².

A box (low, high, softness) gives the loss: the largest a·r - softness·a²/2 over low ≤ a ≤ high.
The first `free` columns, led by the constant, are not penalised.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.progress import each, portion
from models.solvers.batches import Problem, alike, lengths, stacked
from models.solvers.huber import huber_weights
from models.solvers.interior_point import interior_point
from models.solvers.programs import Batch, untangling
from models.solvers.simplex import unique_vertex
from models.solvers.stray_weights import without_traces
from models.solvers.uniqueness import Box

_BATCH_ENTRIES = 400_000
_WELL_HELD = 1e6  # a column's squared length over its penalty's, up to which overlap costs no digits that matter
_MANY_ROWS = 300  # from here on, one problem at a time is quicker than a batch


def robust_weights(problems: Sequence[Problem], box: Box, free: int, l1: Floats, l2: Floats) -> Floats:
    """Weights of shape (problems, strengths, columns). A problem with fewer columns is padded with zero weights."""
    width = max(z.shape[1] for z, _ in problems)
    weights = np.zeros((len(problems), len(l1), width))
    alone = len(problems) * len(l1) == 1

    def shortcut(index: int) -> bool:
        z, y = problems[index]
        found = _shortcut(z, y, box, min(free, z.shape[1]), l2, alone or len(y) > _MANY_ROWS)
        if found is not None:
            weights[index, :, : z.shape[1]] = found
        return found is not None

    left = []
    for index, (z, y) in enumerate(problems):
        if free and z.size and (y == y[0]).all():
            weights[index, :, 0] = y[0] / z[0, 0]
        elif z.size and len(l1):
            left.append(index)
    if tried := int(free >= width or not l1.any()):
        with portion(0, 2):
            left = [index for index, solved in zip(left, each(left, shortcut), strict=True) if not solved]

    def solve(group: list[int]) -> None:
        found = _solve_group([problems[index] for index in group], box, free, l1, l2)
        weights[group, :, : found.shape[2]] = found

    if left:
        shapes = {index: problems[index][0].shape for index in left}
        with portion(tried, 1 + tried):
            each(alike(shapes, lambda rows, width: _batch_size(rows, width) // len(l1)), solve)
    return weights


def _shortcut(z: Floats, y: Floats, box: Box, free: int, l2: Floats, singly: bool) -> Floats | None:
    """The weights by a method that is quicker than the interior point, where one applies and succeeds."""
    (rows, width), (low, high, softness) = z.shape, box
    if free == width == rows:
        return np.linalg.solve(z, y)
    if not singly or width > rows:
        return None
    if not softness:
        return unique_vertex(z, y, low, high) if free == width else None
    if low != -high:
        return None
    found, start = np.empty((len(l2), width)), None
    for index in np.argsort(l2):
        ridge = 2 * softness * l2[index] * (np.arange(width) >= free)
        if (start := huber_weights(z, y, softness * high, ridge, start)) is None:
            return None
        found[index] = start
    return found


def _intercept_shifts(residuals: Floats, counts: Ints, box: Box) -> Floats:
    """The shift to the residuals' quantile, or to the middle of an interval of best intercepts. Otherwise zero."""
    low, high, softness = box
    share = counts * high / (high - low)
    ranks = np.clip([np.ceil(share - 1e-9) - 1, np.floor(share + 1e-9)], 0, counts - 1).astype(int)
    least, most = (_ranked(residuals, counts, rank) - softness * a for rank, a in zip(ranks, (low, high), strict=True))
    return np.where(least <= most, (least + most) / 2, 0)


def _ranked(values: Floats, counts: Ints, ranks: Ints) -> Floats:
    """Of each problem's first `counts` values along the last axis, the one with this rank."""
    shape = (-1,) + (1,) * (values.ndim - 1)
    padded = np.where(np.arange(values.shape[-1]) < counts.reshape(shape), values, np.inf)
    padded.partition(np.unique(ranks))
    return padded[np.arange(len(ranks)), ..., ranks]


def _batch_size(rows: int, width: int) -> int:
    return max(1, _BATCH_ENTRIES // ((rows + width) * (min(rows, width) + 20)))


def _solve_group(problems: list[Problem], box: Box, free: int, l1: Floats, l2: Floats) -> Floats:
    z, y = (stacked(parts) for parts in zip(*problems, strict=True))
    counts = np.array([len(own) for _, own in problems])
    only_a_quantile = free and z.shape[2] == 1 and not box[2]
    weights = np.zeros((len(z), len(l1), 1)) if only_a_quantile else _solve_scaled(z, y, counts, box, free, l1, l2)
    if free:
        weights[..., 0] += _intercept_shifts(y[:, None] - weights @ z.mT, counts, box) / z[:, :1, 0]
    return weights


def _solve_scaled(z: Floats, y: Floats, counts: Ints, box: Box, free: int, l1: Floats, l2: Floats) -> Floats:
    """In units where y is centred on its median, a typical residual is 1 and the box has width 2."""
    median = _ranked(y, counts, counts // 2) if free else np.zeros(len(y))
    centred = (y - median[:, None]) * (np.arange(y.shape[1]) < counts[:, None])
    sizes = np.abs(centred)
    # A typical size that an outlier does not set, or the outlier would use up all the accuracy.
    y_unit = np.maximum(_ranked(sizes, counts, counts // 2), 1e-6 * sizes.sum(axis=1) / counts)[:, None]
    y_unit[y_unit == 0] = 1
    centred /= y_unit
    softness = box[2]
    unreachable = 2 * y_unit * np.maximum(lengths(centred, 1), 1)[:, None] / softness if softness else np.inf * y_unit
    low, high = np.maximum(box[0], -unreachable), np.minimum(box[1], unreachable)
    half = (high - low) / 2
    boxes = np.hstack([low / half, high / half, softness * half / y_unit])
    # Beyond these strengths the weights are nothing, and the squares would overflow.
    batch = Batch(z, centred, boxes, free, np.minimum(l1 / half, 1e130), np.minimum(l2 / half * y_unit, 1e270))
    weights = (_solve_batch(batch) if l1.any() or free >= z.shape[2] else _solve_ridge(batch)) * y_unit[..., None]
    if free:
        weights[..., 0] += median[:, None] / z[:, :1, 0]
    return weights


def _solve_ridge(batch: Batch) -> Floats:
    """A ridge is blind to rotation, so directions that the data hardly reach can be left out."""
    free, penalised = batch.free, batch.z[..., batch.free :]
    sizes = lengths(penalised, 1)
    rows, width = penalised.shape[1:]
    if width < 16 or (width <= rows and _is_well_held(batch)) or rows > 20 * width or sizes.max() > 1e4 * sizes.min():
        return _solve_batch(batch)
    _, values, directions = np.linalg.svd(penalised, full_matrices=False)
    # A direction with singular value s could lower the objective by no more than s²·rows/ridge.
    negligible = np.maximum(1e-11 * np.sqrt(batch.ridge.min(axis=1, keepdims=True)), 1e-15 * values[:, :1])
    directions = directions[:, : max(1, (values > negligible).sum(axis=1).max())]
    found = _solve_batch(replace(batch, z=np.concatenate([batch.z[..., :free], penalised @ directions.mT], axis=2)))
    return np.concatenate([found[..., :free], found[..., free:] @ directions], axis=2)


def _is_well_held(batch: Batch) -> bool:
    """Whether the penalty alone keeps the Newton system well conditioned, with only the constant free."""
    hold = (batch.lasso**2 + 2 * batch.ridge).min(axis=1, keepdims=True)
    return batch.free <= 1 and bool(
        (lengths(batch.z[..., batch.free :], 1) < np.sqrt(_WELL_HELD) * np.sqrt(hold)).all()
    )


def _coordinates(batch: Batch, problems: Ints) -> Floats:
    width = batch.z.shape[2]
    if batch.free >= width or _is_well_held(batch):
        return np.tile(np.eye(width), (len(problems), 1, 1))
    return stacked([untangling(batch.z[at], batch.free) for at in problems])


def _solve_batch(batch: Batch) -> Floats:
    _, rows, width = batch.z.shape
    weights = np.zeros((*batch.lasso.shape, width))
    doubted = np.ones(batch.lasso.shape, bool)

    def attempt(by_rows: bool, strictness: float) -> None:
        problems, strengths = np.flatnonzero(doubted.any(axis=1)), np.flatnonzero(doubted.any(axis=0))
        change = None if by_rows else _coordinates(batch, problems)

        def some(part: Ints) -> None:
            places = problems[:, None], part
            found, doubts = _attempt(batch.only(problems, part), change, strictness)
            weights[places] = np.where(doubted[places][..., None], found, weights[places])
            doubted[places] &= doubts

        size = max(1, _batch_size(rows, width) // len(problems))
        each([strengths[start : start + size] for start in range(0, len(strengths), size)], some)

    # Solving by rows loses digits on overlapping columns with a faint penalty, and its gap shows when it has.
    # A weight that is tiny but not zero is told apart only under a stricter tolerance.
    wide = width > max(0.7 * rows, 16) and batch.lasso.all()
    for by_rows, strictness in product([True, False] if wide else [False], [1, 1e4]):
        if doubted.any():
            with np.errstate(all="ignore" if by_rows else None):
                attempt(by_rows, strictness)
    return without_traces(batch, weights) if batch.lasso.any() else weights


def _attempt(batch: Batch, change: Floats | None, strictness: float) -> tuple[Floats, Flags]:
    """The weights, and which of them are in doubt. With no change of coordinates, the programs are solved by rows."""
    programs = batch.by_rows() if change is None else batch.by_columns(change)
    programs = replace(programs, tolerance=programs.tolerance / strictness)
    found = interior_point(programs)
    shape = *batch.lasso.shape, batch.z.shape[2]
    near, exact = ((v / programs.unit).reshape(shape) for v in (found.near, found.exact))
    if change is not None:
        near, exact = near @ change.mT, exact @ change.mT
    zero, faint = np.zeros((2, *shape), bool)
    if batch.lasso.any() and (penalised := shape[2] - batch.free) > 0:
        at_elbow = found.elbow[:, -penalised:].reshape(*shape[:2], penalised)
        reach = lengths(batch.z, 1)[:, None]
        sparse = (batch.lasso[..., None] > 0) & (np.arange(shape[2]) >= batch.free)
        zero[..., batch.free :] = at_elbow
        zero = sparse & (zero | (np.abs(exact) * reach < 1e-13))
        faint = sparse & (np.abs(near) * reach < 1e-11)
    candidates = np.stack([np.where(zero, 0, exact), np.where(zero, 0, near), np.where(faint, 0, near)])
    values, rounding = batch.objectives(candidates)
    allowed = batch.allowance()
    good = values <= values[-1] + rounding[-1] + allowed
    weights = np.where(good[0, ..., None], candidates[0], np.where(good[1, ..., None], *candidates[1:]))
    converged = found.gap.reshape(shape[:2]) <= 3 * allowed + rounding[-1]
    return weights, ~((good[0] | good[1]) & (converged | (change is not None)))
