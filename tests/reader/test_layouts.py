"""Small files that lie close to the border between two readings."""

import numpy as np
import pytest

from models.data.reader import read_table
from models.data.split import TEST, roles_in
from models.errors import Refusal

NAN = np.nan


def read(text):
    return read_table("table.txt", text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        ("x,y\n1,2\n", "y", [2]),
        ("x;y\n1;12,-\n2;13,50\n3;4,5-\n", "y", [12, 13.5, -4.5]),
        ("n,x,y\nA,1,2\nB,2,3\nC,3,5\nAll,6,10\n", "y", [2, 3, 5]),
        ("y\n1\n2\n", "y", [1, 2]),
        ("1,5;2,5\n3,5;4,5\n", "column 2", [2.5, 4.5]),
        ("1,NA\n2,\n3,4\n5,6\n", "column 2", [NAN, NAN, 4, 6]),
        ("1,oops\n2,3\n3,4\n5,6\n", "column 1", [1, 2, 3, 5]),
        ("0,1\n1,2.5\n2,3\n", "column 1", [0, 1, 2]),
        (",0,1\n0,1.5,2.5\n1,2.5,3\n", "1", [2.5, 3]),
        ("country,2019,2020\nA,1.5,2.5\nB,3,4\n", "2020", [2.5, 4]),
        ("nm,10,20\n400,1.5,2\n410,2,3\n420,3,4\n", "10", [1.5, 2, 3]),
        ("name,y\nAnn,absent\nBob,3\nCy,4\n", "y", [NAN, 3, 4]),
        ("By,Bob\nBatch,417\n\nname,y\na,1\nb,2\nc,3\n", "y", [1, 2, 3]),
        ("# x y\n1 2\n3 4\n", "y", [2, 4]),
        ("#,x,y\n1,2,3\n2,4,5\n", "y", [3, 5]),
        ("id,x,y\n#1,2,3\n#2,4,5\n", "y", [3, 5]),
        ("x,y\n1,2\n#2,3\n3,4\n", "y", [2, 4]),
        ("x,y\n#N/A,2\n2,3\n3,4\n", "y", [2, 3, 4]),
        ("x (m) y (s)\n1 2\n3 4\n", "y (s)", [2, 4]),
        ("Body mass   Height\n1.5   2\n2.5   3\n", "Body mass", [1.5, 2.5]),
        ("x y name\n1 2 Jo Ann\n3 4 Bo\n5 6 Cy Di\n", "y", [2, 4, 6]),
        ("city x y\nNew York 1 2\nOslo 3 4\nLa Paz 5 6\n", "y", [2, 4, 6]),
        ('1 2 3\t"a b"\n4 5 6\t"c"\n', "column 3", [3, 6]),
        ("x\ty\n1\t\t2\n10000000\t3\n2\t\t5\n", "y", [2, 3, 5]),
        ("x\ty\tz\n1\t\t2\n3\t4\t\n5\t6\t7\n", "y", [NAN, 4, 6]),
        ('x,y,n\n1,2,5" pipe\n2,4,d\n3,5,6" pipe\n', "y", [2, 4, 5]),
        ('x,n,y\n1,"two\nlines, 1",2\n3,b,4\n', "y", [2, 4]),
        ("x,x,\n1,2,3\n4,5,6\n", "x (2)", [2, 5]),
        ("<b>$x$</b>,=1+1\n1,2\n3,4\n", "=1+1", [2, 4]),
        ("n,y\nAl,1\nBo,2\nCy,3\nMax,7\n", "y", [1, 2, 3, 7]),
        ("n,y\ngood,1\naverage,2\npoor,3\naverage,4\n", "y", [1, 2, 3, 4]),
        ("n,y\na,1\nb,2\nc,3\nMin,1\nMax,3\n", "y", [1, 2, 3]),
        ("x,y\n1,2\n2,3\n3,4\n\nSlope,1\nR2,0.9\n", "y", [2, 3, 4]),
        ("x,y\n1,2\n2,3\n\n3,4\n", "y", [2, 3, 4]),
        ("x\ty\n1\t0,623\n2\t1,227\n", "y", [0.623, 1.227]),
        ("x\ty\n1,5\t1.234\n2,5\t2.345\n", "y", [1234, 2345]),
        ("x\ty\n1\t1.234\n2\t2.345\n", "y", [1.234, 2.345]),
        ('x,y\n1,"1,234"\n2,950\n', "y", [1234, 950]),
        ('x,y\n1,"12,34,567"\n2,5\n', "y", [1234567, 5]),
        ("x,y\n1,?\n2,n/a\n3,#DIV/0!\n4,-\n5,.\n6,NULL\n7,1\n", "y", [NAN] * 6 + [1]),
        ("x,y\n1,5 kg\n2,6 kg\n3,7 kg\n4,8 kg\n5,9 kg\n6,900 g\n", "y", [5, 6, 7, 8, 9, NAN]),
        ("x,y\n1,10²\n2,1e999\n3,4\n4,5\n5,6\n", "y", [NAN, NAN, 4, 5, 6]),
        ("t,y\n1970-01-02 6:00 PM,1\n1970-01-02T08:00:00+02:00,2\n", "t", [1.75, 1.25]),
        ("t,y\n1970-01,1\n1970-02,2\n", "t", [0, 31]),
        ("t,y\n1970Q1,1\n1970Q2,2\n", "t", [0, 90]),
        ("t,y\n01.02.1970,1\n02.03.1970,2\n", "t", [31, 60]),
        ("t,y\n1970-02-28,1\n1970-02-30,2\n1970-03-01,3\n", "t", [58, NAN, 59]),
        ("a,t,y\n13/01/1970,01/02/1970,1\n14/01/1970,02/03/1970,2\n", "t", [31, 60]),
        ("date,y\n19700102,1\n19700201,2\n", "date", [1, 31]),
        ("date,y\n25570,1\n25600,2\n", "date", [1, 31]),
        ("date,y\n1999,1\n2000,2\n", "date", [1999, 2000]),
    ],
)
def test_values(text, name, values):
    np.testing.assert_array_equal(read(text).table[name].values, values)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("x,y\n1,<0.5\n2,3\n3,4\n", "such as '<0.5'"),
        ("x,y\n1,5k\n2,900\n3,12k\n", "read as words"),
        ("x,y\n1,2\n2,4,5\n3,5\n4,6\n", "too many or too few cells"),
        ("x y z\n1 2 3\n2 4\n3 5 6\n", "too many or too few cells"),
        ("x,y,z\n1,2,3\n2,4\n3,5,6\n", "end early"),
        ("Body mass Height\n1.5 2\n2.5 3\n", "more words than there are columns"),
        ("n,x,y\nA,1,2\nB,2,3\nC,3,7\n,2,4\n", "Is it a summary"),
        ("x,y\n1,-999\n2,3\n", "-999"),
        ("x,y\n1,12%\n2,0.13\n", "% sign"),
        ("x;y\n1;1,234\n2;2,345\n", "is read as 1.234"),
    ],
)
def test_losses_and_assumptions_are_told(text, told):
    assert told in " ".join(read(text).notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows"),
        ("a,b\nyes,no\nno,no\n", "No column holds numbers"),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "4 cells under 2 names"),
        ('x,y,n\n1,2,"abc\n2,4,d\n', "line 2 is not closed"),
        ('x,y,n\n1,2,a\n2,4,"\n3,5,"\n4,6,b\n', "line 3 is not closed"),
        ("1 2 3\n4 5\n6 7 8\n9 1\n2 3 4\n", "uneven: line 2"),
        ('[{"x": 1}]', "JSON"),
        ("<html><table>", "web page"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(32)) * 9, "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_a_long_file_is_judged_on_all_of_its_rows():
    rows = [f"{1 + row % 12:02}/02/2024\t{1 + row % 9},{row % 900 + 100}\tÅ" for row in range(20_000)]
    reading = read("\n".join(["t\ty\tk", *rows, "23/02/2024\t1,5\tÅ"]))
    assert (reading.columns[0].date_order, reading.decimal, reading.table["y"].values[0]) == ("day", ",", 1.1)


def test_an_unlabelled_total_below_a_long_table():
    rows = [f"r{row},{row},2" for row in range(20_000)]
    assert len(read("\n".join([*rows, f",{sum(range(20_000))},40000"])).table) == 20_000


def test_numbers_are_read_exactly():
    values = np.random.default_rng(0).normal(size=2000) * 10.0 ** np.linspace(-300, 300, 2000)
    np.testing.assert_array_equal(read("\n".join(map(repr, values.tolist()))).table.columns[0].values, values)


def test_repeated_words_are_categories_and_others_are_text():
    table = read("name,pet,flag,y\nAl,None,T,1\nBo,cat,F,2\nCy,NA,T,4\nDi, cat,T,3\n").table
    assert [column.kind for column in table.columns] == ["text", "category", "category", "number"]
    assert table["pet"].levels == ("cat", "None")
    np.testing.assert_array_equal(table["pet"].values, [1, 0, NAN, 0])


@pytest.mark.parametrize(
    ("name", "train", "test"), [("train", "T", "F"), ("is_test", "0", "1"), ("part", "Train", "Test")]
)
def test_a_train_test_column_is_suggested(name, train, test):
    reading = read(f"x,z,{name}\n1,2,{train}\n2,5,{test}\n3,4,{train}\n")
    suggestion = reading.suggestion
    assert (suggestion.inputs, suggestion.target, suggestion.split) == (("x",), "z", name)
    assert (roles_in(reading.table[name]) == TEST).tolist() == [False, True, False]
