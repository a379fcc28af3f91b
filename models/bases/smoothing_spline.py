"""A natural cubic spline with a knot at every distinct x: of all curves, the best under the curvature penalty."""

from dataclasses import replace
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import Basis, Span
from models.bases.splines import NaturalCubics, TruncatedPowers
from models.features import Features, Twin
from models.rows import Rows
from models.solvers.banded_spline import NaturalCurve

MAX_KNOTS = 400
THINNED_KNOTS = 200
SAME = 1e-4  # x values closer than this share of a usual gap share a knot


class SmoothingSpline(Basis):
    kind: Literal["smoothing_spline"] = "smoothing_spline"
    title = "Smoothing spline"
    about = (
        f"A knot at every distinct x (past {MAX_KNOTS} of them, at {THINNED_KNOTS}). "
        "It passes through the points until the curvature penalty calms it."
    )

    def place(self, rows: Rows) -> Features:
        span, knots = Span.of(rows.x), np.unique(rows.x)
        if len(knots) > 1:
            gaps = np.diff(knots)
            usual = np.sort(gaps)[3 * (len(gaps) - 1) // 4]
            knots = knots[np.append(True, gaps > max(SAME * usual, 1e-13 * span.length))]
        if len(knots) > MAX_KNOTS:
            knots = knots[np.linspace(0, len(knots) - 1, THINNED_KNOTS).round().astype(int)]
        return DataCubics(0, span, knots)

    def obstacle(self, rows: Rows) -> str | None:
        return "A smoothing spline is a curve in one input. Choose one, or use MARS." if rows.inputs != 1 else None


class DataCubics(NaturalCubics):
    def positions(self) -> Floats:
        """The knots are the points themselves, so there are none to drag."""
        return np.empty(0)

    def twin(self, x: Floats) -> Twin | None:
        twin = super().twin(x)
        return twin and replace(twin, spellings=[self.as_cubes(twin.to_weights)])

    def as_cubes(self, weights: Floats) -> tuple[Features, Floats]:
        """It prints as plain hinges cubed: the natural form divides by gaps between knots, which may be tiny."""
        jumps = (weights[2:].T / self.to_last()[:-1]).T
        last_but_one = -weights[2:].sum(axis=0) / self.to_last()[-1]
        ends = [last_but_one, -jumps.sum(axis=0) - last_but_one]
        on_cubes = np.concatenate([weights[:2], np.zeros_like(weights[:2]), jumps, ends])
        return TruncatedPowers(0, self.span, self.knots, 3), on_cubes

    def weights_of(self, curve: NaturalCurve) -> Floats:
        """The intercept and the weights that give this curve on the same knots."""
        slope = curve.end_slopes[0] * self.span.half
        line = [curve.heights[0] - slope * self.span.mapped(self.knots[:1])[0], slope]
        return np.concatenate([line, curve.cubes[:-2] * self.span.half**3 * self.to_last()[:-1]])
