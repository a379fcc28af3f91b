"""Mehrotra's interior-point method for many problems at once.

Each minimises Σ loss(y - Xv) + v'Hv/2, where a row's loss is the largest a·r - softness·a²/2 over low ≤ a ≤ high.
The numbers a are the dual variables. A row whose a ends strictly inside its box is at the loss's elbow.
"""

from dataclasses import dataclass

import numpy as np

from models.arrays import Flags, Floats
from models.progress import checkpoint
from models.solvers.batches import TINY
from models.solvers.programs import Programs

_MOST_STEPS = 40
_LEAST_PRICES = np.array([-TINY, TINY])[:, None, None]
_BOTH = 0, 2  # the axes of one program's bounds, in an array of (2, programs, rows)


@dataclass(frozen=True, eq=False)
class Solutions:
    near: Floats  # where the iteration stopped
    exact: Floats  # the optimum, provided that `elbow` is right
    elbow: Flags
    gap: Floats  # at `near`, with what is left of the imbalance charged at the size of the weights


def interior_point(programs: Programs) -> Solutions:
    row_sizes = programs.row_sizes() + 1e-100
    v, a, falling = _follow_central_path(programs, row_sizes)
    residual = programs.residual(v)
    high, low = programs.box[:, 0], programs.box[:, 1]
    best = np.clip(residual / (programs.softness + TINY), low, high)
    gap = np.vecdot(best - a, residual - programs.softness * (best + a) / 2)
    gap += np.vecdot(np.abs(programs.imbalance(v, a)), np.abs(v) + 1)
    # Near the end, a Newton step takes away all of a distance that is bound for zero, and none of any other.
    elbow = falling > -0.5
    # That says nothing of a row too faint to matter to the gap, so its residual has to agree.
    elbow &= (programs.softness > 0) | (residual**2 < 1e-8 * row_sizes)
    a = np.where(elbow, a, np.where(residual > 0, high, low))
    stiffness = elbow / (programs.softness + 1e-7 * row_sizes) + 1e-9
    exact, moves = v, programs.newton(stiffness)
    for _ in range(2):
        misfit = (programs.residual(exact) - programs.softness * a) * elbow
        dv, da = moves(programs.imbalance(exact, a), misfit)
        exact, a = exact + dv, a + da * elbow
    return Solutions(v, exact, elbow, gap)


def _start(programs: Programs) -> tuple[Floats, Floats, Floats, Floats]:
    """Least squares, with each a part of the way to the bound on its residual's side.

    Also the distances to the two bounds and their prices. Both are signed: negative for the high bound.
    """
    v = programs.newton(np.ones(programs.y.shape))(np.zeros(programs.unit.shape), programs.y)[0]
    residual = programs.residual(v)
    high, low = programs.box[:, 0], programs.box[:, 1]
    spare = np.abs(residual).mean(axis=1, keepdims=True) + 1e-3
    total = np.hypot(residual, spare) + spare
    a = np.abs(residual) / total * np.where(residual > 0, high, low)
    return v, a, np.array([a - high, a - low]), np.array([-total - residual, total - residual]) / 2


def _follow_central_path(programs: Programs, row_sizes: Floats) -> tuple[Floats, Floats, Floats]:
    """v, a, and the share by which the last step changed each row's distance to a bound, where that fell most."""
    count, rows = programs.y.shape
    v, a, distance, price = _start(programs)
    found = np.zeros_like(v), np.zeros_like(a), np.zeros_like(a)
    # A little extra softness in the Newton system, not in the problem, bounds its condition number.
    give = programs.softness + 1e-10 * row_sizes
    left = np.arange(count)
    last = _MOST_STEPS + int(2 * np.sqrt(rows))
    for step in range(last + 1):
        checkpoint(step / (step + 10))
        barrier = price / distance
        moves = programs.newton(1 / (give + barrier[0] + barrier[1]))
        imbalance, misfit = programs.imbalance(v, a), programs.residual(v) - programs.softness * a
        dv, da = moves(imbalance, misfit)
        falling = da / distance
        bend = falling * (1 + falling)
        # A distance changes by `falling` and its price by -1 - falling, so the largest bend meets a bound first.
        reach = 1 / (0.5 + np.sqrt(0.25 + bend.max(axis=_BOTH, initial=0)))
        bend *= price
        gap = np.vecdot(price, distance).sum(axis=0)
        remaining = 1 - reach - reach**2 * np.vecdot(bend, distance).sum(axis=0) / gap
        # Near the end, this first-order step closes the gap by itself, which saves a factorisation.
        done = ~(gap * remaining > programs.tolerance) | (step == last)
        if finishing := done.any():
            ends = v + reach[:, None] * dv, a + reach[:, None] * da, np.minimum(*falling)
            for store, value in zip(found, ends, strict=True):
                store[left[done]] = value[done]
            if done.all():
                break

        centre = np.maximum(np.minimum(remaining, 1), 1e-3) ** 3 * gap / (2 * rows)
        # The second-order term misleads when the first-order step is short.
        push = centre[:, None] / distance + bend * np.minimum(3 * reach, 1)[:, None]
        dv, da = moves(imbalance, misfit + push[0] + push[1])
        falling = da / distance
        rising = push / price - 1 - falling
        steepest = -np.minimum(falling, rising).min(axis=_BOTH)
        boldness = np.maximum(np.minimum(1 - remaining / 30, 0.9995), 0.95)
        length = (boldness / np.maximum(steepest, boldness))[:, None]
        v, a = v + length * dv, a + length * da
        distance *= 1 + length * falling
        price *= 1 + length * rising
        price += _LEAST_PRICES
        if finishing:
            kept = np.flatnonzero(~done)
            programs = programs.only(kept)
            left, v, a, give = left[kept], v[kept], a[kept], give[kept]
            distance, price = distance.take(kept, axis=1), price.take(kept, axis=1)
    return found
