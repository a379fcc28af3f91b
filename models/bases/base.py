"""What every basis has, and the ways of laying one out along the data."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from models.arrays import Flags, Floats
from models.features import Digits, Features, Inputs, Joined
from models.part import LARGEST, Part, parameter
from models.rows import Rows

MAX_FEATURES = 1000
MAX_POSITIONS = 60

Bounded = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]


class Basis(Part):
    size_name: ClassVar[str | None] = None  # the parameter that sets the number of features
    is_adaptive: ClassVar[bool] = False  # whether placing it looks at y
    nested: ClassVar[bool] = False  # on one input, a smaller size gives the leading features of a larger, on any rows
    fixed: ClassVar[bool] = False  # the features are the same whatever the rows

    @property
    def is_smooth(self) -> bool:
        """Whether its features have second derivatives."""
        return True

    @abstractmethod
    def place(self, rows: Rows) -> Features:
        """The features, laid out on the training rows."""

    def steps(self, rows: Rows) -> list[tuple[Features, str]]:
        """The features on the way to their placing, each with a note on what just happened."""
        return [(self.place(rows), "")]

    def at_sizes(self, sizes: Sequence[int], rows: Rows) -> list[Features] | None:
        """The features at each of some rising sizes, where that is quicker than placing them one by one."""
        return None

    def obstacle(self, rows: Rows) -> str | None:
        """Why this basis cannot be placed on these rows, and what to do instead."""
        return None


class AdditiveBasis(Basis):
    """A basis of one input. With several, each gets its own copy and a 0/1 input enters as it is."""

    @abstractmethod
    def along(self, column: int, values: Floats, alone: bool) -> Features: ...

    def place(self, rows: Rows) -> Features:
        if rows.inputs == 1:
            return self.along(0, rows.x[:, 0], alone=True)
        flags = indicators(rows.x)
        curved = [self.along(int(column), rows.x[:, column], alone=False) for column in np.flatnonzero(~flags)]
        return Joined((*curved, Inputs(tuple(np.flatnonzero(flags).tolist()))))


class Positioned(Basis):
    """A basis with knots or centres, which are spread by a rule until the user moves one."""

    size_name = "count"
    count: int
    spacing: Literal["even", "quantiles"] = parameter(
        "even",
        "Spacing",
        "Even steps across the training range, or equal numbers of training points between neighbours.",
        options={"even": "Even", "quantiles": "At quantiles"},
        folded=True,
        resets="positions",
    )
    positions: tuple[Bounded, ...] | None = Field(None, max_length=MAX_POSITIONS)

    def spread(self, values: Floats, alone: bool, *, ends: bool) -> Floats:
        """Sorted, distinct positions; with `ends`, the outer two lie on the outermost points."""
        if alone and self.positions is not None:
            return np.unique(np.array(self.positions, float))
        shares = _even_shares(self.count, ends)
        if self.spacing == "quantiles":
            return np.unique(np.quantile(values, shares))
        span = Span.of(values)
        return np.unique(span.low + shares * span.length)


@cache
def _even_shares(count: int, ends: bool) -> Floats:
    return np.linspace(0, 1, count) if ends and count > 1 else np.linspace(0, 1, count + 2)[1:-1]


def count_parameter(default: int, label: str, about: str, low: int = 1) -> Any:
    return parameter(default, label, about, low=low, high=MAX_POSITIONS, resets="positions")


def indicators(x: Floats) -> Flags:
    """Which inputs only take the values 0 and 1, as a category's do."""
    flags = ((x[:50] == 0) | (x[:50] == 1)).all(axis=0)  # the first rows rule out most inputs cheaply
    flags[flags] = ((x[:, flags] == 0) | (x[:, flags] == 1)).all(axis=0)
    return flags


@dataclass(frozen=True)
class Span:
    """The range of one input, and the map u = (x - centre)/half that takes it to [-1, 1]."""

    centre: float
    half: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        low, high = float(values.min()), float(values.max())
        half = (high - low) / 2
        return cls((low + high) / 2, half if half > 1 / LARGEST else max(1.0, abs(low) * 1e-9))

    @property
    def low(self) -> float:
        return self.centre - self.half

    @property
    def length(self) -> float:
        return 2 * self.half

    def mapped(self, values: Floats) -> Floats:
        return (values - self.centre) / self.half

    def definition(self, column: int, digits: Digits) -> dict[str, str]:
        shifted = digits.minus(f"x{column + 1}", self.centre, self.half)
        return {f"u{column + 1}": f"{shifted}/{digits.number(self.half)}"}
