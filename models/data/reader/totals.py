"""Rows that sum up the others."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from models.data.reader.cells import JOINT, Cells, Row
from models.data.reader.numerals import MARKS, Numerals, value_of
from models.data.reader.options import DecimalMark
from models.data.reader.profile import Profile, kind_of

_TOTAL = (
    r"(?:sub-?|grand )?total[se]?|totaal|totaux|sum|summe|somme|suma|gesamt|gesamtsumme|insgesamt|合計|合计|итого|σ"
)
_STATISTIC = (
    r"mean|average|avg|median|st(?:andar)?d\.? ?dev(?:iation)?|std|variance|overall|mittelwert|durchschnitt|moyenne"
    r"|gemiddelde|promedio|minimum|maximum"
)
_LABELS: dict[Literal["total", "statistic", "name"], re.Pattern[str]] = {
    "total": re.compile(rf"(?:\w+ )?(?:{_TOTAL})(?: ?\(.*\))?"),
    "statistic": re.compile(rf"(?:{_TOTAL}|{_STATISTIC})\b.*"),
    "name": re.compile(r"min|max|count|n|sd|se|all"),  # also a person, a state or a direction
}
# A quick test on a row's first cell that sends it to the slower ones: a comment sign, a blank, or a total.
SUMMARY_HINT = re.compile(r"^\s*(?:#|//|$)|[Tt]ota|TOTA|[Ss][uo]m|SUM|esamt|合|того|Σ")


def summary_kind(cells: Sequence[str], profile: Profile) -> Literal["total", "statistic", "name"] | None:
    """A total is one wherever it stands; the other labels are believed only at the foot of the table."""
    index, label = next(((index, cell) for index, cell in enumerate(cells) if cell.strip()), (0, ""))
    if len(label) > 60:
        return None
    for kind, pattern in _LABELS.items():
        if pattern.fullmatch(label.strip(" *:.=").lower()):
            return "total" if index in profile.typed else kind
    return None


def is_sum_of(last: Row, recent: Sequence[Row], earlier: Sequence[Cells], profile: Profile) -> bool:
    """Whether the numbers in a row are the sums of their columns, whatever the row's label."""
    summed = [index for index in profile.typed if kind_of(last.cells[index]) == "number"][-5:]
    unlabelled = len(profile.filled(last.cells)) < len(profile.used)
    # Small whole numbers add up by chance, so a row that looks like any other needs more evidence.
    least_columns, least_rows = (1, 3) if unlabelled or summary_kind(last.cells, profile) else (2, 4)
    if len(recent) < least_rows or len(summed) < least_columns:
        return False
    return any(
        all(_adds_up(last.cells[index], [row.cells[index] for row in recent], earlier[index], mark) for index in summed)
        for mark in MARKS
    )


def _adds_up(cell: str, recent: list[str], earlier: Cells, mark: DecimalMark) -> bool:
    total, values = value_of(cell, mark), _values([JOINT.join(recent)], mark)
    if not abs(total) > max(map(abs, values), default=math.inf):  # spares nearly every table the full sum
        return False
    values += _values(earlier.packs, mark) if earlier.packs else []
    return len(values) > 2 and math.isclose(total, sum(values), rel_tol=1e-6)


def _values(packs: list[str], mark: DecimalMark) -> list[float]:
    """Those that add something to a sum."""
    cells = Cells()
    cells.packs = packs
    return [value for value in Numerals(cells).values(mark).tolist() if value and not math.isnan(value)]
