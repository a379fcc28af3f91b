"""sin(2 pi k x / P) and cos(2 pi k x / P) for k = 1 ... count: a Fourier series of period P."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import AdditiveBasis, Span
from models.features import Digits, Features, Term
from models.part import parameter


class Sines(AdditiveBasis):
    kind: Literal["sines"] = "sines"
    title = "Sine waves"
    about = "Sines and cosines of rising frequency. The fit repeats itself after one period."
    size_name = "count"
    nested = True

    count: int = parameter(2, "Waves", "How many frequencies there are; each has a sine and a cosine.", low=1, high=30)
    period: float = parameter(
        1.0,
        "Period",
        "The slowest wave's length, in the units of x. With several inputs it is the first one's; "
        "the others' are twice their range.",
        anchor="x",
    )

    def along(self, column: int, values: Floats, alone: bool) -> Features:
        span = Span.of(values)
        period = self.period if column == 0 else 2 * span.length
        # Whole periods can be dropped from x, which keeps the printed phase short.
        return Waves(column, self.count, period, period * float(np.trunc(span.low / period)))


@dataclass(frozen=True, eq=False)
class Waves(Features):
    column: int
    count: int
    period: float
    start: float

    def __call__(self, x: Floats) -> Floats:
        angles = 2 * np.pi * (x[:, [self.column]] - self.start) / self.period * np.arange(1, self.count + 1)
        waves = np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(len(x), len(self))
        # sin(pi) is 1e-16 in floating point, which standardising would blow up into a feature.
        return np.where(np.abs(waves) < 1e-12, 0.0, waves)

    def __len__(self) -> int:
        return 2 * self.count

    def terms(self, digits: Digits) -> list[Term]:
        exact, x = Digits(15), f"x{self.column + 1}"  # an error in the period grows with every cycle
        turns = exact.minus(x, self.start, self.period) + ("" if self.period == 1 else f"/{exact.number(self.period)}")
        return [
            Term(f"{wave}({2 * k}*pi*{turns})", f"{wave} {k}({x})")
            for k in range(1, self.count + 1)
            for wave in ("sin", "cos")
        ]
