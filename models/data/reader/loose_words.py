"""Between spaces, an unquoted name such as New York at either end of a row is one cell."""

from collections.abc import Iterator
from itertools import chain, takewhile

from models.data.reader.cells import Row
from models.data.reader.head import take_head
from models.data.reader.profile import has_comment_sign, kind_of, rows_with_values


def with_names_joined(rows: Iterator[Row]) -> Iterator[Row]:
    head = take_head(rows)
    valued = [row.cells for row in rows_with_values(head)]
    rows = chain(head, rows)
    if len(set(map(len, valued))) > 1:
        for step in (1, -1):
            if values := _values_before_name([cells[::step] for cells in valued]):
                return (_joined(row, values, step) for row in rows)
    return rows


def _leading_values(cells: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda cell: kind_of(cell) != "word", cells))


def _values_before_name(rows: list[list[str]]) -> int:
    """How many values each row starts with, if words of varying length follow them and end it; otherwise 0."""
    count = _leading_values(rows[len(rows) // 2])
    names = [cells[count:] for cells in rows if _leading_values(cells) == count < len(cells)]
    worded = sum(kind_of(name[-1]) == "word" for name in names)
    varied = len(set(map(len, names))) > 1
    return count if varied and len(names) >= 0.8 * len(rows) and 2 * worded > len(names) else 0


def _joined(row: Row, values: int, step: int) -> Row:
    cells = row.cells[::step]
    if len(cells) <= values + 1 or has_comment_sign(row.cells) or _leading_values(cells) != values:
        return row
    return Row(row.line, [*cells[:values], " ".join(cells[values:][::step])][::step])
