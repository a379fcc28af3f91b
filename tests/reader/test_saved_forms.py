"""One invented table, saved in the ways that people and programs save it, always gives the same values."""

import csv
import io
from datetime import date, timedelta

import numpy as np
import pytest

from models.data.reader import read_table

NAMES = ["day", "site", "dose", "change", "cost"]
DAYS = [date(2024, 1, 3) + timedelta(9 * step) for step in range(12)]
SITES = ["Nörth", "South bank"] * 6
NUMBERS = [[0.5 + 1.25 * step, round(-3.2 + 0.91 * step, 2), 950.5 + 173.25 * step] for step in range(12)]


def saved(delimiter=",", number=str, day=str, header=NAMES, **dialect):
    text = io.StringIO()
    rows = [[day(when), site, *map(number, values)] for when, site, values in zip(DAYS, SITES, NUMBERS, strict=True)]
    csv.writer(text, delimiter=delimiter, lineterminator="\n", **dialect).writerows([header, *rows] if header else rows)
    return text.getvalue()


def each_line(change, text):
    return "".join(f"{change(number, line)}\n" for number, line in enumerate(text.splitlines()))


def inserted(line, place):
    lines = saved().splitlines(keepends=True)
    return "".join([*lines[:place], f"{line}\n", *lines[place:]])


def grouped(thousands, decimal):
    return lambda value: f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})


def assert_same(reading, names=NAMES):
    columns = [reading.table[name] for name in names]
    assert [column.kind for column in columns] == ["date", "category", "number", "number", "number"]
    assert columns[0].values.tolist() == [(day - date(1970, 1, 1)).days for day in DAYS]
    assert [columns[1].levels[int(code)] for code in columns[1].values] == SITES
    np.testing.assert_array_equal(np.transpose([column.values for column in columns[2:]]), NUMBERS)


FORMS = {
    "plain": saved(),
    "semicolons": saved(";"),
    "tabs": saved("\t"),
    "bars": saved("|"),
    "spaces": saved(" "),
    "aligned": each_line(lambda _, line: "".join(f"{cell:>14}" for cell in line.split(",")), saved()),
    "markdown": each_line(lambda n, line: f"| {line} |" + "\n|-|---|---|---|---|" * (n == 0), saved("|")),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "space after commas": saved(quoting=csv.QUOTE_ALL).replace(",", ", "),
    "trailing separator": each_line(lambda _, line: line + ",", saved()),
    "empty first column": each_line(lambda _, line: "," + line, saved()),
    "crlf": saved().replace("\n", "\r\n"),
    "cr": saved().replace("\n", "\r"),
    "doubled line ends": saved().replace("\n", "\r\r\n"),
    "no last line end": saved().rstrip(),
    "decomposed accents": saved().replace("ö", "o\u0308"),
    "decimal commas": saved(";", grouped("", ",")),
    "quoted decimal commas": saved(",", grouped("", ",")),
    "decimal commas between spaces": saved(" ", grouped("", ",")),
    "thousands commas": saved(",", grouped(",", ".")),
    "thousands points": saved(";", grouped(".", ",")),
    "thousands spaces": saved("\t", grouped(" ", ",")),
    "thousands narrow spaces": saved(";", grouped("\u202f", ",")),
    "thousands apostrophes": saved(";", grouped("'", ".")),
    "exponents": saved(number="{:.8E}".format),
    "fortran exponents": saved(number=lambda value: f"{value:.8E}".replace("E", "D")),
    "exponents with commas": saved(";", lambda value: f"{value:.8e}".replace(".", ",")),
    "plus signs": saved(number="{:+}".format),
    "no leading zero": saved(number=lambda value: str(value).removeprefix("0")),
    "percent": saved(number="{}%".format),
    "dollars": saved(number=lambda value: f"${value:,.2f}".replace("$-", "-$")),
    "euros": saved(";", lambda value: grouped(".", ",")(value) + "\xa0€"),
    "units": saved(number="{} kg".format),
    "bracketed negatives": saved(number=lambda value: f"(£{-value})" if value < 0 else f"£{value} "),
    "typographic minus": saved(number=lambda value: str(value).replace("-", "−")),
    "trailing minus": saved(number=lambda value: f"{-value}-" if value < 0 else str(value)),
    "full-width digits": saved().replace("1.75", "１．７５"),
    "cells as formulas": saved(number='="{}"'.format, quoting=csv.QUOTE_NONE, quotechar=None),
    **{
        f"dates as {form}": saved(day=lambda day, form=form: day.strftime(form))
        for form in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%y", "%A, %B %d, %Y", "%Y-%m-%dT00:00:00Z")
    },
    "sep line": "sep=;\n" + saved(";"),
    "title": "Field trial, spring 2024\n\n" + saved(),
    "padded title": "Field trial,,,,\n,,,,\n" + saved(),
    "export details": "Exported,2024-05-01\nBatch,417\nBy,Ann\n" + saved(),
    "comments": '# a 12" pot, dry; shaded\n#\n# 1,2,3\n' + saved(),
    "many comments": "# 1 remark\n" * 500 + saved(),
    "commented header": "# made today\n# " + saved(),
    "group names": "when,where,measured,,\n" + saved(),
    "units row": inserted(",,mg,%,EUR", 1),
    "blank rows": inserted("\n  \n,,,,", 4),
    "comment among rows": inserted("# recalibrated, twice", 4),
    "header again": inserted(",".join(NAMES), 6),
    "subtotal": inserted("Subtotal,,9.5,-7.34,4841.5", 5),
    "total": saved() + "Total,,88.5,21.66,22840.5\n",
    "unlabelled total": saved() + ",,88.5,21.66,22840.5\n",
    "mean and notes": saved() + "Mean,,7.4,1.8,1903.4\n\nSource: plots 1, 2 and 3\nChecked 2024,,,,\n",
    "second table": saved() + "\nfrom,to,a,b,c\n2020-01-01,x,1,2,3\n",
    "code fence": f"```csv\n{saved()}```\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    reading = read_table("trial.csv", FORMS[form].encode())
    assert reading.table.names == NAMES
    assert_same(reading)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("form", ["plain", "euros", "bracketed negatives"])
def test_encodings(form, encoding):
    assert_same(read_table("trial.csv", FORMS[form].encode(encoding)))


def test_no_header():
    reading = read_table("trial.csv", saved(header=None).encode())
    assert reading.header is None
    assert_same(reading, [f"column {number}" for number in range(1, 6)])


@pytest.mark.parametrize(("delimiter", "corner"), [(",", ","), ("\t", "\t"), (" ", ""), (",", "")])
def test_an_unnamed_index_is_marked_and_not_suggested(delimiter, corner):
    text = each_line(lambda number, line: f"{number}{delimiter}{line}" if number else corner + line, saved(delimiter))
    reading = read_table("trial.csv", text.encode())
    assert_same(reading)
    assert [column.name for column in reading.columns if column.is_index] == ["index"]
    assert (reading.suggestion.inputs, reading.suggestion.target) == (tuple(NAMES[:-1]), "cost")


def test_the_account_of_a_reading():
    text = "Trial\n\n" + FORMS["thousands points"] + "Summe;;88,5;21,66;22.840,5\nMeasured by hand\n"
    reading = read_table("trial.csv", text.encode())
    assert (reading.separator, reading.decimal, reading.header) == ("semicolon", ",", 3)
    assert [(row.line, row.reason) for row in reading.left_out] == [
        (1, "above the table"),
        (16, "a total or summary"),
        (17, "a note"),
    ]
    assert len(reading.preview) == 8
    assert reading.preview[1] == ("2024-01-12", "South bank", "1,75", "-2,29", "1.123,75")
