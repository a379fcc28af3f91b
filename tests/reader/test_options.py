"""Questions, and the overrides that answer them."""

import pickle

import pytest
from pydantic import ValidationError

from models.data.reader import ColumnOptions, Question, ReadOptions, read_table
from models.errors import Refusal
from models.progress import watched


def read(text, **options):
    return read_table("table.csv", text.encode(), ReadOptions(**options))


def question_of(text, options=None):
    with pytest.raises(Question) as raised:
        read_table("table.csv", text.encode(), options or ReadOptions())
    return pickle.loads(pickle.dumps(raised.value))


@pytest.mark.parametrize(
    ("text", "shown", "first_rows"),
    [
        ("a\tb\n1,234\t5,678\n2,345\t6,789\n", ["1.234", "1234"], [[1.234, 5.678], [1234, 5678]]),
        ("a;b\n1.234;1\n2.345;2\n", ["decimal", "thousands"], [[1.234, 1], [1234, 1]]),
        ("a\tb\n1.234\t1\n950\t2\n", ["decimal", "thousands"], [[1.234, 1], [1234, 1]]),
        (
            "a,b,y\n01/02/1970,01/03/1970,1\n02/03/1970,02/04/1970,2\n",
            ["1 February 1970", "2 January 1970"],
            [[31, 59, 1], [1, 2, 1]],
        ),
        ("a,y\n24-01-15,1\n24-02-16,2\n", ["24 January 2015", "15 January 2024"], [[16459, 1], [19737, 1]]),
        ("y\n1,5\n2,5\n", ["one number", "two columns"], [[1.5], [1, 5]]),
    ],
)
def test_one_question_shows_both_readings_and_each_answer_settles_it(text, shown, first_rows):
    question = question_of(text)
    assert all(reading in str(question) for reading in shown)
    tables = [read_table("table.csv", text.encode(), options).table for _, options in question.answers]
    assert [[column.values[0] for column in table.columns] for table in tables] == first_rows


@pytest.mark.parametrize("text", ["x;y\n1;1,5\n2;2.5\n", "t,y\n13/02/2024,1\n02/13/2024,2\n"])
def test_a_column_in_two_formats_is_asked_about(text):
    for _, options in question_of(text).answers:
        assert sum(column.unreadable for column in read_table("table.csv", text.encode(), options).columns) == 1


def test_an_answer_keeps_the_earlier_ones():
    text = "t\ty\n01/02/1970\t1,234\n02/03/1970\t2,345\n"
    options = question_of(text, question_of(text).answers[1][1]).answers[0][1]
    assert [column.values[0] for column in read_table("table.csv", text.encode(), options).table.columns] == [31, 1234]


def test_header_separator_and_decimal_overrides():
    assert read("1,2\n3,4\n5,6\n", header=2).table.names == ["3", "4"]
    assert len(read("x,y\n3,4\n5,6\n", header="none").table) == 3
    assert read("1,2\n3,4\n", separator="semicolon").table.columns[0].values.tolist() == [1.2, 3.4]
    assert read("x\ty\n1\t1.234\n", decimal=",").table["y"].values.tolist() == [1234]
    with pytest.raises(Refusal, match="Line 9"):
        read("x,y\n1,2\n", header=9)


def test_type_overrides():
    kinds = {"a": "category", "b": "number", "c": "date", "d": "text"}
    text = "a,b,c,d,y\n10,x,19700102,1,1\n9,y,19700103,2,2\n10,3,19700104,3,3\n"
    table = read(text, columns={name: {"kind": kind} for name, kind in kinds.items()}).table
    assert {name: table[name].kind for name in kinds} == kinds
    assert (table["a"].levels, table["b"].values[2], table["c"].values[0]) == (("9", "10"), 3, 1)


def test_rows_left_out_can_be_kept():
    text = "firm,y\nShell,1\nEni,2\nTotal,4\n"
    assert (len(read(text).table), len(read(text, keep_rows=True).table)) == (2, 3)


def test_options_are_strict_and_survive_json():
    options = ReadOptions(header=3, separator="tab", columns={"x": ColumnOptions(date_order="day")})
    assert {ReadOptions.model_validate_json(options.model_dump_json())} == {options}
    for bad in ({"unknown": 1}, {"header": 0}, {"header": True}, {"columns": {"x": {"kind": "colour"}}}):
        with pytest.raises(ValidationError):
            ReadOptions(**bad)


def test_a_reading_survives_pickling():
    reading = read("x,y\n1,2\n3,4\n")
    copy = pickle.loads(pickle.dumps(reading))
    assert (copy.columns, copy.table["y"].values.tolist()) == (reading.columns, [2, 4])


def test_progress_only_rises():
    shares = []
    with watched(lambda share, _: shares.append(share)):
        read("x,y\n" + "1,2\n" * 5000)
    assert len(shares) > 10
    assert shares == sorted(shares)
