"""From the bytes of a workbook to the rows of its sheets."""

import io
import subprocess
import sys
import threading
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import orjson

from models.data.reader import limits
from models.data.reader.cells import JOINT, STORED, Row
from models.data.reader.formats import ZIP
from models.data.reader.percent import percent_cells
from models.errors import Refusal

_DAMAGE = (BadZipFile, ExpatError, zlib.error, ValueError, LookupError, EOFError, NotImplementedError, OSError)
_UNREADABLE = (
    "The workbook cannot be read: it is damaged, has a password, or has cells too far apart to hold in memory. "
    "Copy the table to a new workbook, or save it as CSV."
)


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    lines: int
    rows: Iterator[Row]  # valid until the next sheet is asked for
    knows_percent: bool


def sheets_of(content: bytes, wanted: str | None) -> Generator[Sheet, None, None]:
    """The wanted sheet, or else every sheet, hidden ones last."""
    archive = _open_archive(content) if content.startswith(ZIP) else None
    styled = archive if archive and "xl/workbook.xml" in archive.namelist() else None
    with _dump(content, wanted) as output:
        names = tuple(_receive(output))
        if wanted is not None and wanted not in names:
            raise Refusal(f"The workbook has no sheet named '{wanted}'. Its sheets are: {', '.join(names)}.")
        for _ in names if wanted is None else [wanted]:
            about = _receive(output)
            limits.check_sheet(about["name"], about["height"], about["width"])
            try:
                percents = percent_cells(styled, about["name"]) if styled else {}
            except _DAMAGE:
                raise Refusal(_UNREADABLE) from None
            rows = _rows(output, about["top"], about["left"], percents)
            yield Sheet(about["name"], names, about["top"] + about["height"], rows, styled is not None)
            for _ in rows:  # the next sheet follows whatever was not read of this one
                pass


def _open_archive(content: bytes) -> ZipFile:
    try:
        archive = ZipFile(io.BytesIO(content))
    except _DAMAGE:
        raise Refusal("The workbook or archive is damaged or cut short. Save it again.") from None
    if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
        raise Refusal(
            "The file is a zip archive or a document, not a table. Unpack it, or save the table as CSV or .xlsx."
        )
    if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEGABYTE} MB, which is the limit. "
            "Save the table as CSV."
        )
    return archive


@contextmanager
def _dump(content: bytes, wanted: str | None) -> Iterator[IO[bytes]]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_dump.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdin and child.stdout
        deadline = threading.Timer(limits.WORKBOOK_SECONDS, child.kill)
        deadline.start()
        try:
            with suppress(OSError), child.stdin:  # an early end shows as missing output
                child.stdin.write(orjson.dumps({"sheet": wanted, "memory": limits.WORKBOOK_MEMORY_BYTES}) + b"\n")
                child.stdin.write(content)
            yield child.stdout
        finally:
            deadline.cancel()
            child.kill()


class Unreadable(Refusal):
    """The whole workbook is at fault, so that no other sheet need be tried."""


def _receive(output: IO[bytes]) -> Any:
    try:
        return orjson.loads(output.readline())
    except orjson.JSONDecodeError:
        raise Unreadable(_UNREADABLE) from None


def _rows(output: IO[bytes], line: int, left: int, percents: dict[int, list[int]]) -> Iterator[Row]:
    while batch := _receive(output):
        for values in batch:
            line += 1
            cells = list(map(_as_text, values))
            for place in (column - left for column in percents.get(line, ())):
                if 0 <= place < len(values) and type(values[place]) in (int, float):
                    cells[place] = f"{STORED}{100 * values[place]:.15g}%"
            yield Row(line, cells)


def _as_text(value: str | float | bool | None) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{STORED}{value!r}"
    if isinstance(value, str):
        return value.replace(JOINT, "").replace(STORED, "")
    return "" if value is None else str(value).upper()
