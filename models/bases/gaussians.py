"""h_j(x) = exp(-|x - c_j|^2 / 2 s^2): bumps on chosen centres, or one on every training point."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from models.arrays import Floats
from models.bases.base import MAX_FEATURES, Basis, Positioned, Span, count_parameter
from models.features import Digits, Features, Term
from models.part import parameter
from models.rows import Rows
from models.solvers.centres import cluster_centres


class Gaussians(Positioned):
    kind: Literal["gaussians"] = "gaussians"
    title = "Gaussians"
    about = "Bell-shaped bumps. Each weight moves the curve only near its own centre."

    count: int = count_parameter(5, "Bumps", "How many Gaussians there are.")
    width: float = parameter(
        1.0, "Width", "A bump's standard deviation, in average gaps between centres.", low=0.1, high=10, log=True
    )

    def place(self, rows: Rows) -> Features:
        ranges = _ranges(rows.x)
        if rows.inputs == 1:
            centres = self.spread(rows.x[:, 0], alone=True, ends=True)[:, None]
        else:
            centres = cluster_centres(rows.x / ranges, self.count) * ranges
        gap = 1 / max(len(centres) - 1, 1) ** (1 / rows.inputs)
        return Bumps(centres, np.full(len(centres), self.width * gap), ranges)


class Radial(Basis):
    kind: Literal["radial"] = "radial"
    title = "One per point"
    about = "A radial basis function on every training point. It can hit them all, so the width is everything."

    width: float = parameter(
        0.1, "Width", "A bump's standard deviation, as a share of the range of x.", low=0.003, high=3, log=True
    )

    def place(self, rows: Rows) -> Features:
        centres = rows.x[np.lexsort(rows.x.T[::-1])]
        return Bumps(centres, np.full(len(centres), self.width), _ranges(rows.x))

    def obstacle(self, rows: Rows) -> str | None:
        if len(rows) > MAX_FEATURES:
            return f"One function per point is limited to {MAX_FEATURES:,} training points. Use Gaussians instead."
        return None


@dataclass(frozen=True, eq=False)
class Bumps(Features):
    centres: Floats  # (features, inputs)
    widths: Floats  # in units of `ranges`
    ranges: Floats  # of each input, so that no input counts for more through its units

    def __call__(self, x: Floats) -> Floats:
        origin = self.centres[:1].sum(axis=0)  # subtracting before dividing keeps the digits of timestamps
        points, centres = (x - origin) / self.ranges, (self.centres - origin) / self.ranges
        # Built a feature at a time and in place, which is the layout that the solvers want.
        squared = (
            np.square(centres - points.T)
            if x.shape[1] == 1
            else scipy.spatial.distance.cdist(centres, points, "sqeuclidean")
        )
        squared /= -2 * self.widths[:, None] ** 2
        return np.exp(squared, out=squared).T

    def __len__(self) -> int:
        return len(self.centres)

    def terms(self, digits: Digits) -> list[Term]:
        terms = []
        for j, (centre, width) in enumerate(zip(self.centres, self.widths, strict=True)):
            squares = [
                f"({digits.minus(f'x{i + 1}', c, s)}/{digits.number(s)})^2"
                for i, (c, s) in enumerate(zip(centre, width * self.ranges, strict=True))
            ]
            distance = squares[0] if len(squares) == 1 else f"({' + '.join(squares)})"
            terms.append(Term(f"exp(-{distance}/2)", f"bump {j + 1}"))
        return terms

    def positions(self) -> Floats:
        return self.centres[:, 0] if len(self.ranges) == 1 else super().positions()


def _ranges(x: Floats) -> Floats:
    return np.array([Span.of(values).length for values in x.T])
