"""What a basis becomes once it is placed on training rows: fixed functions of the inputs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats
from models.formula.spell import readable


@dataclass(frozen=True)
class Digits:
    """Writes the constants of a formula to a chosen precision."""

    count: int = 3

    def number(self, value: float) -> str:
        rounded = float(f"{value:.{self.count}g}") + 0.0
        mantissa, _, exponent = (f"{rounded:.{self.count}g}" if abs(rounded) >= 1e6 else repr(rounded)).partition("e")
        return mantissa.removesuffix(".0") + (f"e{int(exponent)}" if exponent else "")

    def position(self, value: float, scale: float) -> str:
        """A place on an axis: its precision follows `scale`, not its distance from zero."""
        decimals = self.count - 1 - math.floor(math.log10(scale))
        return repr(round(float(value), decimals) + 0.0).removesuffix(".0")

    def edge(self, value: float, scale: float) -> str:
        """The place of a jump, rounded down so that a point lying on it stays on its side."""
        fine = Digits(max(self.count, 6))
        unit = 10.0 ** (math.floor(math.log10(scale)) + 1 - fine.count)
        return fine.position(math.floor(value / unit + 1e-3) * unit, scale)

    def minus(self, name: str, value: float, scale: float) -> str:
        """`name - value`, in brackets where it needs them."""
        size = self.position(abs(value), scale)
        return name if float(size) == 0 else f"({name} {'-' if value > 0 else '+'} {size})"


@dataclass(frozen=True)
class Term:
    """One feature, in the language of models/formula, with the inputs called x1, x2, ..."""

    formula: str  # safe to multiply by a weight: sums are in brackets
    short: str = ""  # a label for plots, where the formula is too long for one


@dataclass(frozen=True, eq=False)
class Twin:
    """Well-conditioned columns that, with the constant, span the same functions as some features."""

    columns: Callable[[Floats], Floats]
    training: Floats  # the columns on the training rows
    to_weights: Floats  # [1, columns] = [1, features] @ to_weights
    spellings: list[tuple["Features", Floats]] = field(default_factory=list)  # other ways to print, best first
    rank: int | None = None  # set for orthogonal polynomials: so many have mean square 1 on the rows, the rest are zero
    bends: Callable[[Floats], Floats] | None = None  # the second derivatives of a spline's columns


class Features(ABC):
    """The constant is not among them: every model has it."""

    @abstractmethod
    def __call__(self, x: Floats) -> Floats:
        """A row for each row of `x`, a column for each feature."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def terms(self, digits: Digits) -> list[Term]: ...

    def definitions(self, digits: Digits) -> dict[str, str]:
        """Formulas for the helper variables (u1, u2, ...) that the terms use."""
        return {}

    def twin(self, x: Floats) -> Twin | None:
        """Given where the features themselves are too close to collinear to solve with."""
        return None

    def positions(self) -> Floats:
        """The knots or centres along a single input."""
        return np.empty(0)


def labels_of(features: Features, names: tuple[str, ...]) -> list[str]:
    templates = [term.short or term.formula for term in features.terms(Digits())]
    if len(names) == 1:  # "knot 2(x1)" need not say which input
        templates = [each.removesuffix("(x1)") if each[-5:-4].isdigit() and " " in each else each for each in templates]
    return [readable(each, names) for each in templates]


@dataclass(frozen=True, eq=False)
class Inputs(Features):
    """Some of the inputs, as they are."""

    columns: tuple[int, ...]

    def __call__(self, x: Floats) -> Floats:
        return x if self.columns == tuple(range(x.shape[1])) else x[:, list(self.columns)]

    def __len__(self) -> int:
        return len(self.columns)

    def terms(self, digits: Digits) -> list[Term]:
        return [Term(f"x{column + 1}") for column in self.columns]


@dataclass(frozen=True, eq=False)
class Joined(Features):
    """Several sets of features side by side."""

    parts: tuple[Features, ...]

    def __call__(self, x: Floats) -> Floats:
        return np.hstack([part(x) for part in self.parts])

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def terms(self, digits: Digits) -> list[Term]:
        return [term for part in self.parts for term in part.terms(digits)]

    def definitions(self, digits: Digits) -> dict[str, str]:
        return {name: formula for part in self.parts for name, formula in part.definitions(digits).items()}
