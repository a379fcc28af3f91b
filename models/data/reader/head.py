"""The first rows of a file, from which its layout is judged."""

from collections.abc import Iterator

from models.data.reader.cells import Row
from models.data.reader.profile import VALUE_KINDS, has_comment_sign, kind_of

_ROWS_WITH_VALUES = 120
_MOST_ROWS = 2_000
_MOST_CELLS = 40_000


def take_head(rows: Iterator[Row]) -> list[Row]:
    """Rows that hold something, reaching well past any comments and titles. The rest stay in `rows`."""
    head: list[Row] = []
    with_values = cells = 0
    for row in rows:
        if not "".join(row.cells).strip():
            continue
        head.append(row)
        cells += len(row.cells)
        with_values += not has_comment_sign(row.cells) and any(kind_of(cell) in VALUE_KINDS for cell in row.cells[:30])
        if with_values >= _ROWS_WITH_VALUES or len(head) >= _MOST_ROWS or cells >= _MOST_CELLS:
            break
    return head
