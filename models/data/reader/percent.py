"""Which cells of an .xlsx sheet are shown as percentages. The workbook library reads no number formats."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from xml.parsers import expat
from zipfile import ZipFile

from models.progress import checkpoint

_BUILT_IN = ("9", "10")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]+)")


def percent_cells(archive: ZipFile, sheet: str) -> dict[int, list[int]]:
    """The columns, counted from 0, for each row, counted from 1."""
    found: dict[int, list[int]] = defaultdict(list)
    if not (styles := _percent_styles(archive)):
        return found
    row, column = 0, -1

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag == "row":
            row, column = int(attributes.get("r", row + 1)), -1
        elif tag == "c":
            column += 1
            if reference := _REFERENCE.fullmatch(attributes.get("r", "")):
                row, column = int(reference[2]), _column_number(reference[1])
            if attributes.get("s", "0") in styles:
                found[row].append(column)

    _walk(archive, _sheet_path(archive, sheet), visit)
    return found


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _percent_styles(archive: ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    formats, styles = set(_BUILT_IN), set()
    section, count = "", 0

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal section, count
        if tag in ("numFmts", "cellXfs", "cellStyleXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt") and "%" in _LITERAL.sub("", attributes["formatCode"]):
            formats.add(attributes["numFmtId"])
        elif (section, tag) == ("cellXfs", "xf"):
            if attributes.get("numFmtId") in formats:
                styles.add(str(count))
            count += 1

    _walk(archive, "xl/styles.xml", visit)
    return styles


def _sheet_path(archive: ZipFile, sheet: str) -> str:
    links: list[str] = []
    paths: list[str] = []

    def find_link(tag: str, attributes: dict[str, str]) -> None:
        if tag == "sheet" and attributes.get("name") == sheet:
            links.extend(value for key, value in attributes.items() if key.endswith(":id"))

    def find_path(tag: str, attributes: dict[str, str]) -> None:
        if tag == "Relationship" and attributes.get("Id") in links[:1]:
            paths.append(attributes["Target"])

    _walk(archive, "xl/workbook.xml", find_link)
    _walk(archive, "xl/_rels/workbook.xml.rels", find_path)
    return posixpath.normpath(posixpath.join("/xl", paths[0])).lstrip("/")


def _walk(archive: ZipFile, path: str, visit: Callable[[str, dict[str, str]], None]) -> None:
    def refuse_entities(*_: object) -> None:
        raise ValueError("a workbook declares no document type")

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: visit(tag.rpartition(":")[2], attributes)
    parser.StartDoctypeDeclHandler = refuse_entities
    with archive.open(path) as part:
        while block := part.read(1 << 20):
            checkpoint(0, "Reading cell formats")
            parser.Parse(block)
