"""Cells as text, and their shapes.

A shape is a cell with every digit turned to 9. A million numbers have a few dozen shapes, so a column's
format is decided on all of its cells for the price of a few dozen pattern matches.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from models.lazy import cached_property

JOINT = "\0"  # between the packed cells of a column
STORED = "\1"  # before a number that a workbook stores as a number, whose point is beyond doubt

# In lower case. #div/9! is the shape of #div/0!, so that shapes can be looked up as well.
GAP_MARKS = frozenset(
    {"", "?", "??", ".", "..", "...", "…", "-", "--", "---", "–", "—", "−", "*", "na", "n/a", "n.a.", "n.a", "<na>"}
    | {"nan", "-nan", "nat", "null", "(null)", "\\n", "missing", "(blank)", "n.d.", "k.a.", "$-", "$ -"}
    | {"#n/a", "#na", "#nv", "#div/0!", "#div/9!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#wert!", "#error!"}
)
# Among words these are answers; among numbers they are gaps.
NUMERIC_GAP_MARKS = GAP_MARKS | {"none", "nil", "nd", "unknown"}

_PACK_CHARACTERS = 20_000
_TO_NINES = bytes.maketrans(b"012345678", b"999999999")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_FULL_WIDTH = re.compile("[！-～]")


class Row(NamedTuple):
    line: int
    cells: list[str]


def plain_width(text: str) -> str:
    """Full-width characters as ASCII. Unicode's own folding would also turn 10² into 102."""
    return text if text.isascii() else _FULL_WIDTH.sub(lambda found: chr(ord(found[0]) - 0xFEE0), text)


def shape_of(text: str) -> str:
    return plain_width(text).encode().translate(_TO_NINES).decode()


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in NUMERIC_GAP_MARKS


def shown(cell: str, longest: int = 80) -> str:
    text = " ".join(cell.strip()[: 4 * longest].replace(STORED, "").split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def guarded(text: str) -> str:
    """With the apostrophe that keeps a spreadsheet from running it as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that holds something."""
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index].strip()), 0)


class Cells:
    """One column, packed into a few long strings: a string for each cell would take six times the memory."""

    def __init__(self) -> None:
        self.packs: list[str] = []

    def __iter__(self) -> Iterator[str]:
        for pack in self.packs:
            yield from pack.split(JOINT)

    def add(self, cells: Sequence[str]) -> None:
        if self.packs and len(self.packs[-1]) < _PACK_CHARACTERS:
            self.packs[-1] += JOINT + JOINT.join(cells)
        else:
            self.packs.append(JOINT.join(cells))

    def is_blank(self) -> bool:
        return not any(pack.replace(JOINT, "").strip() for pack in self.packs)

    def sample(self, size: int = 300) -> list[str]:
        """Cells that are not gaps, from all along the column."""
        share = size // len(self.packs) + 1
        found: list[str] = []
        for pack in self.packs:
            # A short column is sampled evenly; a long one at the start of each pack, which needs no full split.
            cells = pack.split(JOINT) if share > 30 else pack.split(JOINT, share)[:share]
            filled = [cell for cell in cells[:: len(cells) // share or 1] if not is_gap(cell)]
            found += filled or [cell for cell in dict.fromkeys(pack.split(JOINT)) if not is_gap(cell)][:share]
        return found

    def first_of_shape(self, shape: str) -> str:
        for pack in self.packs:
            start = f"{JOINT}{shape_of(pack)}{JOINT}".find(f"{JOINT}{shape}{JOINT}")
            if start >= 0:
                return pack[start : start + len(shape)]
        raise KeyError(shape)

    @cached_property
    def shapes(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for pack in self.packs:
            counts.update(shape_of(pack).split(JOINT))
        return counts
