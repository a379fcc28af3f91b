"""The table of the points: one page of it, the value of a typed cell, and all of it as CSV."""

import contextlib
import math
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

import numpy as np
from pydantic import Field

from components.actions.editing import typed_number
from components.context import Context
from components.views.look import Json
from components.views.main.frame import value_text
from models.analysis.scores import without_round_off
from models.data.listing import Listing
from models.data.table import Column
from models.data.tables import Name
from models.data.writing import csv_header, csv_rows, texts_of
from models.errors import Refusal
from models.part import LARGEST
from models.progress import each

PAGE_ROWS, PAGE_INPUTS = 15, 10
BLOCK_CELLS = 100_000

PageNumber = Annotated[int, Field(ge=0)]


def page_of_points(context: Context, page: PageNumber, band: PageNumber) -> Json:
    """`band` pages through the inputs, as `page` does through the rows. Past the end, each gives the last."""
    listing, count = _listing(context), len(context.dataset.inputs)
    pages, bands = max(math.ceil(len(listing) / PAGE_ROWS), 1), math.ceil(count / PAGE_INPUTS)
    page, band = min(page, pages - 1), min(band, bands - 1)
    start, left = page * PAGE_ROWS, band * PAGE_INPUTS
    role, *inputs, target, fitted, residual = listing.part(start, start + PAGE_ROWS).columns
    if not context.no_fit:
        residual = replace(residual, values=without_round_off(residual.values, context.train.y))
    shown = [*inputs[left : left + PAGE_INPUTS], replace(target, name=context.dataset.target.name)]
    return {
        "paging": {"page": page, "pages": pages, "band": band, "bands": bands},
        "extent": {"start": start, "rows": len(listing), "left": left, "inputs": count},
        "ids": listing.ids[start : start + PAGE_ROWS].tolist(),
        "roles": texts_of(role),
        "columns": [{"name": c.name, "kind": c.kind, "levels": c.levels, "cells": _cells(c)} for c in shown],
        "results": [_rounded(fitted), _rounded(residual)],
        "remark": context.no_fit or "",
    }


def cell_value(context: Context, column: Name, text: Annotated[str, Field(max_length=200)]) -> Json:
    """An empty cell is a gap."""
    if not text.strip():
        return {"value": None}
    columns = [context.dataset.target, *(each.column for each in context.dataset.inputs)]
    if any(each.name == column and each.kind == "date" for each in columns):
        with contextlib.suppress(ValueError):
            moment = datetime.fromisoformat(text.strip())
            return {"value": moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400}
        raise Refusal(f"“{text[:40]}” is not a date. Write it as 2024-01-31, with a time if you like.")
    if not abs(value := typed_number(text)) <= LARGEST:
        raise Refusal(f"A value must lie within ±{LARGEST:g}.")
    return {"value": value}


def points_as_csv(context: Context) -> Json:
    listing, step = _listing(context), 1 + BLOCK_CELLS // (len(context.dataset.inputs) + 4)
    blocks = each(range(0, len(listing), step), lambda at: csv_rows(listing.part(at, at + step)), "Writing the rows")
    return {"blocks": [csv_header(listing.part(0, 0)), *blocks]}


def _listing(context: Context) -> Listing:
    return Listing(context.scene.data, context.dataset, None if context.no_fit else context.shown)


def _cells(column: Column) -> list[str]:
    """As a person wrote them. Computed values, which use every digit of a float, are cut short."""
    if column.kind == "number":
        short = [value if float(f"{value:.13g}") == value else float(f"{value:.5g}") for value in column.values]
        column = replace(column, values=np.where(np.abs(column.values) < 1000, short, column.values))
    return texts_of(column)


def _rounded(column: Column) -> list[str]:
    short = [value if math.isnan(value) else float(f"{value:.7g}") for value in column.values.tolist()]
    return ["" if math.isnan(value) else value_text(column, value) for value in short]
