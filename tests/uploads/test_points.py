import csv
import io

import numpy as np
import pytest

from components.scene import Scene
from models.data.bundled import BUNDLED
from models.data.dataset import dataset_of
from models.data.reader import read_table
from models.fitting import fit
from tests.uploads.samples import act, table_of, uploaded

SOURCES = [{"kind": "bundled", "name": name} for name in BUNDLED]
SOURCES += [{"kind": kind} for kind in ("sample", "many_inputs", "two_outputs")]


def downloaded(scene):
    return "".join(act(scene, "points_as_csv")["blocks"]).encode()


def assert_reads_back(scene):
    content, before = downloaded(scene), dataset_of(scene.data)
    after = dataset_of(uploaded(content).data)
    assert (after.rows.names, after.target.name) == (before.rows.names, before.target.name)
    np.testing.assert_array_equal(after.rows.x, before.rows.x)
    np.testing.assert_array_equal(after.rows.y, before.rows.y)
    np.testing.assert_array_equal(after.roles, before.roles)
    predicted = fit(scene.recipe, before.partition.train).predict(before.rows.x)
    residuals = read_table("points.csv", content).table.columns[-1].values
    np.testing.assert_allclose(residuals[~np.isnan(residuals)], before.rows.y - predicted, atol=1e-8)


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.get("name", source["kind"]))
def test_a_download_reads_back_as_the_same_problem(source):
    data = {"source": source, "split": {"validation_share": 0.2}}
    assert_reads_back(Scene(data=data, recipe={"basis": {"kind": "linear"}}))


def test_a_download_of_many_blocks_holds_every_row():
    assert_reads_back(uploaded(table_of(25_000, 2)[0]))


def test_times_of_day_read_back():
    assert_reads_back(uploaded("when,y\n" + "\n".join(f"2024-03-{i + 1:02} {i:02}:30,{i % 5}" for i in range(20))))


@pytest.mark.parametrize("name", ["=1+1", "<b>$x$</b>", "@SUM(A1)", "+x", "-x", "'=x", 'a "b", c;=d', "role", "é ü"])
def test_no_name_or_level_becomes_a_formula(name):
    text = io.StringIO()
    rows = [[i, ("=cmd|calc", "-minus", "plain")[i % 3], i * i % 11 - 5] for i in range(12)]
    csv.writer(text).writerows([[name, "@kind", "=y"], *rows])
    scene = uploaded(text.getvalue())
    header, *lines = csv.reader(io.StringIO(downloaded(scene).decode("utf-8-sig")))
    assert not [cell for cell in (*header, *(line[2] for line in lines)) if cell.startswith(tuple("=+-@"))]
    assert_reads_back(scene)


def test_the_table_lists_gaps_and_added_rows_but_not_removed_ones():
    edits = [{"id": 0, "removed": True}, {"id": -1, "cells": {"x": 9, "y": 1}, "role": "test"}, {"id": -2}]
    scene = uploaded("x,y\n1,2\n2,4\n3,\n4,8\n5,10\n").edited("data.edits", edits)
    scene = scene.edited("data.split.test_share", 0).edited("recipe.basis", {"kind": "linear"})
    page = act(scene, "page_of_points", page=7, band=7)
    assert page["ids"] == [1, 2, 3, 4, -1, -2]
    assert page["roles"] == ["train", "left out", "train", "train", "test", "left out"]
    assert page["columns"][1]["cells"] == ["4", "", "8", "10", "1", ""]
    assert page["results"] == [["4", "", "8", "10", "18", ""], ["0", "", "0", "0", "−17", ""]]


def test_an_empty_plot_has_an_empty_table():
    scene = Scene(data={"source": {"kind": "blank"}})
    assert act(scene, "page_of_points", page=0, band=0)["ids"] == []
    assert downloaded(scene).decode("utf-8-sig") == 'role,x,y,"fitted y","residual y"\r\n'


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [("co2", "−1,5", -1.5), ("co2", " ", None), ("date", "1970-01-03", 2), ("date", "1970-01-01 12:00", 0.5)],
)
def test_a_typed_cell_is_read_by_its_column(column, text, value):
    scene = Scene(data={"source": {"kind": "bundled", "name": "co2"}})
    assert act(scene, "cell_value", column=column, text=text) == {"value": value}


@pytest.mark.parametrize(("column", "text"), [("co2", "nan"), ("co2", "1e999"), ("co2", "=1+1"), ("date", "1/2/24")])
def test_a_bad_cell_is_refused(column, text):
    scene = Scene(data={"source": {"kind": "bundled", "name": "co2"}})
    assert list(act(scene, "cell_value", column=column, text=text)) == ["refusal"]
