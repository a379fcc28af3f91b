"""A source gives a table, and says what it knows about it."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from models.arrays import Floats, Ints
from models.data.table import Table
from models.part import Part


@dataclass(frozen=True, eq=False)
class Truth:
    """How generated targets came about: y = curve(x) + noise."""

    curve: Callable[[Floats], Floats]
    noise: Callable[[int, Floats, Ints], Floats]  # of a seed, the inputs and their ids
    variance: Callable[[Floats], Floats]  # of the noise at these inputs
    weights: Floats | None = None  # the intercept and one for each input, where the curve is linear


@dataclass(frozen=True, eq=False)
class Supply:
    table: Table
    inputs: tuple[str, ...]  # used unless the user picks others
    targets: tuple[str, ...]
    ids: Ints | None = None  # None: the row numbers
    roles: Ints | None = None  # None: the split decides
    truths: dict[str, Truth] = field(default_factory=dict)  # by target


class Source(Part):
    @abstractmethod
    def supply(self) -> Supply: ...
