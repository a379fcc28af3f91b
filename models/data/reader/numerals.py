"""Numbers as people write them: marks, signs, currencies and units."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import orjson

from models.arrays import Floats
from models.data.reader.cells import JOINT, STORED, Cells, plain_width, shape_of
from models.data.reader.options import DecimalMark

MARKS: tuple[DecimalMark, ...] = (".", ",")
_MINUS = "−–—‐‑‒-"  # the hyphen comes last, where a character class takes it literally
_GROUPING = " \xa0\u202f\u2009'’"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[¢£¤¥₠-₿]|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr|Rs|Fr)\.?|zł|Kč)"
_NUMERAL = re.compile(
    rf"(?P<before>(?:[\s(+'{_MINUS}]|{_CURRENCY})*){STORED}?"
    rf"(?P<digits>(?:(?<={STORED})-)?[.,]?9(?:[9.,]|[{_GROUPING}](?=9))*)(?P<exponent>[eEdD][-+−]?9{{1,3}})?"
    rf"(?P<after>[\s){_MINUS}]*)(?P<unit>{_CURRENCY}|%|‰|(?:°|[^\W\d_])[^\s\d.,;:()+-]{{0,11}})?(?P<end>[\s)]*)"
)
_CURRENCY_SIGN = re.compile(_CURRENCY)
_LONGEST = 400


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<group>[{other}{_GROUPING}])(?:999(?P=group))*999"
    indian = rf"9{{1,2}}(?:[{other}]99)+[{other}]999"
    return re.compile(rf"(?:9*|{grouped}|{indian})(?:[{mark}]9*)?")


_DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}
_LEADING_ZERO = {mark: re.compile(rf"0[{mark}](?<![\d.,{STORED}]0.)\d{{3}}(?![\d.,])") for mark in MARKS}


@dataclass(frozen=True)
class Numeral:
    """Where the number lies in every cell of one shape."""

    core: slice
    sign: float
    marks: tuple[DecimalMark, ...]  # the decimal marks under which it is well formed
    doubtful: DecimalMark | None  # the mark in 1,234 or 1.234, whose value depends on what it means
    unit: str
    stored: bool


def is_worded(unit: str) -> bool:
    return unit not in ("", "%", "‰") and not _CURRENCY_SIGN.fullmatch(unit)


def numeral_of(shape: str) -> Numeral | None:
    if len(shape) > _LONGEST or not (found := _NUMERAL.fullmatch(shape)):
        return None
    before, digits, stored = found["before"], found["digits"], STORED in shape
    after = found["after"].lstrip(_MINUS) if digits.endswith(MARKS) else found["after"]  # 12,- is twelve and no cents
    around = before + after + found["end"]
    minuses = sum(map(around.count, _MINUS))
    if around.count("(") != around.count(")") or minuses + around.count("+") > 1:
        return None
    if found["unit"] and set(found["after"]) & set(_MINUS) and is_worded(found["unit"]):  # 3-way, 5-star
        return None
    marks = MARKS if stored else tuple(mark for mark in MARKS if _DIGITS[mark].fullmatch(digits))
    if not marks:
        return None
    doubtful = next((mark for mark in MARKS if mark in digits), None) if len(marks) == 2 and not stored else None
    if doubtful and found["exponent"]:
        marks, doubtful = (doubtful,), None
    start, stop = found.start("digits"), found.start("after")
    sign = -1.0 if minuses or "(" in around else 1.0
    if before.endswith("-") and not stored:  # inside the core, the sign needs no work for each cell
        start, sign = start - 1, 1.0
    currency = _CURRENCY_SIGN.search(before)
    unit = (currency[0] if currency else "") + (found["unit"] or "")
    return Numeral(slice(start, stop), sign, marks, doubtful, unit, stored)


class Numerals:
    """The numbers of one column. A cell in another unit than the column's is not one of them: 5 g is not 5 kg."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        found = {shape: numeral for shape in cells.shapes if (numeral := numeral_of(shape))}
        units: Counter[str] = Counter()
        for shape, numeral in found.items():
            units[numeral.unit] += cells.shapes[shape]
        commonest = max(units, key=units.__getitem__, default="")
        signs = [unit for unit, _ in units.most_common() if unit and not is_worded(unit)]
        self.unit = signs[0] if signs and not commonest else commonest
        allowed = {self.unit} if is_worded(self.unit) else {self.unit, ""}
        self.by_shape = {shape: numeral for shape, numeral in found.items() if numeral.unit in allowed}
        self.count = sum(cells.shapes[shape] for shape in self.by_shape)
        self.partly_percent = self.unit == "%" and "" in units

    def votes(self) -> Counter[DecimalMark]:
        """How many cells make sense under one decimal mark only."""
        votes: Counter[DecimalMark] = Counter()
        for shape, numeral in self.by_shape.items():
            if len(numeral.marks) == 1:
                votes[numeral.marks[0]] += self.cells.shapes[shape]
        for mark in {numeral.doubtful for numeral in self.by_shape.values() if numeral.doubtful}:
            votes[mark] += sum(len(_LEADING_ZERO[mark].findall(pack)) for pack in self.cells.packs)
        return +votes

    def doubtful_shape(self) -> str | None:
        return next((shape for shape, numeral in self.by_shape.items() if numeral.doubtful), None)

    def values(self, mark: DecimalMark) -> Floats:
        readable = {shape: numeral for shape, numeral in self.by_shape.items() if mark in numeral.marks}
        others = [shape for shape in self.cells.shapes if shape not in readable]
        bare = all(numeral.core == slice(0, len(shape)) for shape, numeral in readable.items())
        if bare and len(others) <= 4 and not any("9" in shape for shape in others):
            parts = [_bare_values(plain_width(pack), mark, others) for pack in self.cells.packs]
        else:
            parts = [_dressed_values(plain_width(pack), mark, readable) for pack in self.cells.packs]
        values = np.concatenate(parts)
        values[np.isinf(values)] = np.nan
        return values


def value_of(cell: str, mark: DecimalMark) -> float:
    """One cell alone; NaN if it is no number under this mark."""
    numeral = numeral_of(shape := shape_of(cell))
    readable = {shape: numeral} if numeral and mark in numeral.marks else {}
    return float(_dressed_values(plain_width(cell), mark, readable)[0])


def _bare_values(pack: str, mark: DecimalMark, gaps: list[str]) -> Floats:
    pack = f"{JOINT}{pack}{JOINT}"
    for gap in gaps:
        for _ in range(2):  # neighbouring gaps share a joint, so one pass finds every other one
            pack = pack.replace(f"{JOINT}{gap}{JOINT}", f"{JOINT}null{JOINT}")
    return _floats(_without_grouping(pack[1:-1], mark))


def _dressed_values(pack: str, mark: DecimalMark, readable: dict[str, Numeral]) -> Floats:
    numerals = list(map(readable.get, shape_of(pack).split(JOINT)))
    cells = pack.split(JOINT)
    if mark == "," and STORED in pack:
        cells = [cell.replace(".", ",") if cell.startswith(STORED) else cell for cell in cells]
    cores = [cell[numeral.core] if numeral else "null" for cell, numeral in zip(cells, numerals, strict=True)]
    signs = [numeral.sign if numeral else 1.0 for numeral in numerals]
    return _floats(_without_grouping(JOINT.join(cores), mark)) * signs


def _without_grouping(pack: str, mark: DecimalMark) -> str:
    for grouping in _GROUPING + ("," if mark == "." else "."):
        pack = pack.replace(grouping, "")
    return pack.replace(",", ".").replace("−", "-").replace("D", "e").replace("d", "e")


def _floats(pack: str) -> Floats:
    try:  # as exact as float() and several times as fast, but JSON has no .5, 5. or 007
        return np.array(orjson.loads(f"[{pack.replace(JOINT, ',')}]"), float)
    except orjson.JSONDecodeError:
        return np.array(pack.replace("null", "nan").split(JOINT), float)
