"""From a source, the user's edits and the chosen columns to the rows that are fitted."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from pydantic import Field

from models.arrays import Floats, Ints
from models.bases.base import Bounded
from models.cache import Cache
from models.data.generators import ManyInputs, Sample, TwoOutputs
from models.data.mystery import Mystery
from models.data.source import Supply, Truth
from models.data.split import (
    LEFT_OUT,
    REMOVED,
    ROLES,
    SPARE,
    TEST,
    TRAIN,
    VALIDATION,
    Split,
    dealt,
    joining_order,
    roles_in,
)
from models.data.table import Column
from models.data.tables import Blank, BundledSet, Inline, Name, Upload
from models.design import check_size
from models.errors import Refusal
from models.lazy import cached_property
from models.part import LARGEST, Part
from models.rows import Partition, Rows

MAX_EDITS = 2000
TARGET_KINDS = ("number", "date")
WORTH_KEEPING = 5000  # cells; smaller sets are quicker to rebuild than to look up

AnySource = Sample | ManyInputs | TwoOutputs | Mystery | Blank | BundledSet | Inline | Upload


class Edit(Part):
    """A change to one row. A negative id is a row that the user added."""

    id: int = Field(ge=-(10**9), le=10**9)
    cells: dict[Name, Bounded | None] = Field({}, max_length=1000)
    role: Literal["train", "test", "validation"] | None = None
    removed: bool = False


class Data(Part):
    source: AnySource = Field(Sample(), discriminator="kind")
    edits: tuple[Edit, ...] = Field((), max_length=MAX_EDITS)
    inputs: tuple[Name, ...] | None = Field(None, max_length=1000)  # None: the source's own choice
    targets: tuple[Name, ...] | None = Field(None, min_length=1, max_length=1000)
    target: Name | None = None  # the one on show; None: the first
    split: Split = Split()
    split_column: Name | None = None


@dataclass(frozen=True, eq=False)
class Input:
    """A chosen column, and the columns of x that it became: one, or for a category one for each level but the first."""

    column: Column
    places: range


@dataclass(frozen=True, eq=False)
class Dataset:
    supply: Supply
    rows: Rows  # of every role
    roles: Ints
    inputs: tuple[Input, ...]
    targets: tuple[str, ...]
    target: Column
    incomplete: int  # rows left out for a gap in a chosen column

    @cached_property
    def partition(self) -> Partition:
        return Partition(*(self.rows[self.roles == role] for role in (TRAIN, TEST, VALIDATION, SPARE)))

    @property
    def truth(self) -> Truth | None:
        as_drawn = tuple(each.column.name for each in self.inputs) == self.supply.inputs
        return self.supply.truths.get(self.target.name) if as_drawn else None

    @property
    def is_curve(self) -> bool:
        """Whether there is just one input, and it runs along an axis."""
        return len(self.inputs) == 1 and self.inputs[0].column.kind != "category"


_recent: Cache[Dataset] = Cache(60_000_000)


def dataset_of(data: Data) -> Dataset:
    key = data.model_dump_json()
    if (dataset := _recent.get(key)) is None:
        dataset = _assembled(data)
        if dataset.rows.x.size > WORTH_KEEPING:
            table = dataset.supply.table
            _recent.put(key, dataset, 2 * dataset.rows.x.nbytes + 8 * len(table) * len(table.columns))
    return dataset


def chosen_cells(data: Data, supply: Supply, columns: list[Column]) -> tuple[Floats, Ints, Ints]:
    """The cells (columns, rows), ids and roles after the user's edits, with gaps and removed rows still in place."""
    ids = np.arange(len(supply.table)) if supply.ids is None else supply.ids
    cells = np.array([column.values for column in columns])
    return _edited(data.edits, columns, cells, ids, _roles(data, supply, ids, cells))


def terms_of(column: Column) -> int:
    """How many columns of x an input becomes."""
    return max(len(column.levels) - 1, 1)


@lru_cache(256)
def _small_sample(source: Sample) -> Supply:
    """Every frame of a drag edits the same sample."""
    return source.supply()


def _assembled(data: Data) -> Dataset:
    source = data.source
    supply = _small_sample(source) if isinstance(source, Sample) and source.count <= 100 else source.supply()
    targets = data.targets or supply.targets
    target = _column(supply, data.target if data.target in targets else targets[0])
    if target.kind not in TARGET_KINDS:
        raise Refusal(f"The target “{target.name}” does not hold numbers. Pick another column.")
    chosen = [_column(supply, name) for name in dict.fromkeys(data.inputs or supply.inputs)]
    if words := [column.name for column in chosen if column.kind == "text"]:
        raise Refusal(f"The input “{words[0]}” is free text. Pick another column.")
    cells, ids, roles = chosen_cells(data, supply, [*chosen, target])
    if any((np.abs(values) > LARGEST).any() for values in cells):
        raise Refusal(f"Some values are larger than {LARGEST:g}, which is too large to fit. Change their units.")
    gapped = np.isnan(cells).any(axis=0) | (roles == LEFT_OUT)
    usable = ~gapped & (roles != REMOVED)
    incomplete = int((gapped & (roles != REMOVED)).sum())
    if not usable.all():
        cells, ids, roles = cells[:, usable], ids[usable], roles[usable]
    if data.split.limit:
        training = np.flatnonzero(roles == TRAIN)
        roles[training[joining_order(ids[training])[data.split.limit :]]] = SPARE
    x, names, inputs = _encoded(chosen, cells[:-1])
    y = cells[-1].copy()  # a view would keep all the cells alive
    return Dataset(supply, Rows(x, y, ids, names), roles, inputs, targets, target, incomplete)


def _column(supply: Supply, name: str) -> Column:
    try:
        return supply.table[name]
    except KeyError:
        raise Refusal(f"The data have no column “{name}”. Pick another.") from None


def _roles(data: Data, supply: Supply, ids: Ints, cells: Floats) -> Ints:
    """Dealt before the edits apply, so that editing one row never moves another between training and testing."""
    split, complete = data.split, ~np.isnan(cells).any(axis=0)
    if supply.roles is not None:
        roles = supply.roles.copy()
    elif data.split_column:
        roles = roles_in(_column(supply, data.split_column))
    else:
        roles = np.full(len(ids), TRAIN)
        places = np.flatnonzero(complete)
        roles[places[dealt(ids[places], split.test_share, split.seed, "test")]] = TEST
    places = np.flatnonzero(complete & (roles == TRAIN))
    roles[places[dealt(ids[places], split.validation_share, split.seed, "validation")]] = VALIDATION
    return roles


def _edited(
    edits: tuple[Edit, ...], columns: list[Column], cells: Floats, ids: Ints, roles: Ints
) -> tuple[Floats, Ints, Ints]:
    if not edits:
        return cells, ids, roles
    added = np.array(sorted({edit.id for edit in edits if edit.id < 0}), int)
    cells = np.hstack([np.full((len(cells), len(added)), np.nan), cells])
    ids, roles = np.append(added, ids), np.append(np.full(len(added), TRAIN), roles)
    for edit, row in zip(edits, np.searchsorted(ids, [edit.id for edit in edits]), strict=True):
        if row == len(ids) or ids[row] != edit.id:
            continue  # a sample that has shrunk may grow again
        for place, column in enumerate(columns):
            value = edit.cells.get(column.name, cells[place, row])
            known = column.kind != "category" or value in range(len(column.levels))
            cells[place, row] = value if known and value is not None else np.nan
        if edit.removed or edit.role:
            roles[row] = REMOVED if edit.removed else ROLES.index(edit.role)
    return cells, ids, roles


def _encoded(columns: list[Column], cells: Floats) -> tuple[Floats, tuple[str, ...], tuple[Input, ...]]:
    check_size(sum(map(terms_of, columns)), cells.shape[1])
    x: list[Floats] = []
    names: list[str] = []
    inputs = []
    for column, values in zip(columns, cells, strict=True):
        first = len(x)
        if column.kind == "category":
            levels = list(enumerate(column.levels))
            for code, level in levels[1:] or levels:
                x.append((values == code).astype(float))
                names.append(f"[{column.name} = {level}]")
        else:
            x.append(values)
            names.append(column.name)
        inputs.append(Input(column, range(first, len(x))))
    return np.array(x).reshape(len(x), cells.shape[1]).T, tuple(names), tuple(inputs)
