"""Mehrotra's interior-point method for many problems at once.

Each minimises Σ loss(y - Xv) + v'Hv/2, where a row's loss is the largest a·r - softness·a²/2 over low ≤ a ≤ high.
The numbers a are the dual variables. A row whose a ends strictly inside its box is at the loss's elbow.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from models.arrays import Flags, Floats
from models.progress import checkpoint
from models.solvers.batches import TINY, definite_solver

_MOST_STEPS = 300
_SIDES = np.array([-1.0, 1.0])[:, None]  # how the distances to the high and the low bound move with a


@dataclass(frozen=True, eq=False)
class Programs:
    """Scaled so that columns have unit length, boxes have width 2 and a typical residual is about 1."""

    x: Floats  # (problems, columns, rows)
    y: Floats
    curvature: Floats  # H
    box: Floats  # (problems, 2, rows): high, then -low
    softness: Floats
    tolerance: Floats  # on the duality gap

    def only(self, kept: Flags) -> Self:
        return type(self)(*(getattr(self, field.name)[kept] for field in fields(self)))

    def residual(self, v: Floats) -> Floats:
        return self.y - np.vecmat(v, self.x)

    def newton(self, stiffness: Floats, v: Floats, a: Floats) -> Callable[[Floats], tuple[Floats, Floats]]:
        """For a misfit q, the moves with Δa = stiffness·(q - XΔv) after which X'a = Hv."""
        solve = definite_solver((self.x * stiffness[:, None]) @ self.x.mT + self.curvature)
        shrink = np.matvec(self.curvature, v)

        def moves(misfit: Floats) -> tuple[Floats, Floats]:
            dv = solve(np.matvec(self.x, a + stiffness * misfit) - shrink)
            return dv, stiffness * (misfit - np.vecmat(dv, self.x))

        return moves


@dataclass(frozen=True, eq=False)
class Solutions:
    near: Floats  # where the iteration stopped
    exact: Floats  # the optimum, provided that `elbow` is right
    elbow: Flags


def interior_point(programs: Programs) -> Solutions:
    row_sizes = np.einsum("bij,bij->bj", programs.x, programs.x) + 1e-100
    v, a, falling = _follow_central_path(programs, row_sizes)
    # Near the end, a Newton step takes away all of a distance that is bound for zero, and none of any other.
    elbow = falling.min(axis=1) > -0.5
    # That says nothing of a row too faint to matter to the gap, so its residual has to agree.
    residual = programs.residual(v)
    elbow &= (programs.softness > 0) | (residual**2 < 1e-8 * row_sizes)
    bound = np.where(residual > 0, programs.box[:, 0], -programs.box[:, 1])
    a = np.where(elbow, a, bound)
    stiffness = elbow / (programs.softness + 1e-7 * row_sizes) + 1e-9
    exact = v
    for _ in range(2):
        misfit = (programs.residual(exact) - programs.softness * a) * elbow
        dv, da = programs.newton(stiffness, exact, a)(misfit)
        exact, a = exact + dv, a + da * elbow
    return Solutions(v, exact, elbow)


def _follow_central_path(programs: Programs, row_sizes: Floats) -> tuple[Floats, Floats, Floats]:
    """v, a, and the share by which one more step would change each distance to a bound."""
    count, width, rows = programs.x.shape
    v: Floats = np.zeros((count, width))
    a = np.zeros((count, rows))
    found = v.copy(), a.copy(), np.zeros((count, 2, rows))
    v = programs.newton(np.ones((count, rows)), v, a)(programs.y)[0]
    residual = programs.residual(v)
    distance = programs.box.copy()
    price = np.maximum(-_SIDES * residual[:, None], 0) + np.abs(residual).mean(axis=1)[:, None, None] + 1e-3
    # A little extra softness in the Newton system, not in the problem, bounds its condition number.
    give = programs.softness + 1e-10 * row_sizes
    left = np.arange(count)
    for step in range(_MOST_STEPS):
        checkpoint(step / (step + 10))
        products = price * distance
        gap = products.sum(axis=(1, 2))
        barrier = price / distance
        moves = programs.newton(1 / (give + barrier[:, 0] + barrier[:, 1]), v, a)
        misfit = programs.residual(v) - programs.softness * a
        rates = _SIDES / distance
        falling = moves(misfit)[1][:, None] * rates
        done = ~(gap > programs.tolerance) | (step == _MOST_STEPS - 1)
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
        dv, da = moves(misfit - push[:, 0] + push[:, 1])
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
