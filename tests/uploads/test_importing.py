import numpy as np
import pytest

from components.scene import Scene
from models.data.dataset import dataset_of
from models.data.tables import MAX_INLINE_CELLS, TableMissing
from tests.uploads.samples import act, read, scene_after, table_of, uploaded


@pytest.mark.parametrize(("rows", "kind"), [(MAX_INLINE_CELLS // 2, "inline"), (MAX_INLINE_CELLS // 2 + 1, "upload")])
def test_small_and_large_tables_keep_every_value(rows, kind):
    content, values = table_of(rows, 1)
    data = uploaded(content).data
    assert data.source.kind == kind
    np.testing.assert_array_equal(np.column_stack([dataset_of(data).rows.x, dataset_of(data).rows.y]), values)


def test_a_large_table_is_not_found_by_any_other_key():
    data = uploaded(table_of(3000, 1)[0]).data
    with pytest.raises(TableMissing):
        dataset_of(data.edited("source.key", data.source.key[::-1]))


@pytest.mark.parametrize(
    ("content", "kind", "words"),
    [
        (b"", "refusal", "is empty"),
        (b"\x89PNG\r\n", "refusal", "is a picture"),
        (b"a,b\nred,blue\ngreen,pink\n", "problem", "No column holds numbers"),
        (b"y\n1\n2\n3\n", "problem", "needs an input and a target"),
        (b"x,y\n1,2\n2,1e200\n3,5\n", "problem", "too large to fit"),
    ],
)
def test_a_bad_file_gets_its_reason_and_no_edits(content, kind, words):
    reply = read(content)
    assert words in reply[kind] and "edits" not in reply


def test_each_answer_to_a_question_reads_the_file_its_way():
    content = "x\ty\n1\t1,234\n2\t2,468\n3\t3,702\n"
    scenes = [uploaded(content, **each["options"]) for each in read(content)["answers"]]
    assert [dataset_of(scene.data).rows.y[0] for scene in scenes] == [1.234, 1234]


def test_reading_again_keeps_the_chosen_columns_and_the_split():
    content = "a,b,c,y\n" + "\n".join(f"{i},{i % 3},{i * i},{i % 7}" for i in range(20))
    first = uploaded(content).edited("data.split.test_share", 0.5)
    chosen = scene_after(act(first, "choose_columns", inputs=["b"], targets=["c"], split_column=None))
    again = uploaded(content, chosen, columns={"b": {"kind": "category"}})
    assert (again.data.split.test_share, again.data.targets) == (0.5, ("c",))
    assert dataset_of(again.data).rows.names == ("[b = 1]", "[b = 2]")
    assert uploaded(content, chosen, header="none", separator="comma").data.targets == ("column 4",)


@pytest.mark.parametrize(
    ("name", "cells", "counts"),
    [
        ("part", "Train,test,val,train,NA", (2, 1, 1, 1)),
        ("holdout", "1,0,0,0,1", (3, 2, 0, 0)),
        ("is_train", "yes,no,yes,yes,yes", (4, 1, 0, 0)),
    ],
)
def test_a_suggested_split_column_splits(name, cells, counts):
    rows = [f"{i},{i * i},{cell}" for i, cell in enumerate(cells.split(",") * 2)]
    dataset = dataset_of(uploaded("\n".join([f"x,y,{name}", *rows])).data)
    parts = dataset.partition
    assert (len(parts.train), len(parts.test), len(parts.validation), dataset.incomplete) == tuple(
        2 * n for n in counts
    )


def test_another_column_of_yes_and_no_is_an_input_that_may_split():
    scene = uploaded("x,smoker,y\n1,yes,2\n2,no,3\n3,yes,5\n4,no,4\n")
    assert (scene.data.inputs, scene.data.split_column) == (("x", "smoker"), None)
    assert [each["uses"]["split"] for each in act(scene, "list_columns")["columns"]] == [False, True, False]


def test_too_many_rows_times_terms_are_refused_with_the_limit():
    content = "x,group,y\n" + "\n".join(f"{i % 97},g{i % 1000},{i % 89}" for i in range(31_000))
    scene = uploaded(content, columns={"group": {"kind": "category"}})
    reply = act(scene, "choose_columns", inputs=["x", "group"], targets=["y"], split_column=None)
    assert reply == {"refusal": "31,000 rows × 1,000 terms is over the limit of 30,000,000. Use fewer of either."}


def test_suggested_inputs_stop_at_the_limit_with_a_note():
    rows = [",".join([*[f"g{i % 11}"] * 120, str(i)]) for i in range(30)]
    reply = read("\n".join([",".join([*(f"c{j}" for j in range(120)), "y"]), *rows]))
    assert dataset_of(scene_after(reply).data).rows.inputs == 1000
    assert "first 100 of the 120" in reply["account"]["notes"][-1]


def test_columns_of_a_bundled_set_can_be_picked():
    scene = Scene(data={"source": {"kind": "bundled", "name": "penguins"}})
    reply = act(scene, "choose_columns", inputs=["body_mass_g"], targets=["flipper_length_mm"], split_column=None)
    assert dataset_of(scene_after(reply).data).rows.names == ("body_mass_g",)
    assert "at least one input" in act(scene, "choose_columns", inputs=[], targets=["y"], split_column=None)["refusal"]
