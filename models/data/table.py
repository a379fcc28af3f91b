"""Named columns of equal length, wherever they came from."""

from dataclasses import dataclass
from typing import Literal

from models.arrays import Floats
from models.lazy import cached_property

DAY_MS = 86_400_000  # dates are held as days since 1970

ColumnKind = Literal["number", "date", "category", "text"]


@dataclass(frozen=True, eq=False)
class Column:
    """NaN is a gap. A date is days since 1970, a category an index into `levels`; free text is all gaps."""

    name: str
    kind: ColumnKind
    values: Floats
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Column names are unique and not empty."""

    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def result_names(target: str) -> tuple[str, str]:
    """The columns that a download adds for its target."""
    return f"fitted {target}", f"residual {target}"
