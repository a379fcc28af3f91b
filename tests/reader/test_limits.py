"""A file past a limit is refused by name, in a process whose memory and processor time are capped."""

import io
import multiprocessing
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from models.data.reader import limits, read_table
from models.errors import Refusal

resource = pytest.importorskip("resource")
psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="only Linux enforces a cap on address space")


def far_cell(reference):
    workbook = Workbook()
    workbook.active["A1"] = workbook.active[reference] = 1
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def packed_tight():
    with (
        ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as part,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // limits.MEGABYTE + 1):
            part.write(bytes(limits.MEGABYTE))
    return file.getvalue()


FILES = {
    "bytes": (lambda: bytes(limits.MAX_BYTES + 1), "200 MB"),
    "rows": (lambda: b"1,2\n" * (limits.MAX_ROWS + 1), "1,000,000 rows"),
    "lines": (lambda: b"\n" * 30_000_000, "1,000,000 rows"),
    "columns": (lambda: (b"1," * limits.MAX_COLUMNS + b"1\n") * 50, "1,001 columns"),
    "cells": (lambda: (b"1," * 999 + b"1\n") * 26_000, "25,000,000 cells"),
    "one long line": (lambda: b"1," * 15_000_000, "line is too long"),
    "wide lines": (lambda: (b"1 " * 100_000 + b"\n") * 50, "100,000 columns"),
    "open quote": (lambda: b'x,y\n1,2\n3,"4\n' + b"5,6\n" * 900_000, "not closed"),
    "unpacked workbook": (packed_tight, "300 MB"),
    "sheet cells": (lambda: far_cell("ALL7000"), "5,000,000 cells"),
    "farthest cell": (lambda: far_cell("XFD1048576"), "too far apart"),
}


def attempt(case, connection):
    room = psutil.Process().memory_info().vms + 500 * limits.MEGABYTE
    resource.setrlimit(resource.RLIMIT_AS, (room, room))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    try:
        read_table("large.csv", FILES[case][0]())
    except Refusal as refusal:
        connection.send(str(refusal))


@pytest.mark.parametrize("case", FILES)
def test_refused_within_the_caps(case):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=attempt, args=(case, sender))
    process.start()
    process.join()
    assert process.exitcode == 0
    assert receiver.poll()
    assert FILES[case][1] in receiver.recv()


def test_the_widest_table_is_read():
    table = read_table("wide.csv", (b"7," * (limits.MAX_COLUMNS - 1) + b"8\n") * 3).table
    assert (len(table), len(table.columns)) == (3, limits.MAX_COLUMNS)
