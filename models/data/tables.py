"""Sources that are plain tables: an empty one, a bundled set, one carried in the scene, or one too large for that."""

import hashlib
from collections.abc import Callable
from contextvars import ContextVar
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from models.bases.base import Bounded
from models.cache import Cache
from models.data.bundled import BUNDLED
from models.data.reader import ReadOptions
from models.data.source import Source, Supply
from models.data.table import Column, ColumnKind, Table
from models.part import Part

MAX_INLINE_CELLS = 5000

Name = Annotated[str, Field(min_length=1, max_length=1000)]
Token = Annotated[str, Field(pattern=r"^[0-9a-f]{32,64}$")]

uploaded_tables: Cache[Table] = Cache(300_000_000)
# How a process gets an uploaded table that it does not hold, if it has a way.
table_finder: ContextVar[Callable[["Upload"], Table] | None] = ContextVar("table_finder", default=None)


class TableMissing(Exception):
    """This process does not hold an uploaded table, so the browser must send the file again."""


class Blank(Source):
    kind: Literal["blank"] = "blank"
    title = "Your own points"
    about = "An empty plot. Click to add points."

    def supply(self) -> Supply:
        table = Table((Column("x", "number", np.empty(0)), Column("y", "number", np.empty(0))))
        return Supply(table, ("x",), ("y",), roles=np.empty(0, int))


class BundledSet(Source):
    kind: Literal["bundled"] = "bundled"
    name: str

    @field_validator("name")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in BUNDLED:
            raise ValueError(f"the bundled sets are {', '.join(BUNDLED)}")
        return name

    def supply(self) -> Supply:
        bundled = BUNDLED[self.name]
        return Supply(bundled.table(), bundled.inputs, bundled.targets)


class InlineColumn(Part):
    name: Name
    kind: ColumnKind = "number"
    values: tuple[Bounded | None, ...] = Field(max_length=MAX_INLINE_CELLS)
    levels: tuple[str, ...] = Field((), max_length=MAX_INLINE_CELLS)

    @model_validator(mode="after")
    def _codes_have_levels(self) -> Self:
        if self.kind == "category" and not set(self.values) <= {None, *range(len(self.levels))}:
            raise ValueError("a category's values must be places in its levels")
        return self


class File(Source):
    """The browser keeps the file's bytes under `key`. A hash of them and a secret salt, it cannot be guessed."""

    name: Name
    salt: Token | None = None
    key: Token | None = None
    options: ReadOptions = ReadOptions()


class Inline(File):
    kind: Literal["inline"] = "inline"
    columns: tuple[InlineColumn, ...] = Field(min_length=1, max_length=1000)

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        lengths, names = {len(each.values) for each in self.columns}, {each.name for each in self.columns}
        if len(lengths) > 1 or len(names) < len(self.columns) or max(lengths) * len(names) > MAX_INLINE_CELLS:
            raise ValueError(f"columns need distinct names, one length, and {MAX_INLINE_CELLS:,} cells at most")
        return self

    def supply(self) -> Supply:
        columns = (Column(each.name, each.kind, np.array(each.values, float), each.levels) for each in self.columns)
        return _supply_of(Table(tuple(columns)))


class Upload(File):
    kind: Literal["upload"] = "upload"
    salt: Token
    key: Token

    @property
    def cache_key(self) -> str:
        return self.key + self.options.model_dump_json()

    def hold(self, table: Table) -> None:
        uploaded_tables.put(self.cache_key, table, 8 * len(table) * len(table.columns))

    def supply(self) -> Supply:
        table = uploaded_tables.get(self.cache_key)
        if table is None:
            if not (find := table_finder.get()):
                raise TableMissing
            self.hold(table := find(self))
        return _supply_of(table)


def file_key(salt: str, content: bytes) -> str:
    hasher = hashlib.sha256(salt.encode())
    hasher.update(content)
    return hasher.hexdigest()


def _supply_of(table: Table) -> Supply:
    return Supply(table, (table.names[0],), (table.names[-1],))
