"""Links, scene files and exports, from the buttons to the files that come out."""

import re
import struct
import zipfile
from xml.etree import ElementTree

import pytest

from components.scene import Scene
from components.sharing.links import fragment_of
from components.sharing.scene_files import head_of
from tests.browser.driver import serving
from tests.sharing.asking import AWKWARD_NAMES, awkward_scene, on_screen, uploaded

CLASSROOM = "http://lecture.test/"
DEGREE_NINE = Scene().edited("recipe.basis.degree", 9)


def finished(app):
    """What the dialog says once its work is done."""
    app.page.wait_for_selector(".work-line[aria-busy=false]", state="attached")
    return app.text(".work-line [role=status]")


def saved(app, label):
    with app.page.expect_download() as download:
        app.press(label, "dialog")
    return download.value.path()


def choose(app, label, value):
    app.page.locator("dialog").get_by_label(label, exact=True).select_option(value)
    finished(app)


def open_export(app, tab):
    app.press("Export")
    app.press(tab, "dialog")
    finished(app)


def open_file(app, content):
    app.page.set_input_files(".share [type=file]", {"name": "a.scene", "mimeType": "text/plain", "buffer": content})


def texts_in(svg):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def numbers(app):
    return app.text("#equation"), app.text("#scores")


@pytest.fixture(scope="module")
def other_url():
    with serving() as (address, _):
        yield address


def test_a_link_gives_the_same_numbers_on_another_server_and_is_then_forgotten(visit, other_url):
    sender = visit(permissions=["clipboard-read", "clipboard-write"])
    sender.press("Resample", "#data-section")
    sender.click(sender.spot(0.4, 0.1))
    sender.press("Share")
    sender.press("Copy link")
    assert "--host" in sender.text(".no-qr")
    link = sender.page.evaluate("navigator.clipboard.readText()")
    reader = visit(link.removeprefix(sender.url), at=other_url)
    assert (reader.scene, numbers(reader)) == (sender.scene, numbers(sender))
    assert reader.page.url == other_url
    reader.type("recipe.basis.degree", 5)
    reader.page.reload()
    reader.settle()
    assert reader.scene == sender.scene.edited("recipe.basis.degree", 5)
    for _ in range(2):
        reader.page.click("#undo")
    assert reader.scene == Scene()


def test_a_link_pasted_into_an_open_page_opens_and_a_damaged_one_changes_nothing(app):
    for fragment in (fragment_of(DEGREE_NINE), fragment_of(Scene())[:-5]):
        app.page.evaluate("fragment => { location.hash = fragment }", fragment)
        app.page.wait_for_function("!location.hash")
        app.settle()
        assert app.scene == DEGREE_NINE
    assert "damaged or cut short" in app.text("#notice")
    app.press("Share")
    app.page.keyboard.press("Control+z")
    app.page.wait_for_selector("dialog", state="detached")  # its link would be stale
    assert app.scene == Scene()


def test_on_plain_http_there_is_a_qr_code_and_copying_degrades(app, url):
    def relay(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace(CLASSROOM, url)))

    app.page.route(f"{CLASSROOM}**", relay)
    app.url = CLASSROOM
    app.page.goto(CLASSROOM)
    app.settle()
    assert not app.page.evaluate("isSecureContext")
    app.press("Share")
    app.press("Copy link")
    assert app.page.input_value(".link-row input").startswith(f"{CLASSROOM}#scene=")
    assert app.text(".work-line [role=status]") == "Copied."
    app.page.click(".qr")
    assert app.page.locator(".qr-large img").bounding_box()["height"] > 600
    for dialog in (".qr-large", ".share"):
        app.page.locator(dialog).get_by_role("button", name="Close").click()
    open_export(app, "Figure")
    app.press("Copy", "dialog")
    assert "Save the PNG" in finished(app)
    app.page.unroute_all(behavior="ignoreErrors")


def test_a_large_table_travels_in_a_file(visit, other_url):
    scene, data = uploaded()
    sender = visit()
    sender.press("Share")
    open_file(sender, head_of(scene, data) + data[:-9])
    sender.page.get_by_text("damaged or cut short").wait_for()
    assert sender.scene == Scene()
    open_file(sender, head_of(scene, data) + data)
    sender.page.wait_for_selector("dialog", state="detached")
    sender.page.reload()
    sender.settle()
    sender.press("Share")
    sender.page.get_by_text("too large for a link").wait_for()
    content = saved(sender, "Save as a file").read_bytes()
    assert content.endswith(data) and sender.scene.data.source.key.encode() not in content
    reader = visit(at=other_url)
    reader.press("Share")
    open_file(reader, content)
    reader.page.wait_for_selector("dialog", state="detached")
    reader.settle()
    assert numbers(reader) == numbers(sender) and reader.score("test RMSE") == on_screen(scene)["test RMSE"]


def test_a_figure_in_every_format_keeps_names_as_text(visit):
    app = visit(f"#{fragment_of(awkward_scene(inputs=1))}", permissions=["clipboard-read", "clipboard-write"])
    open_export(app, "Figure")
    texts = texts_in(saved(app, "SVG").read_bytes())
    assert {AWKWARD_NAMES[0], "train", "test", "fit"} <= set(texts)
    assert any(text.startswith("50%_of #1 & {co}") for text in texts)
    assert texts[-1].startswith("Polynomial (degree 3)")
    app.press("4:3", "dialog")
    choose(app, "Panel", "all-panels")
    assert struct.unpack(">II", saved(app, "PNG").read_bytes()[16:24]) == (2880, 2160)
    app.press("Copy", "dialog")
    assert finished(app) == "Copied."
    assert app.page.evaluate("async () => (await navigator.clipboard.read())[0].types") == ["image/png"]
    app.press("LaTeX", "dialog")
    assert r"{<}\text{b}{>}\$" in saved(app, "Save fit.tex").read_text(encoding="utf-8")
    app.press("Python", "dialog")
    assert repr(AWKWARD_NAMES[0]) in saved(app, "Save fit.py").read_text(encoding="utf-8")


def test_a_sweep_is_a_zip_or_a_vector_pdf_and_can_be_cancelled(app):
    open_export(app, "Sweep")
    archive = zipfile.ZipFile(saved(app, "Zip of SVGs"))
    assert archive.namelist() == [f"the-fit-by-size-{number:02}.svg" for number in range(1, 11)]
    assert "Degree = 9" in texts_in(archive.read(archive.namelist()[-1]))
    app.page.evaluate("() => { window.print = () => (window.printed = true) }")
    app.press("PDF…", "dialog")
    app.page.wait_for_function("window.printed")
    pdf = app.page.pdf(prefer_css_page_size=True)
    assert re.findall(rb"/MediaBox \[(.*?)\]", pdf) == [b"0 0 960 540"] * 10
    assert b"/Image" not in pdf.replace(b"/ImageB /ImageC /ImageI", b"")
    # Pressed from within the page, so that the cancel lands while the first figure is being drawn.
    app.page.evaluate(
        "for (const each of ['.export .btn-strong', '.work-line .btn']) document.querySelector(each).click()"
    )
    assert finished(app) == "Cancelled. Nothing was saved."


def test_the_dialogs_work_by_keyboard_on_a_phone(visit):
    app = visit(width=375, height=667)
    for name, last in (("share", "Save as a file"), ("export", "PNG")):
        app.page.focus(f"#{name}")
        app.page.keyboard.press("Enter")
        app.page.wait_for_selector(".link-row, .preview:not(.stale) img[src]")
        assert app.page.eval_on_selector(".sheet-body", "body => body.scrollWidth <= body.clientWidth")
        reached = []
        while last not in reached:
            assert len(reached) < 30
            app.page.keyboard.press("Tab")
            reached.append(app.page.evaluate("document.activeElement.textContent"))
        with app.page.expect_download():
            app.page.keyboard.press("Enter")
        app.page.keyboard.press("Escape")
        assert app.page.evaluate("document.activeElement.id") == name
