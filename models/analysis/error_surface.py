"""The training error as one or two weights move and the others stay put."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.analysis.coordinates import Coordinates
from models.analysis.trials import summed_loss
from models.arrays import Floats
from models.lazy import cached_property
from models.losses import Loss, Squared
from models.progress import checkpoint
from models.solvers.batches import blocks

RAYS, FEW_RAYS, MANY_ROWS = 180, 48, 1000
FARTHEST = 1e3  # in widths of the window: an open valley's contours are cut off there
RING_SHARES = np.array([0.05, 0.11, 0.19, 0.3, 0.44, 0.62, 0.84])  # of the way to the window's worst corner


@dataclass(frozen=True, eq=False)
class Surface:
    """The residuals at a point p are `residuals - columns @ (p - anchor)`."""

    loss: Loss
    columns: Floats
    residuals: Floats
    anchor: Floats

    @classmethod
    def of(cls, coordinates: Coordinates, moving: list[int], loss: Loss | None = None) -> Self:
        """Through the shown fit."""
        loss = loss or coordinates.best.recipe.loss
        table = np.column_stack([coordinates.columns[:, moving], coordinates.shown.residuals])
        if isinstance(loss, Squared):  # a triangular factor holds every sum of squares
            table = np.asarray(np.linalg.qr(table, mode="r"))
        return cls(loss, table[:, :-1], table[:, -1], coordinates.of_shown[moving])

    def __call__(self, points: Floats) -> Floats:
        """The summed loss at each row of `points`."""
        total = np.zeros(len(points))
        for block in blocks(len(self.residuals), len(points)):
            checkpoint()
            total += summed_loss(self.loss, self._misses(points, block))
        return total

    def _misses(self, points: Floats, block: slice = slice(None)) -> Floats:
        return self.residuals[block] - (points - self.anchor) @ self.columns[block].T

    @cached_property
    def lowest(self) -> Floats:
        """Exact for squared loss, or where the anchor is lowest; otherwise approached by reweighted least squares."""
        units = np.abs(self.columns).max(axis=0).clip(min=1e-100)
        tried, pulls = [self.anchor], np.ones(len(self.residuals))
        for _ in range(1 if isinstance(self.loss, Squared) else 30):
            checkpoint()
            step = np.linalg.lstsq(self.columns / units * pulls[:, None], self.residuals * pulls, rcond=1e-10)[0]
            tried.append(self.anchor + step / units)
            misses = self._misses(tried[-1])
            misses = np.copysign(np.abs(misses).clip(min=1e-6 * np.abs(misses).mean() + 1e-150), misses)
            pulls = np.sqrt(self.loss.slope(misses) / misses)
        errors = self(np.array(tried))
        return tried[int(np.argmax(errors <= errors.min() * (1 + 1e-9)))]

    def levels(self, window: Floats) -> Floats:
        """Errors whose contours spread over the window, which has a row (low, high) for each weight."""
        corners = np.stack(np.meshgrid(*window), axis=-1).reshape(-1, 2)
        worst = corners[self(corners).argmax()]
        return self(self.lowest + RING_SHARES[:, None] * (worst - self.lowest))

    def contours(self, levels: Floats, window: Floats, through: Floats) -> Floats:
        """(levels, points, 2): closed loops, each with a vertex on the ray from the lowest point to `through`.

        The error is convex, so each ray from its lowest point crosses a contour once.
        """
        widths = np.ptp(window, axis=1)
        scaled = self.columns * widths
        powers, axes = np.linalg.eigh(scaled.T @ scaled)
        # Rays are spread evenly where the valley is round, so that a narrow one is traced as well as any.
        stretch = axes / np.sqrt(np.clip(powers / max(powers[-1], 1e-300), 1e-7, 1))
        first = np.arctan2(*np.linalg.solve(stretch, (through - self.lowest) / widths)[::-1])
        angles = first + np.linspace(0, 2 * np.pi, 1 + (RAYS if len(scaled) <= MANY_ROWS else FEW_RAYS))
        rays = np.tile(np.column_stack([np.cos(angles), np.sin(angles)]) @ stretch.T, (len(levels), 1))
        lengths = self._crossings(rays * widths, levels.repeat(len(angles)), FARTHEST / np.hypot(*rays.T))
        return (self.lowest + lengths[:, None] * rays * widths).reshape(len(levels), len(angles), 2)

    def _crossings(self, rays: Floats, levels: Floats, longest: Floats) -> Floats:
        """Newton's method, which on a convex function closes in from outside."""
        lengths, open_rays = np.minimum(0.5, longest), np.arange(len(rays))
        for _ in range(40):
            ray, length = rays[open_rays], lengths[open_rays]
            errors, slopes = np.zeros((2, len(ray)))
            for block in blocks(len(self.residuals), len(ray)):
                checkpoint()
                misses = self._misses(self.lowest + length[:, None] * ray, block)
                errors += summed_loss(self.loss, misses)
                slopes -= np.vecdot(self.loss.slope(misses) @ self.columns[block], ray)
            excess = errors - levels[open_rays]
            with np.errstate(all="ignore"):
                better = np.where(slopes > 0, length - excess / slopes, np.where(excess > 0, 0, 4 * length))
            lengths[open_rays] = better.clip(0, longest[open_rays])
            open_rays = open_rays[np.abs(lengths[open_rays] - length) > 1e-4 * length]
            if not len(open_rays):
                break
        return lengths


def constraint_outline(coordinates: Coordinates, pair: list[int], reach: float) -> Floats:
    """A loop round the pairs whose penalty is no more than the best fit's: a circle, a diamond or between the two.

    Where one of the pair goes free it is a strip, which runs `reach` either way. With both free there is none.
    """
    penalty, penalised = coordinates.penalty, np.array(pair) >= coordinates.free
    if not (penalty and penalised.any()):
        return np.empty((0, 2))
    best = coordinates.of_best[pair]
    if not penalised.all():
        corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]])
        return np.where(penalised, corners * best, best + corners * reach)
    angles = np.sort(np.append(np.linspace(0, 2 * np.pi, 121), np.arctan2(best[1], best[0]) % (2 * np.pi)))
    rays, budget = np.column_stack([np.cos(angles), np.sin(angles)]), float(penalty.size(best))
    if not budget:
        return 0 * rays
    linear, square = penalty.absolute_share * np.abs(rays).sum(axis=1), 1 - penalty.absolute_share
    return rays * (2 * budget / (linear + np.sqrt(linear**2 + 4 * square * budget)))[:, None]


def mode_of(y: Floats) -> float | None:
    """The value that occurs most often, where there is just one such and it repeats."""
    values, counts = np.unique(y, return_counts=True)
    return float(values[counts.argmax()]) if counts.max() > 1 and (counts == counts.max()).sum() == 1 else None
