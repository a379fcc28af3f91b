"""What reading a file gives: the table with an account of how it was read, or a question."""

from dataclasses import dataclass

from models.data.reader.options import DateOrder, DecimalMark, ReadOptions, Separator
from models.data.table import ColumnKind, Table
from models.errors import Refusal


@dataclass(frozen=True)
class ColumnReport:
    name: str
    kind: ColumnKind
    format: str  # in words, such as "number, decimal comma, in %"
    gaps: int  # includes the unreadable cells
    unreadable: int = 0  # cells that hold something, but not a value in this format
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    is_index: bool = False


@dataclass(frozen=True)
class LeftOut:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Suggestion:
    inputs: tuple[str, ...]
    target: str
    split: str | None = None  # a train/test column


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    separator: Separator | None  # None for a workbook
    decimal: DecimalMark  # that of most columns
    header: int | None  # the line that holds the names
    sheet: str | None
    sheets: tuple[str, ...]
    columns: tuple[ColumnReport, ...]
    left_out: tuple[LeftOut, ...]  # the first hundred
    left_out_count: int
    notes: tuple[str, ...]  # assumptions and losses; whoever shows the table must show these
    preview: tuple[tuple[str, ...], ...]  # the first rows as written, a cell for each column
    suggestion: Suggestion


class Question(Refusal):
    """The file can be read in several ways. Each answer is a label and the options to read it again with."""

    def __init__(self, text: str, answers: tuple[tuple[str, ReadOptions], ...]) -> None:
        super().__init__(text)
        self.answers = answers

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.answers)
