"""h_j(x) = [x >= a_j]: a piecewise constant fit that jumps at each knot."""

from dataclasses import dataclass
from typing import Literal

from models.arrays import Floats
from models.bases.base import AdditiveBasis, Positioned, Span, count_parameter
from models.features import Digits, Features, Term


class Steps(Positioned, AdditiveBasis):
    kind: Literal["steps"] = "steps"
    title = "Steps"
    about = "Flat between knots, with a jump at each."

    count: int = count_parameter(3, "Knots", "How many jumps there are.", low=0)

    @property
    def is_smooth(self) -> bool:
        return False

    def along(self, column: int, values: Floats, alone: bool) -> Features:
        return Jumps(column, self.spread(values, alone, ends=False), Span.of(values).length)


@dataclass(frozen=True, eq=False)
class Jumps(Features):
    column: int
    knots: Floats
    scale: float

    def __call__(self, x: Floats) -> Floats:
        # A point on a knot belongs to the right, whatever the round-off.
        return (x[:, [self.column]] - self.knots >= -1e-12 * self.scale).astype(float)

    def __len__(self) -> int:
        return len(self.knots)

    def terms(self, digits: Digits) -> list[Term]:
        x = f"x{self.column + 1}"
        return [
            Term(f"[{x} >= {digits.edge(knot, self.scale)}]", f"{x} >= {digits.position(knot, self.scale)}")
            for knot in self.knots
        ]

    def positions(self) -> Floats:
        return self.knots
