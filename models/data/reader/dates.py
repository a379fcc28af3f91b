"""Dates and times as people write them, as days since 1970."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Ints
from models.data.reader.cells import JOINT, Cells, plain_width, shape_of
from models.data.reader.options import DateOrder

_MONTH_NAMES = (
    "january januar janvier janv enero ene januari jänner",
    "february februar février févr febrero februari",
    "march märz mär mrz mars marzo maart mrt",
    "april avril avr abril abr",
    "may mai mayo mei",
    "june juni juin junio",
    "july juli juillet juil julio",
    "august août agosto ago augustus",
    "september sept septembre septiembre",
    "october oktober okt octobre octubre",
    "november novembre noviembre",
    "december dezember dez décembre déc diciembre dic",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, start=1) for name in (names[:3], *names.split())}
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_TIME = (
    r"(?:(?:T|,?\s+)(?P<hour>99?):(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9{1,9}))?)?"
    r"(?:\s*(?P<half>[ap])\.?m\.?)?\s*(?:Z|[a-z]{2,4}T|UTC)?"
    r"(?:(?P<zone>[-+])(?P<zone_hour>99?)(?::?(?P<zone_minute>99))?)?)?"
)
_PATTERNS = [
    re.compile(rf"\s*{_WEEKDAY}{date}{_TIME}\s*", re.IGNORECASE)
    for date in (
        r"(?P<year>9999)(?P<mark>[-/.])(?P<month>99?)(?P=mark)(?P<day>99?)",
        r"(?P<first>99?)(?P<mark>[-/]|\. ?)(?P<middle>99?)(?P=mark)(?P<year>9999|99)",
        rf"{_DAY}[-/ ]?{_NAME},?[-/ ]?(?P<year>9999|99)",
        rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ])(?P<year>9999|99)",
        rf"(?P<year>9999)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}(?:[-/ ](?=9999)|-)(?P<year>9999|99)",
        r"(?P<year>9999)[-/M](?P<month>99)",
        r"(?P<month>99?)/(?P<year>9999)",
        r"(?P<year>9999)[- ]?Q(?P<quarter>9)",
        r"Q(?P<quarter>9)[- ](?P<year>9999)",
        r"(?P<year>9999)年(?P<month>99?)月(?P<day>99?)日",
    )
]
_SPREADSHEET_DAY_OF_1970 = 25_569


def date_parts(shape: str) -> re.Match[str] | None:
    if not 5 < len(shape) < 64 or "9" not in shape:
        return None
    for pattern in _PATTERNS:
        if (found := pattern.fullmatch(shape)) and found.groupdict().get("name", "may").lower() in _MONTHS:
            return found
    return None


@dataclass
class Dates:
    """The dates of one column."""

    cells: Cells

    def __post_init__(self) -> None:
        self.by_shape = {shape: found for shape in self.cells.shapes if (found := date_parts(shape))}
        self.count = sum(self.cells.shapes[shape] for shape in self.by_shape)
        self.zoned = any(found["zone"] for found in self.by_shape.values())
        self.unordered = [found for found in self.by_shape.values() if "first" in found.groupdict()]
        self.dotted = all("." in found["mark"] for found in self.unordered)

    def orders(self) -> tuple[DateOrder, ...]:
        """The orders in which people write dates of these shapes."""
        if not self.unordered:
            return ()
        if all(found["mark"] == "-" and len(found["first"]) == len(found["year"]) == 2 for found in self.unordered):
            return "day", "month", "year"
        return "day", "month"

    def values(self, order: DateOrder | None) -> Floats:
        return np.concatenate([self._pack_values(plain_width(pack), order) for pack in self.cells.packs])

    def _pack_values(self, pack: str, order: DateOrder | None) -> Floats:
        cells = pack.split(JOINT)
        places = defaultdict(list)
        for place, shape in enumerate(shape_of(pack).split(JOINT)):
            places[shape].append(place)
        values = np.full(len(cells), np.nan)
        for shape in places.keys() & self.by_shape.keys():
            characters = np.array([cells[place] for place in places[shape]]).view(np.int32).reshape(-1, len(shape))
            values[places[shape]] = _shape_values(characters - ord("0"), self.by_shape[shape], order)
        return values


def _shape_values(digits: Ints, found: re.Match[str], order: DateOrder | None) -> Floats:
    """Cells of one shape have each part in the same place, so a part is a few columns of `digits`."""
    written = {name: text for name, text in found.groupdict().items() if text}

    def part(name: str, absent: int = 0) -> Ints:
        if name not in written:
            return np.full(len(digits), absent)
        start, stop = found.span(name)
        return digits[:, start:stop] @ 10 ** np.arange(stop - start)[::-1]

    year, month, day = part("year"), part("month", 1), part("day", 1)
    if "first" in written:
        day, month = (part("middle"), part("first")) if order == "month" else (part("first"), part("middle"))
        if order == "year":
            year, day = day, year
    elif "name" in written:
        month = np.full(len(digits), _MONTHS[written["name"].lower()])
    elif "quarter" in written:
        month = 3 * part("quarter") - 2
    if len(written["year"]) == 2:
        year = year + np.where(year < 50, 2000, 1900)

    hour, minute, second = part("hour"), part("minute"), part("second")
    on_the_clock = (hour <= 24) & (minute < 60) & (second <= 60)
    if "half" in written:
        hour = hour % 12 + 12 * (written["half"].lower() == "p")
    ahead = (60 * part("zone_hour") + part("zone_minute")) * (-1 if written.get("zone") == "-" else 1)
    seconds = 60 * (60 * hour + minute - ahead) + second + part("fraction") / 10 ** len(written.get("fraction", ""))
    return np.where(on_the_clock, _days(year, month, day) + seconds / 86_400, np.nan)


def _days(year: Ints, month: Ints, day: Ints) -> Floats:
    months = 12 * (year - 1970) + month - 1
    start, end = (each.astype("datetime64[M]").astype("datetime64[D]").astype(float) for each in (months, months + 1))
    exists = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(exists, start + day - 1, np.nan)


def days_from_numbers(numbers: Floats) -> tuple[Floats, str]:
    """Dates that were saved as 20240131, or as a spreadsheet's count of days; and which of the two."""
    compact = (numbers >= 1e7) & (numbers < 1e8)
    if compact.any():
        whole = np.where(compact, numbers, 0).astype(np.int64)
        return _days(whole // 10_000, whole // 100 % 100, whole % 100), "year, month and day run together"
    counted = (numbers > 60) & (numbers < 1e6)  # up to day 60, spreadsheets believe in a 29 February 1900
    return np.where(counted, numbers - _SPREADSHEET_DAY_OF_1970, np.nan), "spreadsheet day numbers"


def in_words(days: float) -> str:
    year, month, day = map(int, str(np.datetime64(int(np.floor(days)), "D")).split("-"))
    return f"{day} {_MONTH_NAMES[month - 1].split()[0].title()} {year}"
