"""h_j(x) = logistic((x - c_j) / s): smooth steps."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

from models.arrays import Floats
from models.bases.base import AdditiveBasis, Positioned, Span, count_parameter
from models.features import Digits, Features, Term
from models.part import parameter


class Sigmoids(Positioned, AdditiveBasis):
    kind: Literal["sigmoids"] = "sigmoids"
    title = "Sigmoids"
    about = "Smooth steps. Each weight lifts everything to the right of its centre."

    count: int = count_parameter(5, "Sigmoids", "How many smooth steps there are.")
    width: float = parameter(
        0.3, "Width", "How gently a step rises, in average gaps between centres.", low=0.02, high=5, log=True
    )

    def along(self, column: int, values: Floats, alone: bool) -> Features:
        centres = self.spread(values, alone, ends=False)
        gap = Span.of(values).length / (len(centres) + 1)
        return Ramps(column, centres, np.full(len(centres), self.width * gap))


@dataclass(frozen=True, eq=False)
class Ramps(Features):
    column: int
    centres: Floats
    widths: Floats

    def __call__(self, x: Floats) -> Floats:
        return expit((x[:, [self.column]] - self.centres) / self.widths)

    def __len__(self) -> int:
        return len(self.centres)

    def terms(self, digits: Digits) -> list[Term]:
        x = f"x{self.column + 1}"
        return [
            Term(f"logistic({digits.minus(x, c, s)}/{digits.number(s)})", f"rise {j + 1}({x})")
            for j, (c, s) in enumerate(zip(self.centres, self.widths, strict=True))
        ]

    def positions(self) -> Floats:
        return self.centres
