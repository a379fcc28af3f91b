"""Columns of words: categories if the words repeat, free text if not."""

import re
import unicodedata
from collections import Counter

import numpy as np

from models.data.reader.cells import GAP_MARKS, JOINT, STORED, Cells, unguarded
from models.data.reader.limits import MAX_LEVELS
from models.data.reader.reading import ColumnReport
from models.data.table import Column, ColumnKind
from models.errors import Refusal

_MOST_LEVELS_UNASKED = 60


def read_words(name: str, cells: Cells, rows: int, kind: ColumnKind | None) -> tuple[Column, ColumnReport]:
    written = _spellings(cells) if kind != "text" else None
    labels = {cell: _label(cell) for cell in written or ()}
    levels = sorted(set(filter(None, labels.values())), key=_natural_order)
    if kind == "category" and (written is None or len(levels) > MAX_LEVELS):
        raise Refusal(f"Column '{name}' has more than {MAX_LEVELS:,} different values, too many for a category.")
    if written is not None:
        filled = sum(count for cell, count in written.items() if labels[cell])
        if kind == "category" or 0 < len(levels) <= min(_MOST_LEVELS_UNASKED, max(2, 0.7 * filled)):
            places = {level: float(place) for place, level in enumerate(levels)}
            codes = {cell: places.get(label, np.nan) for cell, label in labels.items()}
            values = np.fromiter(map(codes.__getitem__, cells), float, rows)
            report = ColumnReport(name, "category", f"category, levels: {len(levels)}", rows - filled)
            return Column(name, "category", values, tuple(levels)), report
    gaps = sum(cell.strip().lower() in GAP_MARKS for cell in cells)
    report = ColumnReport(name, "text", "text" if gaps < rows else "empty", gaps)
    return Column(name, "text", np.full(rows, np.nan)), report


def _spellings(cells: Cells) -> Counter[str] | None:
    """None as soon as there are too many for a category."""
    counts: Counter[str] = Counter()
    for pack in cells.packs:
        counts.update(pack.split(JOINT))
        if len(counts) > 4 * MAX_LEVELS:
            return None
    return counts


def _label(cell: str) -> str:
    label = unicodedata.normalize("NFC", " ".join(cell.replace(STORED, "").split()))
    return "" if label.lower() in GAP_MARKS else unguarded(label)


def _natural_order(label: str) -> tuple[list[str], str]:
    """Plot 2 comes before plot 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split("([0-9]+)", label.casefold())], label
