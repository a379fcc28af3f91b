import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from components.lessons.steps import LESSONS, lesson
from components.scene import Scene

FROZEN_DECK = Path(__file__).parents[1] / "lessons" / "version1.deck.json"
OWN = {"recipe": {"basis": {"kind": "sines"}}}
# What a lecturer would not project.
BLEMISHES = """() => {
  const seen = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const tall = seen("html, #lesson-text, #sidebar, #readout").filter((it) => it.scrollHeight > it.clientHeight + 1);
  const small = seen("#workspace .canvas").filter((it) => it.clientWidth < 380 || it.clientHeight < 380);
  const wrong = seen(".refusal, #notice, [data-mml-node=merror], #lesson-changed");
  return [...tall, ...small, ...wrong].map((it) => `${it.id || it.className}: ${it.textContent.slice(0, 80)}`);
}"""


def key(app, *names):
    for name in names:
        app.page.keyboard.press(name)
    app.settle()


def from_menu(app, name):
    app.unfold("lessons")
    app.press(name, "#header")


def reload(app):
    app.page.reload()
    app.settle()


def shown_fields(app):
    return app.page.locator("#sidebar [data-field]:visible").evaluate_all("all => all.map(each => each.dataset.field)")


def captions(app):
    return app.page.locator("#deck-scenes textarea").evaluate_all("all => all.map(each => each.value)")


@pytest.mark.parametrize("name", LESSONS)
def test_a_clicker_walks_the_whole_lesson(visit, name):
    app, slides = visit(f"?lesson={name}"), lesson(name).slides()
    for number, slide in enumerate(slides, 1):
        for face in (slide.asked, slide.revealed):
            formulas = face.text.replace("$$", "$").count("$") // 2
            expect(app.page.locator("#lesson-text mjx-container")).to_have_count(formulas, timeout=30_000)
            assert app.text("#lesson-step") == f"{number} / {len(slides)}"
            assert app.scene == Scene.model_validate(face.scene)
            assert set(shown_fields(app)) <= set(face.controls) and app.page.is_visible("#side") == face.side
            assert app.page.evaluate(BLEMISHES) == [], slide.title
            key(app, "PageDown")
    assert app.text("#lesson-next") == "Finish"


def test_a_step_can_be_answered_edited_restored_and_reloaded(visit):
    app, slide = visit("?lesson=overfitting&step=3"), lesson("overfitting").slides()[2]
    assert shown_fields(app) == []
    app.press("Less", "#lesson")
    app.click(app.spot(0.7, 0.9))
    key(app, "PageDown")
    edited = app.scene
    assert len(edited.data.edits) == 10 and edited.recipe.loss.kind == "absolute" and len(edited.display.pins) == 1
    reload(app)
    assert app.scene == edited and app.text("#lesson-outcome") == "You were right: Less"
    assert shown_fields(app) == ["loss"] and app.page.is_visible("#lesson-changed")
    app.press("Show all")
    assert {"basis", "loss", "penalty"} < set(shown_fields(app)) and app.page.is_visible("#side")
    key(app, "PageUp")
    assert len(app.scene.data.edits) == 10 and app.scene.recipe.loss.kind == "squared"
    key(app, "r")
    assert app.scene == Scene.model_validate(slide.asked.scene)
    key(app, "PageUp")
    app.page.focus("#display-by_hand-0")
    key(app, "PageUp", "PageUp")
    assert (app.text("#lesson-step")[:3], app.text("#lesson-next")) == ("1 /", "Next")


def test_a_lesson_never_costs_the_user_their_scene(app):
    assert not app.page.evaluate("'MathJax' in window")
    app.set_scene(**OWN)
    from_menu(app, "Overfitting")
    key(app, "PageDown")
    reload(app)
    lesson_tab, app.page = app.page, app.page.context.new_page()
    app.page.goto(app.url)
    app.settle()
    assert app.scene == Scene.model_validate(OWN)
    app.page.close()
    app.page = lesson_tab
    app.press("Leave the lesson")
    assert app.scene == Scene.model_validate(OWN) and app.page.url == app.url and not app.page.is_visible("#lesson")
    key(app, "Control+z")
    assert app.scene == Scene()


def test_a_deck_is_collected_saved_opened_and_played(visit, tmp_path):
    app, marked_up = visit("?lesson=mine"), "<img src=x> **bold** $x$"
    assert "no scenes" in app.text("#notice")
    for scene, caption in (({}, "first"), (OWN, marked_up)):
        app.page.keyboard.press("Escape")
        app.set_scene(**scene)
        from_menu(app, "My deck")
        app.press("Add this scene")
        app.page.keyboard.insert_text(caption)
    app.press("Move scene 2 up")
    with app.page.expect_download() as download:
        app.press("Save as a file")
    app.press("Delete scene 1")
    assert captions(app) == ["first"]

    newer = tmp_path / "newer.json"
    newer.write_text(json.dumps(json.loads(FROZEN_DECK.read_text("utf-8")) | {"version": 2}))
    app.page.set_input_files("#deck-file", newer)
    expect(app.page.locator("#notice")).to_contain_text("newer", timeout=30_000)
    assert captions(app) == ["first"]
    app.page.set_input_files("#deck-file", download.value.path())
    app.page.wait_for_selector("#deck-scenes li:nth-child(2)")
    assert captions(app) == [marked_up, "first"]

    app.press("Play")
    reload(app)
    expect(app.page.locator("#lesson-text")).to_have_text(marked_up, timeout=30_000)
    assert app.scene == Scene.model_validate(OWN)
    key(app, "PageDown")
    assert app.scene == Scene() and app.text("#lesson-step") == "2 / 2"


def test_the_challenge_hides_the_truth_until_it_scores(visit):
    app = visit("?lesson=challenge")
    app.pick("basis", "Natural spline")
    assert app.trace("truth") is None and app.trace("test") is None
    app.press("Score my fit")
    expect(app.page.locator("#lesson-text")).to_contain_text(f"Your fit{app.score('test RMSE')}", timeout=30_000)
    assert app.trace("truth") and app.scene.recipe.basis.kind == "natural_spline"


def test_presenter_mode_enlarges_the_plots_and_puts_the_controls_away(app):
    width = app.trace("fit")["line"]["width"]
    app.press("Present")
    app.page.wait_for_function(
        "document.fullscreenElement && document.querySelector('#fit-plot').layout.font.size > 17"
    )
    assert app.trace("fit")["line"]["width"] > 1.3 * width and not app.page.is_visible("#sidebar")
    key(app, "c")
    assert app.page.is_visible("#sidebar")
    key(app, "?")
    assert "Page Down" in app.text("#shortcuts")
    app.press("Close", "dialog")
    key(app, "p")
    app.page.wait_for_function(
        "!document.fullscreenElement && document.querySelector('#fit-plot').layout.font.size < 14"
    )
