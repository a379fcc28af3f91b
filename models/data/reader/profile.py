"""What the rows of a table look like, judged from its first lines, so that other lines stand out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from models.data.reader.cells import Row, extent, is_gap, shape_of
from models.data.reader.dates import date_parts
from models.data.reader.numerals import is_worded, numeral_of

CellKind = Literal["gap", "word", "number", "measure", "date"]  # a measure is a number with a worded unit
VALUE_KINDS: tuple[CellKind, ...] = ("number", "measure", "date")
_RULE = re.compile(r"[-=_+:|*~─━\s]*(?:---|===|___|───|:-|-:)[-=_+:|*~─━\s]*|```\w*")


def kind_of(cell: str) -> CellKind:
    if is_gap(cell):
        return "gap"
    return _kind_of_shape(shape_of(cell)) if len(cell) <= 100 else "word"


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> CellKind:
    if numeral := numeral_of(shape):
        return "measure" if is_worded(numeral.unit) else "number"
    return "date" if date_parts(shape) else "word"


def has_comment_sign(cells: Sequence[str]) -> bool:
    first = cells[0].lstrip()
    return first.startswith(("#", "//")) and not is_gap(first)


def is_rule(cells: Sequence[str]) -> bool:
    """A line drawn with dashes, or the fence around pasted text."""
    text = " ".join(cells).strip()
    return len(text) < 2000 and bool(_RULE.fullmatch(text))


def rows_with_values(rows: Sequence[Row], looked_at: int | None = None) -> list[Row]:
    """Comments count only where nothing else holds a value: #1, #2 may be labels."""
    found = [row for row in rows if any(kind_of(cell) in VALUE_KINDS for cell in row.cells[:looked_at])]
    return [row for row in found if not has_comment_sign(row.cells)] or found


def usual_width(rows: Sequence[Row]) -> int:
    """Wide rows weigh more, since the details above a table are narrow and may be many."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width] * min(width, 4), width))


@dataclass(frozen=True)
class Profile:
    width: int
    used: tuple[int, ...]  # the columns that most rows fill
    typed: dict[int, CellKind]  # the columns that hold values

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Profile":
        width = usual_width(rows)
        usual = [row.cells for row in rows if len(row.cells) == width]
        used, typed = [], {}
        for index, cells in enumerate(zip(*usual, strict=True)):
            if 2 * sum(bool(cell.strip()) for cell in cells) >= len(cells):
                used.append(index)
            kinds = Counter(map(kind_of, cells))
            filled = len(cells) - kinds["gap"]
            kind = max(VALUE_KINDS, key=kinds.__getitem__)
            if kinds[kind] and 2 * kinds[kind] >= filled and (kind != "measure" or filled > 1):
                typed[index] = kind
        width = max(map(extent, usual))
        return cls(width, tuple(used or range(width)), typed)

    def fits(self, cells: Sequence[str]) -> tuple[int, int]:
        """How many cells of the value columns hold their kind of value, and how many hold something else."""
        kinds = [(kind_of(cells[index]), kind) for index, kind in self.typed.items() if index < len(cells)]
        fitting = sum(found == wanted for found, wanted in kinds)
        return fitting, sum(found != "gap" for found, _ in kinds) - fitting

    def filled(self, cells: Sequence[str]) -> list[str]:
        return [text for index in self.used if index < len(cells) and (text := cells[index].strip())]

    def is_comment(self, cells: Sequence[str]) -> bool:
        return has_comment_sign(cells) and (0 in self.typed or extent(cells) > self.width or not self.fits(cells)[0])

    def is_data(self, cells: Sequence[str]) -> bool:
        """Plainly a row of the table."""
        fitting, misfitting = self.fits(cells)
        return fitting > 0 and not misfitting and 2 * len(self.filled(cells)) > len(self.used)

    def is_wordy(self, cells: Sequence[str]) -> bool:
        """Has words where the table has values, across most of its width."""
        fitting, misfitting = self.fits(cells)
        return misfitting > 0 and not fitting and 2 * len(self.filled(cells)) >= len(self.used)
