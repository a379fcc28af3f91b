"""Picking the inputs, the targets and the split, for data from any source."""

from components.actions.opening import edits_for_data
from components.context import Context
from components.uploads.reading import SAMPLE_CELLS
from components.views.look import Json
from models.data.dataset import TARGET_KINDS, Data
from models.data.split import can_split
from models.data.table import Column
from models.data.tables import Name
from models.data.writing import texts_of
from models.errors import Refusal


def list_columns(context: Context) -> Json:
    data = context.scene.data
    supply = data.source.supply()
    return {
        "rows": len(supply.table),
        "columns": list(map(_described, supply.table.columns)),
        "has_own_split": supply.roles is not None,
        "usual": {"inputs": supply.inputs, "targets": supply.targets},
    }


def choose_columns(context: Context, inputs: list[Name], targets: list[Name], split_column: Name | None) -> Json:
    if not (inputs and targets):
        raise Refusal(f"Tick at least one {'target' if inputs else 'input'}. Until then, the fit stays as it was.")
    choice = {"inputs": inputs, "targets": targets, "split_column": split_column}
    return {"edits": edits_for_data(context, Data.model_validate(dict(context.scene.data) | choice))}


def _described(column: Column) -> Json:
    first = Column(column.name, column.kind, column.values[:SAMPLE_CELLS], column.levels)
    uses = {"inputs": column.kind != "text", "targets": column.kind in TARGET_KINDS, "split": can_split(column)}
    return {"name": column.name, "kind": column.kind, "written": texts_of(first), "uses": uses}
