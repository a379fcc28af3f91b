import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from models.analysis.scores import scores_of
from models.data.dataset import dataset_of
from models.data.reader import read_table
from models.fitting import fit
from tests.browser.driver import ROOT, Playground, free_port, serving
from tests.uploads.samples import table_of

LINE = "x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.1\n6,12.2\n"
SEND = """([kind, text]) => {
  const data = new DataTransfer();
  if (kind === "paste") data.setData("text/plain", text);
  else data.items.add(new File([text], "dropped.csv"));
  const [Kind, key] = kind === "paste" ? [ClipboardEvent, "clipboardData"] : [DragEvent, "dataTransfer"];
  document.querySelector("#fit-plot").dispatchEvent(new Kind(kind, { [key]: data, bubbles: true }));
}"""
IS_KEPT = "async key => Boolean(await (await import('./assets/files.js')).keptFile(key))"


@pytest.fixture(scope="module")
def visitor(browser, url):
    visitor = Playground(browser, url)
    yield visitor
    visitor.page.context.close()


@pytest.fixture
def app(visitor):
    """One page serves most of these tests, since loading it takes longer than they do."""
    visitor.page.evaluate("document.querySelectorAll('dialog').forEach((each) => each.close())")
    visitor.set_scene()
    yield visitor
    assert visitor.faults == []


def choose(app, content, name="trial.csv"):
    buffer = content.encode() if isinstance(content, str) else content
    app.page.set_input_files("#data-file", {"name": name, "mimeType": "text/csv", "buffer": buffer})


def wait_for_dialog(app, name="data"):
    app.page.wait_for_selector(f"#{name}-dialog[aria-busy=false]")
    app.settle()


def upload(app, content, name="trial.csv"):
    choose(app, content, name)
    wait_for_dialog(app)
    return app.scene.data.source


def close(app):
    app.press("Done", "dialog[open]")


def control(app, label):
    return app.page.locator("dialog[open]").get_by_label(label, exact=True)


def override(app, label, value):
    control(app, label).select_option(value)
    app.settle()
    wait_for_dialog(app)


def assert_agrees_with_models(app):
    rows = dataset_of(app.scene.data).partition.train
    assert app.score("train RMSE") == pytest.approx(scores_of(fit(app.scene.recipe, rows), rows).rmse, rel=6e-3)


def least_squares_rmse(values):
    x, y = np.column_stack([np.ones(len(values)), values[:, :-1]]), values[:, -1]
    return pytest.approx(np.sqrt(np.linalg.lstsq(x, y)[1][0] / len(y)), rel=6e-3)


def test_diabetes_from_the_upload_button_to_the_lasso_path(app):
    first, path = app.scene, ROOT / "models/data/sets/diabetes.csv"
    with app.page.expect_file_chooser() as chooser:
        app.page.click("#upload")
    chooser.value.set_files(path)
    wait_for_dialog(app)
    assert_agrees_with_models(app)
    override(app, "Test rows", "none")
    close(app)
    assert app.score("train RMSE") == least_squares_rmse(np.loadtxt(path, delimiter=",", skiprows=1))
    app.press("Lasso")
    line = app.trace(f"w{app.scene.data.inputs.index('s3')}", "#path-plot")
    signs = np.sign(np.array(line["y"])[np.argsort(line["x"])[::-1]])
    assert signs[np.append(True, np.diff(signs) != 0)].tolist() == [0, -1, 0, 1]
    for _ in range(3):
        app.page.click("#undo")
    assert app.scene == first


def test_drop_paste_and_the_same_file_twice(app):
    app.page.evaluate(SEND, ["drop", LINE])
    wait_for_dialog(app)
    assert app.scene.data.source.name == "dropped.csv"
    close(app)
    app.page.evaluate(SEND, ["paste", "x\ty\n1\t1,234\n2\t2,468\n3\t3,702\n"])
    app.press("1234: a thousands mark")
    wait_for_dialog(app)
    assert dataset_of(app.scene.data).rows.y.tolist() == [1234, 2468, 3702]
    for _ in range(2):
        close(app)
        app.press("Clear")
        assert upload(app, LINE).name == "trial.csv"


def test_bad_files_leave_the_scene_as_it_was(app, tmp_path):
    first, huge = app.scene, tmp_path / "huge.csv"
    with huge.open("wb") as file:
        file.truncate(200_000_001)
    app.page.set_input_files("#data-file", huge)
    app.page.wait_for_selector("#notice:has-text('huge.csv is larger than 200 MB')")
    choose(app, b"%PDF-1.7")
    app.page.wait_for_selector("#notice:has-text('is a PDF document')")
    choose(app, "a,b\nred,blue\ngreen,pink\n")
    assert "No column holds numbers" in app.text("dialog[open] [role=alert]")
    app.press("Cancel", "dialog[open]")
    assert app.scene == first


def test_the_reading_is_shown_and_can_be_overridden_after_a_reload(app):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [["A trial"], ["x", "plot", "y"], *([i, i % 2, i * i] for i in range(1, 9)), ["Total", 4, 204]]:
        book.active.append(row)
    other = book.create_sheet("Other")
    for row in [["a", "b"], [1, 5], [2, 7], [3, 8]]:
        other.append(row)
    book.save(content)
    upload(app, content.getvalue(), "trial.xlsx")
    assert app.text(".left-out summary") == "2 rows left out: above the table; a total or summary"
    app.page.reload()
    app.press("Columns")
    wait_for_dialog(app)
    assert control(app, "Header").input_value() == "2"
    override(app, "Type of plot", "category")
    assert "[plot = 1]" in app.text("#equation")
    override(app, "Test rows", "by plot")
    assert dataset_of(app.scene.data).partition.test.x.ravel().tolist() == [2, 4, 6, 8]
    override(app, "Sheet", "Other")
    assert dataset_of(app.scene.data).rows.y.tolist() == [5, 7, 8]


def test_a_thousand_columns_are_paged_and_searched(app):
    content, values = table_of(6, 999)
    upload(app, content)
    assert app.page.locator("#data-dialog tbody tr").count() == 12
    app.press("None", "#data-dialog")
    assert "at least one input" in app.text("#data-dialog [role=alert]")
    control(app, "Find a column").fill("x777")
    control(app, "Input x777").check()
    override(app, "Test rows", "none")
    assert app.scene.data.inputs == ("x777",) and app.page.is_hidden("#data-dialog [role=alert]")
    assert app.score("train RMSE") == least_squares_rmse(values[:, [776, -1]])


def test_the_table_by_keyboard_with_hostile_names(app):
    names = ["<b>$x$</b>", "=1+1"]
    upload(app, LINE.replace("x,y", ",".join(names)), "<img src=x>.csv")
    assert app.page.locator("#data-dialog tbody th > b").all_text_contents() == names
    override(app, "Test rows", "none")
    close(app)
    assert app.text("#data-picker") == "<img src=x>.csv" and app.text("#equation").startswith("=1+1 = ")
    keys = app.page.keyboard

    def press(*presses):
        for each in presses:
            keys.type(each[1:]) if each.startswith("'") else keys.press(each)
        app.settle()
        wait_for_dialog(app, "points")

    app.page.focus("[data-command=points]")
    press("Enter")
    assert app.page.locator("#points-dialog thead th").all_text_contents()[2:4] == names
    press("Tab", "ArrowDown", "Tab", "Tab", "'2,5", "Enter", "'four", "Enter")
    assert app.text("#points-dialog [role=status]") == "“four” is not a number."
    press("ArrowUp", "Escape", "ArrowDown", "Tab", "Enter")
    app.page.get_by_role("button", name="Add a row").press("Enter")
    press()
    press("'7", "Tab", "'14", "Enter")
    dataset = dataset_of(app.scene.data)
    assert dataset.rows.y.tolist() == [14, 2.5, 3.9, 7.8, 10.1, 12.2]
    assert dataset.partition.test.y.tolist() == [2.5]
    assert_agrees_with_models(app)
    with app.page.expect_download() as download:
        app.press("Download CSV")
    content = Path(download.value.path()).read_bytes()
    assert read_table("points.csv", content).table.names[1:3] == names and b'"\'=1+1"' in content
    shown = app.page.locator("#points-dialog tbody td:nth-last-child(2)").all_text_contents()
    residuals = read_table("points.csv", content).table["residual =1+1"].values
    assert [float(text.replace("−", "-")) for text in shown] == pytest.approx(residuals, rel=1e-3)


def test_a_large_file_outlives_a_reload_and_the_server_but_stays_private(visit):
    port, (content, values) = free_port(), table_of(4000, 3)
    with serving(port=port) as (url, _):
        app = visit(at=url)
        source = upload(app, content)
        override(app, "Test rows", "none")
        close(app)
        guess = {"kind": "upload", "name": source.name, "salt": source.salt, "key": "0" * 64}
        asked = json.dumps({"want": "fit", "scene": {"data": {"source": guess}}})
        other = visit(at=url)
        assert other.page.request.post(f"{url}frame", data=asked).json() == {"missing": True}
        other.set_scene(data={"source": guess})
        assert "is not in this browser" in other.text("#fit-card .refusal")
        other.pick("data", "Diabetes")
        assert_agrees_with_models(other)
        other.page.close()
    with serving(port=port):
        app.page.reload()
        app.settle()
        assert source.kind == "upload" and app.score("train RMSE") == least_squares_rmse(values)


def test_a_read_can_be_cancelled(app, tmp_path):
    first, path = app.scene, tmp_path / "long.csv"
    path.write_text("a,b,y\n" + "1.25,01 Jan 2024,$3.50\n" * 999_000)
    app.page.set_input_files("#data-file", path)
    app.page.wait_for_function("document.querySelector('#status-text').textContent.startsWith('Reading')")
    app.press("Cancel", "#work")
    assert app.scene == first and "Cancelled" in app.text("#notice")
    upload(app, LINE)
    assert_agrees_with_models(app)


def test_a_file_is_kept_while_any_tab_can_reach_it(visit):
    app = visit()

    def kept():
        return [app.page.evaluate(IS_KEPT, each.key) for each in (undoable, abandoned, current)]

    undoable = upload(app, LINE)
    close(app)
    abandoned = upload(app, LINE)
    close(app)
    app.page.click("#undo")
    current = upload(app, LINE)
    app.page.reload()
    app.settle()
    first_tab, app.page = app.page, app.page.context.new_page()
    app.page.goto(app.url)
    app.settle()
    assert kept() == [True, False, True]
    first_tab.goto("about:blank")
    app.page.add_init_script("const now = Date.now; Date.now = () => now() + 8 * 86400000")
    app.page.reload()
    app.settle()
    assert kept() == [False, False, True]
