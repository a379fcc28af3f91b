"""Robust fits as batches of quadratic programs, and the Newton system of each.

A program minimises Σ loss(y - Xv) + v'Hv/2 with w = Tv. Its rows are the data and then, for a lasso, one row for each
penalised weight, with absolute loss and a target of zero. Columns of X have unit length and boxes have width 2.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.linalg import lapack

from models.arrays import Floats, Ints
from models.solvers.batches import COLUMN_NOISE, definite_solver, diagonals, lengths, triangular_factor

Moves = Callable[[Floats, Floats], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Programs(ABC):
    y: Floats
    box: Floats  # (programs, 2, rows): high, then low
    softness: Floats
    tolerance: Floats  # on the duality gap
    unit: Floats  # what each column was divided by
    x: Floats  # (programs, columns, rows)
    curvature: Floats  # H

    def only(self, kept: Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[kept] for field in fields(self)))

    @abstractmethod
    def residual(self, v: Floats) -> Floats: ...

    @abstractmethod
    def imbalance(self, v: Floats, a: Floats) -> Floats:
        """X'a - Hv, which is zero at the optimum."""

    @abstractmethod
    def row_sizes(self) -> Floats:
        """Squared lengths."""

    @abstractmethod
    def newton(self, stiffness: Floats) -> Moves:
        """For an imbalance and a misfit q, the moves Δv and Δa = stiffness·(q - XΔv) that end the imbalance."""


@dataclass(frozen=True, eq=False)
class ColumnPrograms(Programs):
    """One equation a column, in coordinates that keep the digits however much the columns overlap."""

    def residual(self, v: Floats) -> Floats:
        return self.y - np.vecmat(v, self.x)

    def imbalance(self, v: Floats, a: Floats) -> Floats:
        return np.matvec(self.x, a) - np.matvec(self.curvature, v)

    def row_sizes(self) -> Floats:
        return np.einsum("bij,bij->bj", self.x, self.x)

    def newton(self, stiffness: Floats) -> Moves:
        system = _weighted_gram(self.x, stiffness)
        system += self.curvature
        solve = definite_solver(system)

        def moves(imbalance: Floats, misfit: Floats) -> tuple[Floats, Floats]:
            dv = solve(imbalance + np.matvec(self.x, stiffness * misfit))
            return dv, stiffness * (misfit - np.vecmat(dv, self.x))

        return moves


@dataclass(frozen=True, eq=False)
class RowPrograms(Programs):
    """One equation a data row, for wide problems. T is the identity, so H and the lasso's rows are diagonals."""

    lasso: Floats

    def residual(self, v: Floats) -> Floats:
        return self.y - np.hstack([np.vecmat(v, self.x), self.lasso * v])

    def imbalance(self, v: Floats, a: Floats) -> Floats:
        rows = self.x.shape[2]
        return np.matvec(self.x, a[:, :rows]) + self.lasso * a[:, rows:] - self.curvature * v

    def row_sizes(self) -> Floats:
        return np.hstack([np.einsum("bij,bij->bj", self.x, self.x), self.lasso**2])

    def newton(self, stiffness: Floats) -> Moves:
        rows = self.x.shape[2]
        held = stiffness[:, rows:] * self.lasso
        firmness = held * self.lasso + self.curvature
        # Free weights have no firmness of their own; a little, in the Newton system only, keeps it solvable.
        ease = 1 / (firmness + 1e-9 * (self.lasso == 0) + 1e-14)
        system = _weighted_gram(self.x.mT, ease)
        diagonals(system)[:] += 1 / stiffness[:, :rows]
        solve = definite_solver(system)

        def moves(imbalance: Floats, misfit: Floats) -> tuple[Floats, Floats]:
            dv = ease * (imbalance + held * misfit[:, rows:])
            da = solve(misfit[:, :rows] - np.vecmat(dv, self.x))
            dv += ease * np.matvec(self.x, da)
            return dv, np.hstack([da, stiffness[:, rows:] * (misfit[:, rows:] - self.lasso * dv)])

        return moves


def _weighted_gram(x: Floats, weights: Floats) -> Floats:
    """X diag(weights) X'. A matrix times its own transpose takes half the work, but a slower call."""
    if x.shape[1] < 40:
        return (x * weights[:, None]) @ x.mT
    rooted = x * np.sqrt(weights)[:, None]
    return rooted @ rooted.mT


def untangling(z: Floats, free: int) -> Floats:
    """A well-conditioned T for which ZT has orthogonal columns, so that w = Tv suits every strength of penalty."""
    width = z.shape[1]
    factor = triangular_factor(z)
    factor = triangular_factor(np.vstack([factor, np.diag(COLUMN_NOISE * lengths(factor, 0))]))
    pivoted, order = lapack.dgeqp3(factor[free:, free:])[:2]
    order = np.concatenate([np.arange(free), order + free - 1])
    factor = factor[:, order]
    factor[free:, free:] = np.triu(pivoted)
    change = np.empty((width, width))
    change[order] = lapack.dtrtri(factor / np.diag(factor)[:, None])[0]
    return change


@dataclass(frozen=True, eq=False)
class Batch:
    """Problems of one shape. The box, the ridge and the lasso are given for each, in its own units."""

    z: Floats
    y: Floats
    boxes: Floats
    free: int
    lasso: Floats  # (problems, strengths)
    ridge: Floats

    def only(self, problems: Ints, strengths: Ints) -> Self:
        lasso, ridge = (each[problems][:, strengths] for each in (self.lasso, self.ridge))
        z, y, boxes = (each if len(problems) == len(each) else each[problems] for each in (self.z, self.y, self.boxes))
        return type(self)(z, y, boxes, self.free, lasso, ridge)

    def by_columns(self, change: Floats) -> ColumnPrograms:
        (count, rows, width), strengths = self.z.shape, self.lasso.shape[1]
        penalised = change[:, self.free :]
        extra = penalised.shape[1] if self.lasso.any() else 0
        x = np.empty((count, strengths, width, rows + extra))
        x[..., :rows] = (change.mT @ self.z.mT if penalised.size else self.z.mT)[:, None]
        x[..., rows:] = self.lasso[..., None, None] * penalised.mT[:, None, :, :extra]
        x = x.reshape(-1, width, rows + extra)
        noise = COLUMN_NOISE * lengths(self.z[..., self.free :], 1)[..., None] * penalised
        ridge = 2 * self.ridge[..., None, None] * (penalised.mT @ penalised)[:, None]
        curvature = (ridge + (noise.mT @ noise)[:, None]).reshape(-1, width, width)
        unit = np.sqrt(np.vecdot(x, x) + diagonals(curvature))
        diagonals(curvature)[unit == 0] = 1
        unit[unit == 0] = 1
        x /= unit[..., None]
        return ColumnPrograms(*self._rows(extra), unit, x, curvature / (unit[:, None] * unit[..., None]))

    def by_rows(self) -> RowPrograms:
        width, strengths = self.z.shape[2], self.lasso.shape[1]
        penalised = np.arange(width) >= self.free
        lasso, curvature = self.lasso.reshape(-1, 1) * penalised, 2 * self.ridge.reshape(-1, 1) * penalised
        unit = np.sqrt(np.repeat(lengths(self.z, 1) ** 2, strengths, axis=0) + lasso**2 + curvature)
        x = np.repeat(self.z.mT, strengths, axis=0) / unit[..., None]
        return RowPrograms(*self._rows(width), unit, x, curvature / unit**2, lasso / unit)

    def _rows(self, extra: int) -> tuple[Floats, Floats, Floats, Floats]:
        """Targets, boxes, softness and tolerance, with `extra` rows for the lasso."""
        rows, strengths = self.y.shape[1], self.lasso.shape[1]
        low, high, softness = np.repeat(self.boxes, strengths, axis=0).T
        y, soft = np.zeros((2, len(low), rows + extra))
        y[:, :rows], soft[:, :rows] = np.repeat(self.y, strengths, axis=0), softness[:, None]
        box = np.tile([[1.0], [-1.0]], (len(low), 1, rows + extra))
        box[:, 0, :rows], box[:, 1, :rows] = high[:, None], low[:, None]
        # A faint lasso needs a smaller gap before its zeros show.
        faintness = np.where(self.lasso > 0, np.clip(100 * self.lasso, 1e-4, 1), 1)
        return y, box, soft, (1e-11 * faintness * self.typical_objective()).ravel()

    def typical_objective(self) -> Floats:
        """About the constant model's, were there no outliers. One row a problem."""
        low, high, softness = self.boxes.T[..., None]
        return self.y.shape[1] * np.minimum(high, -low) / (1 + softness)

    def allowance(self) -> Floats:
        """How much of the objective an exact zero is worth."""
        return 1e-9 * self.typical_objective()

    def objectives(self, weights: Floats) -> tuple[Floats, Floats]:
        """The objective at weights of shape (..., problems, strengths, columns), and how much could be rounding."""
        low, high, softness = self.boxes.T[..., None, None]
        residual = self.y[:, None] - weights @ self.z.mT
        a = np.clip(residual / softness, low, high) if softness.any() else np.where(residual > 0, high, low)
        sizes = np.abs(weights)
        penalised = sizes[..., self.free :]
        values = np.vecdot(a, residual - softness * a / 2)
        values += np.vecdot(self.lasso[..., None] + self.ridge[..., None] * penalised, penalised)
        return values, 2e-15 * values + 2e-16 * np.matvec(sizes, np.abs(self.z).sum(axis=1))
