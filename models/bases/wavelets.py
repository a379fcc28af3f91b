"""One shape, halved in width from level to level and shifted to tile the range of x."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import AdditiveBasis, Span
from models.features import Digits, Features, Term
from models.part import parameter

MARGIN = 0.01  # the tiles reach a little past the data, so that no end point sits on an edge


class Wavelets(AdditiveBasis):
    kind: Literal["wavelets"] = "wavelets"
    title = "Wavelets"
    about = "Little waves at several scales: wide ones for the outline, narrow ones for detail."
    size_name = "levels"
    nested = True

    levels: int = parameter(3, "Levels", "Each level has twice the wavelets of the last, half as wide.", low=1, high=7)
    family: Literal["haar", "ricker"] = parameter(
        "haar",
        "Family",
        "Haar wavelets are square; Ricker wavelets are smooth.",
        options={"haar": "Haar", "ricker": "Ricker"},
    )

    @property
    def is_smooth(self) -> bool:
        return self.family != "haar"

    def along(self, column: int, values: Floats, alone: bool) -> Features:
        span = Span.of(values)
        start, length = span.low - MARGIN * span.length, (1 + 2 * MARGIN) * span.length
        tiles = np.array([((k + 0.5) / 2**j, 0.5 / 2**j) for j in range(self.levels) for k in range(2**j)])
        shape = Haar if self.family == "haar" else Ricker
        return shape(column, start + length * tiles[:, 0], length * tiles[:, 1])


@dataclass(frozen=True, eq=False)
class Tiles(Features):
    column: int
    centres: Floats
    halves: Floats

    def __len__(self) -> int:
        return len(self.centres)

    def offsets(self, x: Floats) -> Floats:
        """-1 at a tile's left edge and 1 at its right."""
        return (x[:, [self.column]] - self.centres) / self.halves

    def labelled(self, formulas: list[str]) -> list[Term]:
        return [Term(formula, f"wavelet {j + 1}(x{self.column + 1})") for j, formula in enumerate(formulas)]


class Haar(Tiles):
    def __call__(self, x: Floats) -> Floats:
        t = self.offsets(x) + 1e-9  # a point on an edge belongs to the right, whatever the round-off
        return ((t >= -1) & (t < 0)).astype(float) - ((t >= 0) & (t < 1))

    def terms(self, digits: Digits) -> list[Term]:
        x, formulas = f"x{self.column + 1}", []
        for centre, half in zip(self.centres, self.halves, strict=True):
            left, middle, right = (digits.edge(centre + side * half, half) for side in (-1, 0, 1))
            formulas.append(f"([{left} <= {x} < {middle}] - [{middle} <= {x} < {right}])")
        return self.labelled(formulas)


class Ricker(Tiles):
    def __call__(self, x: Floats) -> Floats:
        t = self.offsets(x)
        return (1 - t**2) * np.exp(-(t**2) / 2)

    def terms(self, digits: Digits) -> list[Term]:
        squares = [
            f"({digits.minus(f'x{self.column + 1}', centre, half)}/{digits.number(half)})^2"
            for centre, half in zip(self.centres, self.halves, strict=True)
        ]
        return self.labelled([f"(1 - {square})*exp(-{square}/2)" for square in squares])
