"""What the user may decide in place of the reader. None always means automatic."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from models.data.table import ColumnKind

Separator = Literal["comma", "semicolon", "tab", "bar", "spaces", "aligned"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["day", "month", "year"]  # the part that comes first


class ColumnOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ColumnKind | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None


class ReadOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    separator: Separator | None = None
    decimal: DecimalMark | None = None
    header: Annotated[int, Field(ge=1, strict=True)] | Literal["none"] | None = None  # a line, counted from 1
    sheet: str | None = None
    columns: dict[str, ColumnOptions] = Field(default_factory=dict)  # names that the table lacks are ignored
    keep_rows: bool = False  # keep the rows that look like totals or notes

    def column(self, name: str) -> ColumnOptions:
        return self.columns.get(name) or ColumnOptions()

    def changed(self, **changes: object) -> Self:
        return self.model_validate(self.model_dump() | changes)

    def with_columns(self, names: Iterable[str], **changes: object) -> Self:
        return self.changed(columns=self.columns | {name: self.column(name).model_dump() | changes for name in names})

    def __hash__(self) -> int:
        return hash((self.model_dump_json(exclude={"columns"}), frozenset(self.columns.items())))
