"""u, ..., u^r and (u - a_j)+^r: polynomial pieces that join smoothly at the knots a_j. u is x mapped to [-1, 1]."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import AdditiveBasis, Positioned, Span, count_parameter
from models.features import Digits, Features, Term, Twin
from models.part import parameter
from models.solvers.batches import tabulated
from models.solvers.bsplines import BSplines


class Spline(Positioned, AdditiveBasis):
    kind: Literal["spline"] = "spline"
    title = "Spline"
    about = "Straight, quadratic or cubic pieces, joined as smoothly as they can be at the knots."

    count: int = count_parameter(3, "Knots", "How many joins there are.", low=0)
    degree: Literal[1, 2, 3] = parameter(
        3, "Pieces", "The degree of each piece.", options={1: "Linear", 2: "Quadratic", 3: "Cubic"}
    )

    @property
    def is_smooth(self) -> bool:
        return self.degree > 1

    def along(self, column: int, values: Floats, alone: bool) -> Features:
        return TruncatedPowers(column, Span.of(values), self.spread(values, alone, ends=False), self.degree)


class NaturalSpline(Positioned, AdditiveBasis):
    kind: Literal["natural_spline"] = "natural_spline"
    title = "Natural spline"
    about = "A cubic spline that runs straight beyond its outer knots, which calms the edges."

    count: int = count_parameter(5, "Knots", "How many knots there are, counting the outer two.", low=2)

    def along(self, column: int, values: Floats, alone: bool) -> Features:
        return NaturalCubics(column, Span.of(values), self.spread(values, alone, ends=True))


@dataclass(frozen=True, eq=False)
class Knotted(Features):
    column: int
    span: Span
    knots: Floats  # in the units of x

    def u(self, x: Floats) -> Floats:
        return self.span.mapped(x[:, [self.column]])

    def hinges(self, x: Floats) -> Floats:
        return np.maximum(self.u(x) - self.span.mapped(self.knots), 0)

    def hinge_formulas(self, digits: Digits) -> list[str]:
        shifted = (digits.minus(f"u{self.column + 1}", knot, 0.1) for knot in self.span.mapped(self.knots))
        return [f"max(0, {each.strip('()')})" for each in shifted]

    def knot_label(self, index: int) -> str:
        return f"knot {index + 1}(x{self.column + 1})"

    def definitions(self, digits: Digits) -> dict[str, str]:
        return self.span.definition(self.column, digits)

    def positions(self) -> Floats:
        return self.knots

    def twin_from(self, splines: BSplines, to_weights: Floats, x: Floats) -> Twin:
        def columns(at: Floats) -> Floats:
            return splines(self.u(at)[:, 0])

        def bends(at: Floats) -> Floats:
            return splines.bends(self.u(at)[:, 0]) / self.span.half**2

        training = tabulated(columns, x, len(self))
        return Twin(columns, training, np.column_stack([np.eye(len(self) + 1)[0], to_weights]), bends=bends)


@dataclass(frozen=True, eq=False)
class TruncatedPowers(Knotted):
    degree: int

    def __call__(self, x: Floats) -> Floats:
        return np.hstack([self.u(x) ** np.arange(1, self.degree + 1), self.hinges(x) ** self.degree])

    def __len__(self) -> int:
        return self.degree + len(self.knots)

    def terms(self, digits: Digits) -> list[Term]:
        raised = ["", "", "^2", "^3"]
        powers = [Term(f"u{self.column + 1}{raised[power]}") for power in range(1, self.degree + 1)]
        hinges = enumerate(self.hinge_formulas(digits))
        return powers + [Term(hinge + raised[self.degree], self.knot_label(j)) for j, hinge in hinges]

    def twin(self, x: Floats) -> Twin | None:
        splines = BSplines.free(self.span.mapped(self.knots), self.degree)
        return self.twin_from(splines, np.vstack([splines.first_piece(), splines.jumps()]), x) if splines else None


class NaturalCubics(Knotted):
    """u, and d_k - d_(K-1) with d_k = ((u - a_k)+^3 - (u - a_K)+^3) / (a_K - a_k): the cubes and squares cancel."""

    def __call__(self, x: Floats) -> Floats:
        if len(self.knots) < 3:
            return self.u(x)
        cubes = self.hinges(x)
        cubes *= cubes * cubes  # several times quicker than a power
        d = (cubes[:, :-1] - cubes[:, -1:]) / self.to_last()
        return np.hstack([self.u(x), d[:, :-1] - d[:, -1:]])

    def __len__(self) -> int:
        return max(len(self.knots) - 1, 1)

    def to_last(self) -> Floats:
        return (self.knots[-1:] - self.knots[:-1]) / self.span.half

    def terms(self, digits: Digits) -> list[Term]:
        hinges = self.hinge_formulas(digits)
        d = [f"({hinges[k]}^3 - {hinges[-1]}^3)/{digits.number(gap)}" for k, gap in enumerate(self.to_last())]
        cubics = [Term(f"({each} - {d[-1]})", self.knot_label(k)) for k, each in enumerate(d[:-1])]
        return [Term(f"u{self.column + 1}"), *cubics]

    def twin(self, x: Floats) -> Twin | None:
        splines = BSplines.natural(self.span.mapped(self.knots))
        if splines is None:
            return None
        weights = splines.jumps()[:-2] * self.to_last()[:-1, None]
        return self.twin_from(splines, np.vstack([splines.first_piece()[:2], weights]), x)
