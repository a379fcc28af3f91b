"""From the bytes of a text file to its rows."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from charset_normalizer import from_bytes

from models.data.reader.cells import JOINT, STORED, Row
from models.data.reader.limits import MAX_LINES, MAX_ROW_CHARACTERS, MAX_ROWS
from models.data.reader.options import Separator
from models.errors import Refusal

DELIMITERS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_FIELDS = {
    "spaces": re.compile(r'"((?:[^"]|"")*+)"(?![^ \t])|([^ \t]+)'),
    "aligned": re.compile(r'"((?:[^"]|"")*+)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}
_LINE_END = re.compile(r"\r+\n?|\n")
_CONTROL = re.compile("[\1-\10\16-\31\34-\37]")
_BLOCK = 1 << 16


def decode(content: bytes) -> str:
    # At the default threshold, a short file with a few signs such as ° and £ counts as noise.
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    text = str(match or "")
    start = text[:4096]
    if match is None or 3 * start.count("\0") > len(start) or 20 * len(_CONTROL.findall(start)) > len(start):
        raise Refusal("The file is not text in a known encoding, nor a workbook. Save it as CSV in UTF-8, or as .xlsx.")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise Refusal(f"The file has too many lines: the limit is {MAX_ROWS:,} rows. Load a sample of it.")
    return text


def rows_of(text: str, separator: Separator) -> Iterator[Row]:
    """Every line that is not empty, split into cells. A quoted cell may run over several lines."""
    numbered = enumerate(chain.from_iterable(_blocks_of_lines(text)), start=1)
    delimiter = DELIMITERS.get(separator)
    for number, line in numbered:
        if not line:
            continue
        if delimiter is None:
            cells = _split_on_spaces(line, separator)
        elif '"' in line:
            cells = _split_quoted(line, number, delimiter, numbered)
        else:
            cells = line.split(delimiter)
        if cells:
            yield Row(number, cells)


def _blocks_of_lines(text: str) -> Iterator[list[str]]:
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK, start + MAX_ROW_CHARACTERS)
        if not end and len(text) - start > MAX_ROW_CHARACTERS:
            raise Refusal(f"A line is too long to be a row of a table: the limit is {MAX_ROW_CHARACTERS:,} characters.")
        stop = end.end() if end else len(text)
        block = text[start:stop].replace("\r\n", "\n").replace("\r", "\n")
        for stray in (JOINT, STORED, "\x1a", "\ufeff", "\u200b", "\u200e", "\u200f"):
            block = block.replace(stray, "")
        yield block.removesuffix("\n").split("\n")
        start = stop


def _split_on_spaces(line: str, separator: Separator) -> list[str]:
    if separator == "spaces" and line.isascii() and '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _FIELDS[separator].findall(line)]


def _split_quoted(line: str, number: int, delimiter: str, rest: Iterator[tuple[int, str]]) -> list[str]:
    try:
        cells = next(csv.reader([line + "\n"], delimiter=delimiter, skipinitialspace=True))
        if not cells[-1].endswith("\n") or line.startswith("#"):
            return [_without_formula(cell) for cell in cells] if '="' in line else cells
        # The quote is still open. Strictness stops a stray one from swallowing the rows up to the next quote.
        lines = chain([line + "\n"], _continuation(rest))
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise Refusal(
            f'A quote (") on line {number:,} is not closed, or its cell is far too long. Mend that line.'
        ) from None


def _without_formula(cell: str) -> str:
    """Exports write ="007" to stop a spreadsheet from changing the cell."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2 else cell


def _continuation(rest: Iterator[tuple[int, str]]) -> Iterator[str]:
    length = 0
    for _, line in rest:
        if (length := length + len(line) + 1) > MAX_ROW_CHARACTERS:
            return
        yield line + "\n"
