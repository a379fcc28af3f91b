"""The steps from a file to a table."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain

from models.data.reader.body import Body
from models.data.reader.cells import Row, extent, shown, unguarded
from models.data.reader.columns import read_columns, unique_names
from models.data.reader.formats import check_file, is_workbook
from models.data.reader.head import take_head
from models.data.reader.header import SPACED, find_header
from models.data.reader.limits import check_size
from models.data.reader.loose_words import with_names_joined
from models.data.reader.options import ReadOptions, Separator
from models.data.reader.profile import Profile, has_comment_sign, rows_with_values
from models.data.reader.reading import Question, Reading
from models.data.reader.separator import find_separator
from models.data.reader.suggestion import NO_NUMBERS, suggest
from models.data.reader.text import decode, rows_of
from models.data.reader.workbook import Sheet, Unreadable, sheets_of
from models.data.table import Table
from models.errors import Refusal
from models.progress import portion

_AUTOMATIC = ReadOptions()


def read_table(name: str, content: bytes, options: ReadOptions = _AUTOMATIC) -> Reading:
    """Raises Refusal if the file holds no table, and Question if it can be read in several ways."""
    check_file(shown(name) or "The file", content)
    if is_workbook(content):
        return _read_workbook(content, options)
    text = decode(content)
    separator = find_separator(text, options)
    rows, lines = rows_of(text, separator), max(text.count("\n") or text.count("\r"), 1)
    if separator == "spaces":
        rows = with_names_joined(rows)
    del text  # so that it is freed with the last row, before the numbers take their room
    return _read_rows(rows, lines, separator, options)


def _read_workbook(content: bytes, options: ReadOptions) -> Reading:
    """The first sheet with a fair table; failing that, the one with the most rows."""
    best: Reading | None = None
    refusals: list[Refusal] = []
    with closing(sheets_of(content, options.sheet)) as sheets:
        for sheet in sheets:
            try:
                reading = _read_sheet(sheet, options)
            except (Question, Unreadable):
                raise
            except Refusal as refusal:
                refusals.append(Refusal(f"Sheet '{sheet.name}': {refusal}"))
                continue
            if len(reading.table) >= 5 and sum(column.kind in ("number", "date") for column in reading.columns) > 1:
                return reading
            if best is None or len(reading.table) > len(best.table):
                best = reading
    if best is None:
        raise Refusal(" ".join(map(str, refusals[:3])) or "The workbook is empty.")
    return best


def _read_sheet(sheet: Sheet, options: ReadOptions) -> Reading:
    reading = _read_rows(sheet.rows, sheet.lines, None, options)
    notes = reading.notes
    if not sheet.knows_percent:
        notes += ("In this kind of workbook, a cell shown as 12% is read as 0.12.",)
    return replace(reading, sheet=sheet.name, sheets=sheet.all_names, notes=notes)


def _read_rows(rows: Iterator[Row], lines: int, separator: Separator | None, options: ReadOptions) -> Reading:
    if not (head := take_head(rows)) or not any(cell.strip(",;|\t ") for row in head for cell in row.cells):
        raise Refusal("The sheet is empty." if separator is None else "The file is empty.")
    check_size(0, max(extent(row.cells) for row in head if not has_comment_sign(row.cells) or row is head[-1]))
    if not (valued := rows_with_values(head)):
        if len(head) == 1:
            raise Refusal("There is one line of names or words, and no rows of numbers below it.")
        raise Refusal(NO_NUMBERS)
    profile = Profile.of(valued)
    header = find_header(head, profile, separator, options)
    width = profile.width if separator in SPACED else max(profile.width, extent(header.names))
    check_size(0, width)

    body = Body(profile, header.row, width, separator not in SPACED, options.keep_rows)
    for row in head[: header.start]:
        if row is not header.row:
            below = header.row is not None and row.line > header.row.line
            above = "a comment" if has_comment_sign(row.cells) else "above the table"
            body.leave_out(row, "units or a line below the header" if below else above)
    with portion(0, 2):
        body.read(chain(head[header.start :], rows), lines)
    if not body.count:
        raise Refusal("There are no rows of numbers below the header.")

    written = (header.names + [""] * width)[:width]
    kept = [place for place in range(width) if written[place] or not body.columns[place].is_blank()]
    names = unique_names([unguarded(written[place]) for place in kept], header.row is not None)
    cells = {name: body.columns[place] for name, place in zip(names, kept, strict=True)}
    body.columns.clear()
    notes = header.notes + body.notes
    with portion(1, 2):
        results = read_columns(cells, body.count, separator, options, notes)
    table, reports = Table(tuple(column for column, _ in results)), tuple(report for _, report in results)
    marks = [report.decimal for report in reports]
    return Reading(
        table=table,
        separator=separator,
        decimal="," if marks.count(",") > marks.count(".") else ".",
        header=header.row.line if header.row else None,
        sheet=None,
        sheets=(),
        columns=reports,
        left_out=tuple(body.left_out),
        left_out_count=body.left_out_count,
        notes=tuple(notes),
        preview=tuple(tuple(shown(row[place]) for place in kept) for row in body.preview),
        suggestion=suggest(table, reports),
    )
