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
_SIDES = np.array([-1.0, 1.0])[:, None]  # how the distances to the high and the low bound move with a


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
    high, low = programs.box[:, 0], -programs.box[:, 1]
    best = np.clip(residual / (programs.softness + TINY), low, high)
    gap = np.vecdot(best - a, residual - programs.softness * (best + a) / 2)
    gap += np.vecdot(np.abs(programs.imbalance(v, a)), np.abs(v) + 1)
    # Near the end, a Newton step takes away all of a distance that is bound for zero, and none of any other.
    elbow = falling.min(axis=1) > -0.5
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


def _follow_central_path(programs: Programs, row_sizes: Floats) -> tuple[Floats, Floats, Floats]:
    """v, a, and the share by which one more step would change each distance to a bound."""
    (count, rows), width = programs.y.shape, programs.unit.shape[1]
    v: Floats = np.zeros((count, width))
    a = np.zeros((count, rows))
    found = v.copy(), a.copy(), np.zeros((count, 2, rows))
    v = programs.newton(np.ones((count, rows)))(v, programs.y)[0]
    residual = programs.residual(v)
    distance = programs.box.copy()
    price = np.maximum(-_SIDES * residual[:, None], 0) + np.abs(residual).mean(axis=1)[:, None, None] + 1e-3
    # A little extra softness in the Newton system, not in the problem, bounds its condition number.
    give = programs.softness + 1e-10 * row_sizes
    left = np.arange(count)
    last = _MOST_STEPS + int(2 * np.sqrt(rows))
    for step in range(last + 1):
        checkpoint(step / (step + 10))
        products = price * distance
        gap = products.sum(axis=(1, 2))
        barrier = price / distance
        moves = programs.newton(1 / (give + barrier[:, 0] + barrier[:, 1]))
        imbalance, misfit = programs.imbalance(v, a), programs.residual(v) - programs.softness * a
        rates = _SIDES / distance
        falling = moves(imbalance, misfit)[1][:, None] * rates
        done = ~(gap > programs.tolerance) | (step == last)
        if done.any():
            for store, value in zip(found, (v, a, falling), strict=True):
                store[left[done]] = value[done]
            if done.all():
                break

        reach = 1 / np.maximum(np.maximum(-falling.min(axis=(1, 2)), 1 + falling.max(axis=(1, 2))), 1)
        bend = falling * (1 + falling)
        remaining = 1 - reach - reach**2 * np.einsum("bij,bij->b", products, bend) / gap
        centre = np.clip(remaining, 1e-3, 1) ** 3 * gap / (2 * rows)
        # The second-order term misleads when the first-order step is short.
        aim = centre[:, None, None] / products + bend * np.minimum(3 * reach, 1)[:, None, None]
        push = aim * price
        dv, da = moves(imbalance, misfit - push[:, 0] + push[:, 1])
        falling = da[:, None] * rates
        rising = aim - 1 - falling
        steepest = -np.minimum(falling, rising).min(axis=(1, 2))
        length = (1 / np.maximum(steepest / np.clip(1 - remaining / 10, 0.95, 0.9995), 1))[:, None]
        v, a = v + length * dv, a + length * da
        distance *= 1 + length[..., None] * falling
        price *= 1 + length[..., None] * rising
        price += TINY
        if done.any():
            kept = ~done
            programs = programs.only(kept)
            left, v, a, distance, price, give = (value[kept] for value in (left, v, a, distance, price, give))
    return found
