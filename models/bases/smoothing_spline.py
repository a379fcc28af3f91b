"""A natural cubic spline with a knot at every distinct x: of all curves, the best under the curvature penalty."""

from dataclasses import replace
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import Basis, Span
from models.bases.splines import NaturalCubics, TruncatedPowers
from models.features import Features, Twin
from models.rows import Rows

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
        """Printed as plain hinges cubed: the natural form divides by gaps between knots, which may be tiny."""
        if (twin := super().twin(x)) is None:
            return None
        jumps = twin.to_weights[2:] / self.to_last()[:-1, None]
        last_but_one = -twin.to_weights[2:].sum(axis=0) / self.to_last()[-1]
        cubes = [jumps, last_but_one, -jumps.sum(axis=0) - last_but_one]
        to_cubes = np.vstack([twin.to_weights[:2], np.zeros((2, len(self) + 1)), *cubes])
        return replace(twin, spellings=[(TruncatedPowers(0, self.span, self.knots, 3), to_cubes)])
