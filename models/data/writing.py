"""Cells as text, and tables as CSV that is safe to open in a spreadsheet and that the reader reads back."""

from collections.abc import Sequence

import numpy as np
import orjson

from models.data.reader.cells import guarded
from models.data.table import DAY_MS, Column, Table

FARTHEST_DAY = 10**9


def texts_of(column: Column) -> list[str]:
    """Numbers keep every digit, dates are in ISO form, and a gap is empty."""
    values = column.values
    if column.kind == "category":
        return _labels(column, column.levels)
    if column.kind == "date":
        return _dates(column)
    # Ten times as quick as repr, with the same digits.
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return f"{listed[1:-1]},".replace(".0,", ",").replace("null", "").split(",")[: len(values)]


def csv_header(table: Table) -> str:
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    return "\ufeff" + ",".join(map(_field, table.names)) + "\r\n"


def csv_rows(table: Table) -> str:
    columns = [
        _labels(column, list(map(_field, column.levels))) if column.levels else texts_of(column)
        for column in table.columns
    ]
    return "".join(",".join(row) + "\r\n" for row in zip(*columns, strict=True))


def _field(text: str) -> str:
    return text if text.isalnum() else '"' + guarded(text).replace('"', '""') + '"'


def _labels(column: Column, levels: Sequence[str]) -> list[str]:
    labels = [*levels, ""]
    return [labels[code] for code in np.nan_to_num(column.values, nan=-1).astype(int).tolist()]


def _dates(column: Column) -> list[str]:
    known = np.abs(column.values) < FARTHEST_DAY
    moments = np.round(np.where(known, column.values, 0) * DAY_MS).astype("datetime64[ms]")
    ticks = moments.astype(np.int64)
    unit = "ms" if (ticks % 1000).any() else "s" if (ticks % DAY_MS).any() else "D"
    return [text.replace("T", " ") for text in np.where(known, moments.astype(f"datetime64[{unit}]").astype(str), "")]
