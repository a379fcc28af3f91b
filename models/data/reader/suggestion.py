"""A first choice of inputs, target and train/test column."""

import re

import numpy as np

from models.data.reader.reading import ColumnReport, Suggestion
from models.data.table import Column, Table
from models.errors import Refusal

_TARGET_NAMES = ("y", "target", "response", "outcome", "output")
_TEST_WORDS = {"test", "testing", "holdout"}
_TRAIN_WORDS = {"train", "training"}
_YES, _NO = {"1", "t", "true", "y", "yes"}, {"0", "f", "false", "n", "no"}
_MOST_LEVELS = 12


def suggest(table: Table, reports: tuple[ColumnReport, ...]) -> Suggestion:
    """The target is the last column of numbers that varies, unless another is named like a target."""
    numbers = [column for column in table.columns if column.kind == "number" and np.isfinite(column.values).any()]
    if not numbers:
        raise Refusal("No column holds numbers, so there is nothing to fit. Check the separator and the header.")
    splits = ((column.name, values) for column in table.columns if (values := _test_values(column)))
    split, test_values = next(splits, (None, ()))
    useful = [
        column
        for column, report in zip(table.columns, reports, strict=True)
        if column.name != split and not report.is_index and _varies(column) and 2 * report.gaps <= len(table)
    ]
    targets = [column for column in useful if column.kind == "number"] or numbers
    target = next((column for column in targets if column.name.lower() in _TARGET_NAMES), targets[-1])
    inputs = [column.name for column in useful if column is not target and len(column.levels) <= _MOST_LEVELS]
    others = [column.name for column in table.columns if column is not target and column.kind != "text"]
    return Suggestion(tuple(inputs or [name for name in others if name != split][:1]), target.name, split, test_values)


def _varies(column: Column) -> bool:
    return bool(np.fmin.reduce(column.values) < np.fmax.reduce(column.values))


def _test_values(column: Column) -> tuple[float, ...]:
    """The values that mark a test row; none if this is no train/test column."""
    labels = {level.lower(): float(place) for place, level in enumerate(column.levels)}
    if labels.keys() & _TRAIN_WORDS and labels.keys() & _TEST_WORDS:
        return tuple(value for label, value in labels.items() if label in _TEST_WORDS)
    named = re.fullmatch(r"(?:is|in)?[ _.]?(train|test)(?:ing)?(?:[ _.]?set)?", column.name.lower())
    if not named:
        return ()
    if column.kind == "number" and np.isin(column.values, (0, 1)).all() and _varies(column):
        labels = {"0": 0.0, "1": 1.0}
    if not labels.keys() <= _YES | _NO:
        return ()
    return tuple(value for label, value in labels.items() if label in (_NO if named[1] == "train" else _YES))
