"""From a file that has been read to the data of a scene."""

import math

import numpy as np

from models.bases.base import MAX_FEATURES
from models.data.dataset import TARGET_KINDS, Data, terms_of
from models.data.reader import Suggestion
from models.data.split import can_split
from models.data.table import Column, Table
from models.data.tables import MAX_INLINE_CELLS, Inline, InlineColumn, Upload
from models.design import MAX_CELLS
from models.errors import Refusal
from models.part import LARGEST

MAX_INLINE_LETTERS = 50_000  # in names and levels


def source_for(upload: Upload, table: Table) -> Inline | Upload:
    """A small table rides in the scene. A large one is held by this process, and the scene only names it."""
    if _is_small(table):
        return Inline(**upload.model_dump(exclude={"kind"}), columns=tuple(map(_inline, table.columns)))
    upload.hold(table)
    return upload


def suggested_data(source: Inline | Upload, table: Table, suggestion: Suggestion) -> Data:
    """With as many of the suggested inputs as the limits on a fit allow."""
    if not suggestion.inputs:
        raise Refusal(
            f"Only the column “{suggestion.target}” can be fitted, and a fit needs an input and a target. "
            "Check the separator and the header."
        )
    terms = np.cumsum([terms_of(table[name]) for name in suggestion.inputs])
    count = int((terms <= min(MAX_FEATURES, MAX_CELLS // len(table))).sum())
    inputs = suggestion.inputs[: max(count, 1)]
    return Data(source=source, inputs=inputs, targets=(suggestion.target,), split_column=suggestion.split)


def with_earlier_choice(data: Data, table: Table, earlier: Data) -> Data:
    """A file that is read again keeps its split, and its chosen columns while they are all still there."""
    kinds = {column.name: column.kind for column in table.columns}
    chosen = [*(earlier.inputs or ()), *(earlier.targets or ())]
    inputs = tuple(name for name in earlier.inputs or () if kinds.get(name, "text") != "text")
    targets = tuple(name for name in earlier.targets or () if kinds.get(name) in TARGET_KINDS)
    if not (inputs and targets and kinds.keys() >= set(chosen)):
        return data.edited("split", earlier.split)
    by, target = earlier.split_column, earlier.target
    if by is not None and not (by in kinds and can_split(table[by])):
        by = None
    return Data(source=data.source, inputs=inputs, targets=targets, target=target, split=earlier.split, split_column=by)


def _is_small(table: Table) -> bool:
    return (
        len(table) * len(table.columns) <= MAX_INLINE_CELLS
        and sum(len(text) for column in table.columns for text in (column.name, *column.levels)) <= MAX_INLINE_LETTERS
        and not any((np.abs(column.values) > LARGEST).any() for column in table.columns)
    )


def _inline(column: Column) -> InlineColumn:
    values = tuple(None if math.isnan(value) else value for value in column.values.tolist())
    return InlineColumn(name=column.name, kind=column.kind, values=values, levels=column.levels)
