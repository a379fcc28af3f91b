"""From the bytes of a text file to its rows."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from charset_normalizer import from_bytes

from models.data.reader.cells import JOINT, STORED, Row
from models.data.reader.limits import LINES_AROUND_TABLE, MAX_LINES, MAX_ROW_CHARACTERS, MAX_ROWS
from models.data.reader.options import Separator
from models.data.reader.profile import kind_of
from models.errors import Refusal

DELIMITERS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_FIELDS = {
    "spaces": re.compile(r'"((?:[^"]|"")*+)"(?![^ \t])|([^ \t]+)'),
    "aligned": re.compile(r'"((?:[^"]|"")*+)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}
_LINE_END = re.compile(r"\r+\n?|\n")
_LINE_WITH_DIGIT = re.compile(r"[0-9][^\r\n]*")
_CONTROL = re.compile("[\1-\10\16-\31\34-\37]")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 1 << 16


def decode(content: bytes) -> str:
    # Sampling one character turns off the library's guess at what looks like prose, which rejects tables full of
    # signs such as ° and garbles the minus sign. What remains is the first encoding in which the bytes are valid.
    match = from_bytes(content, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10).best()
    text = str(match or "")
    start = text[:4096]
    if match is None or 3 * start.count("\0") > len(start) or 20 * len(_CONTROL.findall(start)) > len(start):
        raise Refusal("The file is not text in a known encoding, nor a workbook. Save it as CSV in UTF-8, or as .xlsx.")
    if _has_too_many_lines(text):
        raise Refusal(f"The file has too many lines: the limit is {MAX_ROWS:,} rows. Load a sample of it.")
    return text


def _has_too_many_lines(text: str) -> bool:
    """Refuses most long files at a glance. Those near the limit are counted row by row."""
    lines, plainly_too_many = max(text.count("\n"), text.count("\r")), MAX_ROWS + LINES_AROUND_TABLE
    if lines <= plainly_too_many or lines > MAX_LINES or '"' in text:  # a quoted cell may hold line ends
        return lines > MAX_LINES
    return next(islice(_LINE_WITH_DIGIT.finditer(text), plainly_too_many, None), None) is not None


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
        cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        if not any(_holds_rows(cell, delimiter, len(cells)) for cell in cells):
            return cells
    except csv.Error:
        pass
    raise Refusal(f'A quote (") on line {number:,} is not closed, or its cell is far too long. Mend that line.')


def _holds_rows(cell: str, delimiter: str, width: int) -> bool:
    """Two stray quotes, such as ditto marks, pair up into one cell that holds the rows between them."""
    inner = [line.split(delimiter) for line in cell.split("\n")[1:]]
    return width > 1 and any(len(cells) == width and "number" in map(kind_of, cells) for cells in inner)


def _without_formula(cell: str) -> str:
    """Exports write ="007" to stop a spreadsheet from changing the cell."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2 else cell


def _continuation(rest: Iterator[tuple[int, str]]) -> Iterator[str]:
    length = 0
    for _, line in rest:
        if (length := length + len(line) + 1) > MAX_ROW_CHARACTERS:
            return
        yield line + "\n"
