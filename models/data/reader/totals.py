"""Rows that sum up the others."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from models.data.reader.cells import Cells, Row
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


def is_sum_of(last: Row, rows: Sequence[Row], profile: Profile) -> bool:
    """Whether each number in a row is the sum of its column, whatever the row's label."""
    summed = [index for index in profile.typed if kind_of(last.cells[index]) == "number"][:5]
    unlabelled = len(profile.filled(last.cells)) < len(profile.used)
    if len(rows) < 4 or len(summed) < (1 if unlabelled else 2):
        return False
    for mark in MARKS:
        totals = (value_of(last.cells[index], mark) for index in summed)
        columns = ([row.cells[index] for row in rows] for index in summed)
        if all(_adds_up(total, column, mark) for total, column in zip(totals, columns, strict=True)):
            return True
    return False


def _adds_up(total: float, column: list[str], mark: DecimalMark) -> bool:
    cells = Cells()
    cells.add(column)
    parts = [value for value in Numerals(cells).values(mark).tolist() if value and not math.isnan(value)]
    return len(parts) > 3 and abs(total) > max(map(abs, parts)) and math.isclose(total, sum(parts), rel_tol=1e-6)
