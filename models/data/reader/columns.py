"""Gives each column a name, a type and its values."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from models.arrays import Floats
from models.data.reader.ambiguity import MARK_NAMES, date_orders, decimal_marks
from models.data.reader.categories import read_words
from models.data.reader.cells import Cells, is_gap, shown
from models.data.reader.dates import Dates, days_from_numbers
from models.data.reader.numerals import Numerals
from models.data.reader.options import DateOrder, DecimalMark, ReadOptions, Separator
from models.data.reader.profile import kind_of
from models.data.reader.reading import ColumnReport
from models.data.table import Column, ColumnKind
from models.progress import checkpoint

_INDEX_NAME = re.compile(r"index|idx|id|#|no\.?|nr\.?|obs|row|row ?names|case|unnamed: 0|\.\.\.1", re.IGNORECASE)
_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])", re.IGNORECASE)
_GAP_CODES = (-99.99, -999.0, -999.9, -999.99, -9999.0, -99999.0)
_DAYS_OF_1900_TO_2100 = (-25_567, 47_482)


def unique_names(written: list[str], has_header: bool) -> list[str]:
    names: dict[str, None] = {}
    taken = set(written)
    for place, text in enumerate(written):
        stem = unicodedata.normalize("NFC", text) or ("index" if has_header and not place else f"column {place + 1}")
        name, copy = stem, 1
        while name in names or (name != text and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def read_columns(
    cells: dict[str, Cells], rows: int, separator: Separator | None, options: ReadOptions, notes: list[str]
) -> list[tuple[Column, ColumnReport]]:
    """Empties `cells` on the way, so that a column is never held long as both text and numbers."""
    sources = {}
    for place, (name, column) in enumerate(cells.items()):
        checkpoint(place / len(cells) / 2, "Reading columns")
        sources[name] = _values_in(name, column, options.column(name).kind, notes)
    marks = decimal_marks({k: v for k, v in sources.items() if isinstance(v, Numerals)}, separator, options, notes)
    orders = date_orders({k: v for k, v in sources.items() if isinstance(v, Dates)}, options)

    results = []
    for place, name in enumerate(names := list(cells)):
        checkpoint((1 + place / len(names)) / 2, "Reading columns")
        column, source, kind = cells.pop(name), sources.pop(name), options.column(name).kind
        if isinstance(source, Numerals):
            read, report = _numbers(name, source, marks[name], kind, notes)
        elif isinstance(source, Dates):
            read, report = _dates(name, source, orders[name], notes)
        else:
            read, report = read_words(name, column, rows, kind)
        results.append((read, replace(report, is_index=not place and _is_index(read))))
    return results


def _values_in(name: str, cells: Cells, kind: ColumnKind | None, notes: list[str]) -> Numerals | Dates | None:
    if kind in ("category", "text"):
        return None
    if kind == "number":
        return Numerals(cells)
    sampled = Counter(map(kind_of, cells.sample()))
    if kind is None and 4 * sampled["word"] >= 3 * sampled.total():
        return None
    numeric = sampled["number"] + sampled["measure"] > sampled["date"]
    source = Numerals(cells) if numeric else Dates(cells)
    filled = _filled(cells)
    # Mostly one unit is not enough: dropping the grams from a column of kilograms would bias it.
    needed = 0.8 if sampled["measure"] > sampled["number"] else 0.5
    if kind == "date" or source.count > needed * filled:
        return source
    notes.append(
        f"Column '{name}' is read as words: only {source.count:,} of its {filled:,} cells share a format or unit."
    )
    return None


def _filled(cells: Cells) -> int:
    return sum(count for shape, count in cells.shapes.items() if not is_gap(shape))


def _numbers(
    name: str, source: Numerals, mark: DecimalMark, kind: ColumnKind | None, notes: list[str]
) -> tuple[Column, ColumnReport]:
    values = source.values(mark)
    if kind == "date" or (kind is None and _DATE_NAME.search(name)):
        days, form = days_from_numbers(values)
        known = days[np.isfinite(values)]
        # Five-digit day numbers only: a column of years is called "date" too.
        plausible = (
            (values[np.isfinite(values)] > 9999)
            & (known > _DAYS_OF_1900_TO_2100[0])
            & (known < _DAYS_OF_1900_TO_2100[1])
        )
        if kind == "date" or plausible.all():
            notes.append(f"Column '{name}' is read as dates, written as {form}.")
            return Column(name, "date", days), _report(name, "date", f"date, {form}", days, source.cells, notes)
    if source.partly_percent:
        notes.append(f"Only some cells of column '{name}' have a % sign. Both 12% and 12 are read as 12.")
    if (lowest := np.fmin.reduce(values)) in _GAP_CODES and not ((values > lowest) & (values < lowest / 2)).any():
        notes.append(
            f"Column '{name}' holds {lowest:g}, which is read as a number. If it marks a gap, empty those cells."
        )
    form = f"number, decimal {MARK_NAMES[mark]}" + (f", in {source.unit}" if source.unit else "")
    report = _report(name, "number", form, values, source.cells, notes)
    return Column(name, "number", values), replace(report, decimal=mark)


def _dates(name: str, source: Dates, order: DateOrder | None, notes: list[str]) -> tuple[Column, ColumnReport]:
    values = source.values(order)
    if any(len(found["year"]) == 2 for found in source.by_shape.values()):
        notes.append(f"Column '{name}' is read as dates with two-digit years, between 1950 and 2049.")
    form = "date" + (f", {order} first" if order else "") + (", moved to UTC" if source.zoned else "")
    report = _report(name, "date", form, values, source.cells, notes)
    return Column(name, "date", values), replace(report, date_order=order)


def _report(name: str, kind: ColumnKind, form: str, values: Floats, cells: Cells, notes: list[str]) -> ColumnReport:
    missing = np.isnan(values)
    gaps = int(missing.sum())
    if unreadable := _filled(cells) - (len(values) - gaps):
        example = next(cell for cell, lost in zip(cells, missing, strict=True) if lost and not is_gap(cell))
        notes.append(
            f"Cells of column '{name}' that are not {kind}s and count as gaps: "
            f"{unreadable:,}, such as '{shown(example, 40)}'."
        )
    return ColumnReport(name, kind, form, gaps, unreadable)


def _is_index(column: Column) -> bool:
    """A first column named like an index, which counts the rows or labels them."""
    if not _INDEX_NAME.fullmatch(column.name) or column.kind in ("date", "category"):
        return False
    values = column.values
    return column.kind == "text" or bool((values == np.round(values)).all() and len(np.unique(values)) == len(values))
