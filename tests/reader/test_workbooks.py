import io
import random
from contextlib import suppress
from datetime import date, datetime
from zipfile import ZipFile

import numpy as np
import pytest
from openpyxl import Workbook

from models.data.reader import ReadOptions, read_table
from models.errors import Refusal

ROWS = [["x", "y"], *([step, 1.234 + step] for step in range(6))]


def book(**sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def saved(workbook):
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def read(workbook, **options):
    return read_table("book.xlsx", saved(workbook), ReadOptions(**options))


def test_the_table_is_found_behind_other_sheets():
    workbook = book(Blank=[], About=[["Trial"], ["Batch", 4]], Old=ROWS, Data=ROWS, Small=ROWS[:3])
    workbook["Old"].sheet_state = "hidden"
    reading = read(workbook)
    assert (reading.sheet, reading.sheets) == ("Data", ("Blank", "About", "Old", "Data", "Small"))
    assert len(read(workbook, sheet="Small").table) == 2
    with pytest.raises(Refusal, match="no sheet named 'Gone'"):
        read(workbook, sheet="Gone")


def test_an_offset_table_with_a_title_dates_percentages_and_a_total():
    rows = [[None, None, date(1970, 1, 2 + step), 0.925 - step / 100, 0.5] for step in range(4)]
    above = [[], [], [None, None, "Register"], [], [None, None, "day", "present", "share"]]
    workbook = book(Data=[*above, *rows, [None, None, "Total", 3.64, 2]])
    for row in range(6, 10):
        workbook["Data"].cell(row, 4).number_format = "0.0%"
        workbook["Data"].cell(row, 5).number_format = '0.0"%"'
    reading = read(workbook)
    assert (reading.header, [row.line for row in reading.left_out]) == (5, [3, 10])
    assert [column.values.tolist() for column in reading.table.columns] == [
        [1, 2, 3, 4],
        [92.5, 91.5, 90.5, 89.5],
        [0.5] * 4,
    ]


def test_stored_numbers_keep_their_value_beside_typed_ones():
    rows = [[datetime(1970, 1, 1, 6), -1.234, True], [date(1970, 1, 2), "2,5", False], [None, 1e-7, True]]
    reading = read(book(Data=[["t", "y", "ok"], *rows, [date(1970, 1, 3), "#N/A", True]]))
    np.testing.assert_array_equal(reading.table["y"].values, [-1.234, 2.5, 1e-7, np.nan])
    assert (reading.table["t"].values[0], reading.table["ok"].levels) == (0.25, ("FALSE", "TRUE"))
    assert reading.preview[0][1] == "-1.234"


def test_an_open_document_sheet():
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(step)}{cell(step / 2)}</table:table-row>" for step in (3, 5))
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="A">{rows}</table:table></office:body>')
    reading = read_table("book.ods", file.getvalue())
    assert reading.table.columns[1].values.tolist() == [1.5, 2.5]
    assert "0.12" in reading.notes[0]


def test_workbooks_without_a_table():
    with pytest.raises(Refusal, match=r"'A'.*empty.*'B'.*numbers"):
        read(book(A=[], B=[["a", "b"], ["c", "d"]]))
    with pytest.raises(Refusal, match="password"):
        read_table("locked.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600))


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml"])
def test_a_damaged_part_is_read_or_refused(part):
    workbook, chance = book(Data=ROWS), random.Random(part)
    workbook["Data"]["B2"].number_format = "0%"
    source = ZipFile(io.BytesIO(saved(workbook)))
    for _ in range(3):
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for name in source.namelist():
                content = source.read(name)
                cut = chance.randrange(len(content))
                archive.writestr(name, content[:cut] + content[cut + 9 :] if name == part else content)
        with suppress(Refusal):
            assert len(read_table("book.xlsx", file.getvalue()).table)
