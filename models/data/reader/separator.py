"""Which mark separates the cells: the one that gives even rows full of values."""

import re
from collections.abc import Iterator
from contextlib import suppress

from models.data.reader.cells import Row, shown
from models.data.reader.head import take_head
from models.data.reader.options import ReadOptions, Separator
from models.data.reader.profile import VALUE_KINDS, has_comment_sign, kind_of, rows_with_values, usual_width
from models.data.reader.reading import Question
from models.data.reader.text import DELIMITERS, rows_of
from models.errors import Refusal

# A tab or semicolon is seldom there by chance; commas and spaces also occur inside cells.
_HEAD_START: dict[Separator, float] = {
    "tab": 0.3,
    "semicolon": 0.3,
    "bar": 0.3,
    "comma": 0.2,
    "spaces": 0,
    "aligned": 0,
}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:[\r\n]|$)', re.IGNORECASE)
_CELLS_LOOKED_AT = 30
_SAMPLE = 1_000_000


def find_separator(text: str, options: ReadOptions) -> Separator:
    if options.separator:
        return options.separator
    if declared := _DECLARATION.match(text):
        for name, delimiter in DELIMITERS.items():
            if delimiter == declared[1]:
                return name
    start = text[:_SAMPLE]
    candidates = [name for name in _HEAD_START if DELIMITERS.get(name, "") in start]
    heads = {name: take_head(_rows_until_fault(text, name)) for name in candidates}
    scores = {name: _score(head, name) for name, head in heads.items()}
    best = max(scores, key=scores.__getitem__)
    if not scores[best]:  # one column, whose cells may hold spaces
        return "tab"
    if best == "comma":
        _ask_if_one_column(heads[best], options)
    return best


def _rows_until_fault(text: str, separator: Separator) -> Iterator[Row]:
    with suppress(Refusal):  # a fault under a wrong separator is none; under the right one it comes up again
        yield from rows_of(text, separator)


def _score(head: list[Row], separator: Separator) -> float:
    valued = rows_with_values(head, _CELLS_LOOKED_AT)
    if not (rows := valued or head) or (width := usual_width(rows)) < 2:
        return 0
    even = [row for row in rows if len(row.cells) == width]
    lines = [row for row in head if not has_comment_sign(row.cells)]
    evenness = sum(len(row.cells) == width for row in lines) / max(len(lines), 1)
    if not valued:
        return (evenness + _HEAD_START[separator]) / 100
    cells = [cell.strip() for row in even for cell in row.cells[:_CELLS_LOOKED_AT]]
    in_values = sum(len(cell) for cell in cells if kind_of(cell) in VALUE_KINDS) / sum(map(len, cells))
    named = any(len(row.cells) == width and row.line < even[0].line for row in lines)
    return evenness + in_values + 0.25 * named + _HEAD_START[separator]


def _ask_if_one_column(head: list[Row], options: ReadOptions) -> None:
    """One name above rows such as 1,5 may head one column with a decimal comma, or be a title above two."""
    first, *rows = head
    if len(first.cells) > 1 or has_comment_sign(first.cells) or not rows or rows[0].line > first.line + 1:
        return
    pairs = [row for row in rows if len(row.cells) > 1]
    if pairs and all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(row.cells)) for row in rows):
        example = shown(",".join(pairs[0].cells))
        raise Question(
            f"Is {example} on line {pairs[0].line} one number, or two columns separated by a comma?",
            (("One number", options.changed(separator="tab")), ("Two columns", options.changed(separator="comma"))),
        )
