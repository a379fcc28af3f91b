"""Settles each column's decimal mark and date order from the evidence in the file, or asks."""

import numpy as np

from models.data.reader.cells import shown
from models.data.reader.dates import Dates, in_words
from models.data.reader.numerals import MARKS, Numerals, value_of
from models.data.reader.options import DateOrder, DecimalMark, ReadOptions, Separator
from models.data.reader.reading import Question

MARK_NAMES: dict[DecimalMark, str] = {".": "point", ",": "comma"}
_SLIPS = 0.1  # up to this share of cells against a column's format are slips, and become gaps


def decimal_marks(
    columns: dict[str, Numerals], separator: Separator | None, options: ReadOptions, notes: list[str]
) -> dict[str, DecimalMark]:
    marks: dict[str, DecimalMark] = {}
    shown_by_file: set[DecimalMark] = set()
    doubtful: dict[str, str] = {}
    for name, column in columns.items():
        if chosen := options.column(name).decimal or options.decimal:
            marks[name] = chosen
        elif votes := column.votes():
            if len(votes) > 1 and min(votes.values()) > _SLIPS * votes.total():
                raise _mixed_marks(name, options)
            marks[name] = votes.most_common(1)[0][0]
            shown_by_file.add(marks[name])
        elif shape := column.doubtful_shape():
            doubtful[name] = shape

    unsettled = []
    for name, shape in doubtful.items():
        if len(shown_by_file) == 1:
            (mark,) = shown_by_file
        elif not shown_by_file and (customary := _customary_mark(columns[name], shape, separator)):
            mark = customary
        else:
            unsettled.append(name)
            continue
        marks[name] = mark
        if mark == "," or mark not in shape:
            cell = columns[name].cells.first_of_shape(shape)
            notes.append(f"In column '{name}', {shown(cell)} is read as {value_of(cell, mark):g}.")
    if unsettled:
        raise _decimal_question(unsettled, columns[unsettled[0]].cells.first_of_shape(doubtful[unsettled[0]]), options)
    usual: DecimalMark = "," if set(marks.values()) == {","} else "."
    return {name: marks.get(name, usual) for name in columns}


def _customary_mark(column: Numerals, shape: str, separator: Separator | None) -> DecimalMark | None:
    """The reading of 1,234 or 1.234 that the file's separator or currency leaves in little doubt."""
    if separator == "comma" or column.unit in ("$", "£"):
        return "."
    if "," in shape:
        return "," if separator == "semicolon" else None
    beside_hundreds = any(each[numeral.core].lstrip("-") == "999" for each, numeral in column.by_shape.items())
    return None if separator == "semicolon" or column.unit == "€" or beside_hundreds else "."


def _listed(names: list[str]) -> str:
    others = len(names) - 1
    return f"column '{names[0]}'" + (f" (and {others} more like it)" if others else "")


def _decimal_question(names: list[str], cell: str, options: ReadOptions) -> Question:
    written, other = MARKS if "." in cell else MARKS[::-1]
    small, large = (f"{value_of(cell, mark):g}" for mark in (written, other))
    return Question(
        f"In {_listed(names)}, is {shown(cell)} the number {small} (the {MARK_NAMES[written]} is a decimal mark) "
        f"or {large} (it separates thousands)?",
        (
            (f"{small}: a decimal mark", options.with_columns(names, decimal=written)),
            (f"{large}: a thousands mark", options.with_columns(names, decimal=other)),
        ),
    )


def _mixed_marks(name: str, options: ReadOptions) -> Question:
    return Question(
        f"Column '{name}' has both decimal points (1.5) and decimal commas (1,5). Which is its decimal mark? "
        "Cells with the other become gaps; to keep them all, mend the file.",
        tuple((f"Decimal {MARK_NAMES[mark]}", options.with_columns([name], decimal=mark)) for mark in MARKS),
    )


def date_orders(columns: dict[str, Dates], options: ReadOptions) -> dict[str, DateOrder | None]:
    """Sorted rows are no evidence: dates sorted as text rise under the wrong reading."""
    orders: dict[str, DateOrder | None] = {}
    shown_by_file: set[DateOrder] = set()
    doubtful: dict[str, list[DateOrder]] = {}
    for name, column in columns.items():
        orders[name] = options.column(name).date_order if column.orders() else None
        if orders[name] or not column.orders():
            continue
        readings = {order: column.values(order) for order in column.orders()}
        valid = {order: np.isfinite(values) for order, values in readings.items()}
        best = max(valid, key=lambda order: valid[order].sum())
        rivals = [
            order
            for order in readings
            if (valid[order] >= valid[best]).all()
            or (valid[order] > valid[best]).sum() > _SLIPS * (valid[best] > valid[order]).sum()
        ]
        orders[name] = best
        if len(rivals) == 1:
            shown_by_file.add(best)
        elif not (column.dotted and best == "day") and not all(
            np.array_equal(readings[best], readings[order], equal_nan=True) for order in rivals
        ):
            doubtful[name] = rivals

    for name, rivals in list(doubtful.items()):
        if len(shown_by_file) == 1 and shown_by_file <= set(rivals):
            (orders[name],) = shown_by_file
            del doubtful[name]
    if doubtful:
        raise _date_question(doubtful, columns, options)
    return orders


def _date_question(doubtful: dict[str, list[DateOrder]], columns: dict[str, Dates], options: ReadOptions) -> Question:
    first, rivals = next(iter(doubtful.items()))
    names = [name for name, orders in doubtful.items() if orders == rivals]
    readings = np.array([columns[first].values(order) for order in rivals])
    differing = (np.nan_to_num(readings, nan=np.inf) != np.nan_to_num(readings[0], nan=np.inf)).any(axis=0)
    place = int(np.argmax(differing * (1 + np.isfinite(readings).sum(axis=0))))
    cell = next(cell for index, cell in enumerate(columns[first].cells) if index == place)
    labels = [
        f"{in_words(days) if np.isfinite(days) else 'no date'} ({order} first)"
        for order, days in zip(rivals, readings[:, place], strict=True)
    ]
    return Question(
        f"In {_listed(names)}, does {shown(cell)} mean {' or '.join(labels)}?",
        tuple(
            (label, options.with_columns(names, date_order=order)) for label, order in zip(labels, rivals, strict=True)
        ),
    )
