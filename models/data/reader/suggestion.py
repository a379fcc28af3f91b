"""A first choice of inputs, target and train/test column."""

import numpy as np

from models.data.reader.reading import ColumnReport, Suggestion
from models.data.split import is_meant_to_split
from models.data.table import Column, Table, result_names
from models.errors import Refusal

NO_NUMBERS = "No column holds numbers, so there is nothing to fit. Check the separator and the header."
_TARGET_NAMES = ("y", "target", "response", "outcome", "output")
_MOST_LEVELS = 12


def suggest(table: Table, reports: tuple[ColumnReport, ...]) -> Suggestion:
    """The target is the last column of numbers that varies, unless another is named like a target."""
    numbers = [column for column in table.columns if column.kind == "number" and np.isfinite(column.values).any()]
    if not numbers:
        raise Refusal(NO_NUMBERS)
    split = next((column.name for column in table.columns if is_meant_to_split(column)), None)
    names = set(table.names)
    fitted_before = [column for column in numbers if names.issuperset(result_names(column.name))]
    aside = {split, *(name for column in fitted_before for name in result_names(column.name))}
    useful = [
        column
        for column, report in zip(table.columns, reports, strict=True)
        if column.name not in aside and not report.is_index and _varies(column) and 2 * report.gaps <= len(table)
    ]
    targets = fitted_before or [column for column in useful if column.kind == "number"] or numbers
    target = next((column for column in targets if column.name.lower() in _TARGET_NAMES), targets[-1])
    inputs = [column.name for column in useful if column is not target and len(column.levels) <= _MOST_LEVELS]
    others = [column.name for column in table.columns if column is not target and column.kind != "text"]
    return Suggestion(tuple(inputs or [name for name in others if name not in aside][:1]), target.name, split)


def _varies(column: Column) -> bool:
    return bool(np.fmin.reduce(column.values) < np.fmax.reduce(column.values))
