"""The numbers on screen against `models`, after each control and each gesture."""

import numpy as np
import pytest

from components.context import Context
from components.readout import readout
from components.request import Request
from components.scene import Scene
from models.analysis.choosing import best_index
from models.analysis.knobs import knob
from models.analysis.scores import scores_of
from models.analysis.sweep import sweep
from models.data.dataset import dataset_of
from models.fitting import fit
from tests.browser.agreement import assert_agrees

POINTS = "#fit-plot .tracetrain .point"


def test_the_numbers_catch_up_with_a_drag_that_pauses(app):
    before = app.score("train RMSE")
    app.page.mouse.move(*app.centre_of("#fit-plot .tracetrain .point", 4))
    app.page.mouse.down()
    app.page.mouse.move(*app.spot(0.45, 0.1), steps=7)
    wanted = readout(Context(Request(want="fit", scene=app.scene)))["equation"]
    app.page.wait_for_function("text => document.querySelector('#equation').textContent === text", arg=wanted)
    assert app.score("train RMSE") > before


def test_it_opens_on_a_cubic_through_ten_points_and_fits_the_screen(app):
    assert app.scene == Scene()
    assert app.page.locator(POINTS).count() == 10
    assert app.page.evaluate("document.documentElement.scrollHeight") == 720
    assert app.page.eval_on_selector("#sidebar", "bar => bar.scrollHeight <= bar.clientHeight")
    assert app.text("#verdict").startswith("About right")
    assert_agrees(app)


def test_each_basis_is_reached_by_its_picture(app):
    titles = app.page.locator("#basis-section .tile").all_text_contents()
    assert len(titles) == 15
    for title in titles:
        app.pick("basis", title)
        assert app.scene.recipe.basis.title == title
        assert_agrees(app)


def test_each_loss_penalty_and_setting_changes_the_fit_as_the_models_say(app):
    app.page.locator("#size-control [type=range]").press("ArrowRight")
    app.settle()
    assert app.scene.recipe.basis.degree == 4
    for name in ("Absolute", "Ridge", "Huber", "Lasso", "Quantile", "Curvature", "Squared", "Elastic net"):
        app.press(name, "#sidebar")
        assert name in (app.scene.recipe.loss.title, app.scene.recipe.penalty.title)
        assert_agrees(app)
    app.unfold("penalty")
    app.unfold("basis")
    for field, text, value in (
        ("recipe.penalty.lam", "3e-2", 0.03),
        ("recipe.penalty.toward", "1, −2.5", (1, -2.5)),
        ("data.source.count", "25", 25),
        ("data.source.noise", "0,4", 0.4),
    ):
        app.type(field, text)
        assert app.scene.value_at(field) == value
        assert_agrees(app)
    app.press("Whitened")
    app.page.get_by_label("Map x to").click()
    app.press("Resample")
    assert (app.scene.recipe.scaling, app.scene.recipe.basis.mapped) == ("whitened", False)
    assert_agrees(app)


def test_a_mistake_is_explained_and_leaves_the_scene_alone(app):
    app.type("recipe.basis.degree", "99")
    assert "25" in app.text(".mistake")
    assert app.scene == Scene()
    app.pick("basis", "Typed terms")
    before = app.scene
    for text, words in (("x, sin(3z)", "▸z◂"), ("log(x)", "undefined")):
        app.type("recipe.basis.text", text)
        assert words in app.text(".mistake")
        assert app.scene == before
    app.type("recipe.basis.text", "sqrt(x), [0.2<=x<=0.6], exp(-x)")
    assert app.page.locator(".mistake").count() == 0
    assert_agrees(app)


def test_points_are_added_dragged_and_deleted_one_undo_step_each(app):
    scenes = [app.scene]

    def step():
        scenes.append(app.scene)
        assert_agrees(app)
        return dataset_of(scenes[-1].data).partition

    app.click(spot := app.spot(0.5, 0.125))
    np.testing.assert_allclose([step().train.x[0, 0], scenes[-1].data.edits[0].cells["y"]], [0.5, 1.5], atol=0.01)
    app.drag(spot, spot := app.spot(0.25, 0.875))
    assert step().train.y[0] == pytest.approx(-1.5, abs=0.02)
    app.page.keyboard.down("Shift")
    app.click(app.spot(0.7, 0.1))
    app.page.keyboard.up("Shift")
    assert len(step().test) == 31
    app.click(app.centre_of(POINTS, 5), button="right")
    assert len(step().train) == 10
    app.page.reload()
    app.settle()
    for earlier in reversed(scenes):
        assert app.scene == earlier
        app.page.keyboard.press("Control+z")
    app.page.click("#redo")
    app.settle()
    assert app.scene == scenes[1]
    assert_agrees(app)


def test_the_wheel_zooms_about_the_pointer(app):
    app.page.mouse.move(*(spot := app.centre_of(POINTS, 2)))
    app.page.mouse.wheel(0, -200)
    app.page.wait_for_selector("[aria-label='Fit the axes to the data.']")
    app.settle()
    left, right, _, _ = app.scene.display.window
    assert right - left < 0.9
    assert app.centre_of(POINTS, 2) == pytest.approx(spot, abs=1.5)
    app.page.keyboard.press("-")
    assert np.ptp(app.scene.display.window[:2]) == pytest.approx(1.25 * (right - left))


def test_a_finger_adds_deletes_and_pinches(visit):
    app = visit(width=390, height=800, has_touch=True, is_mobile=True)
    assert app.page.evaluate("document.documentElement.scrollWidth") == 390
    session = app.page.context.new_cdp_session(app.page)

    def touch(kind, *spots):
        fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(spots)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    app.press("Tap adds: train")
    app.page.touchscreen.tap(*app.spot(0.6, 0.1))
    app.settle()
    assert [edit.role for edit in app.scene.data.edits] == ["test"]
    touch("Start", app.centre_of(POINTS, 2))
    app.page.wait_for_function(f"document.querySelectorAll('{POINTS}').length === 9")
    touch("End")
    app.settle()
    data = app.scene.data
    touch("Start", app.spot(0.3, 0.9))
    touch("Start", app.spot(0.3, 0.9), app.spot(0.5, 0.9))
    touch("Move", app.spot(0.2, 0.9), app.spot(0.6, 0.9))
    touch("End")
    app.settle()
    left, right, _, _ = app.scene.display.window
    assert (app.scene.data, right - left) == (data, pytest.approx(0.55, abs=0.03))


def test_the_curves_are_controls_and_one_button_picks_the_best(app):
    app.click(app.centre_of("#size-plot .tracetest .point", 7))
    assert app.scene.recipe.basis.degree == 7
    assert app.text("#verdict").startswith("Overfitting")
    app.press("Pick the best", "[data-view=error]")
    assert app.scene.recipe.basis.degree == 3
    app.click(app.spot(0.6, 0.5, "#path-plot"))
    assert app.scene.recipe.penalty.kind == "ridge"
    assert app.scene.recipe.penalty.lam > 1
    app.press("Pick the best", "[data-view=path]")
    recipe, data = app.scene.recipe, dataset_of(app.scene.data).partition
    swept = sweep(recipe, knob(recipe, "lam", data), data)
    assert recipe.penalty.lam == pytest.approx(swept.knob.values[best_index(swept, app.scene.choosing)], rel=0.01)
    assert_agrees(app)


def test_a_drag_past_the_end_of_a_curve_stops_at_its_limit(app):
    app.set_scene(recipe={"basis": {"kind": "gaussians"}}, display={"options": {"knob": "width"}})
    app.drag(app.spot(0.5, 0.5, "#size-plot"), app.spot(1.03, 0.5, "#size-plot"))
    assert app.scene.recipe.basis.width == 10


def test_knots_are_added_dragged_and_deleted_on_the_strip(app):
    app.pick("basis", "Spline")
    knots = "#strip button"
    height = app.centre_of(knots)[1]
    app.drag(app.centre_of(knots), (app.spot(0.15 / 1.1, 0)[0], height))
    app.click((app.spot(0.95 / 1.1, 0)[0], height))
    app.click(app.centre_of(knots, 1), button="right")
    assert app.scene.recipe.basis.positions == pytest.approx((0.1, 0.75, 0.9), abs=0.005)
    assert_agrees(app)
    app.type("recipe.basis.count", 2)
    assert app.scene.recipe.basis.positions is None


def test_degenerate_data_get_a_picture_and_a_sentence(app):
    app.press("Clear")
    assert "no training points" in app.text("#verdict")
    for down, words in ((0.3, "One point"), (0.7, "share one x")):
        app.click(app.spot(0.5, down))
        assert words in app.text("#verdict")
        assert_agrees(app)
    app.click(app.spot(0.8, 0.5))
    assert "minimum-norm" in app.text("#verdict")
    app.press("Reset")
    assert app.scene == Scene()


def test_fit_it_yourself_then_reveal_and_pin(app):
    app.pick("basis", "Linear")
    train = dataset_of(app.scene.data).partition.train
    app.press("Fit it yourself")
    app.page.locator("[data-field='display.by_hand.1'] input").fill("150")
    app.settle()
    intercept, slope = app.scene.display.by_hand
    assert slope < 0
    misses = train.y - intercept - slope * train.x[:, 0]
    assert app.score("train RMSE") == pytest.approx(np.sqrt(np.mean(misses**2)), rel=6e-3)
    assert app.trace("best") is None
    app.page.get_by_label("Reveal the best fit").click()
    app.settle()
    assert app.trace("best")
    app.press("Done")
    line = scores_of(fit(app.scene.recipe, train), train)
    app.press("Pin")
    app.pick("basis", "Gaussians")
    app.press("Resample")
    assert f"train {line.rmse:.3g}" in app.text("#fit-plot .annotation")
    assert app.trace("pin0")


def test_bands_and_the_probe_show_only_where_their_formula_holds(app):
    app.unfold("show")
    app.press("Both")
    app.press("Add a probe")
    app.type("display.probe", "0.25")
    wanted = fit(app.scene.recipe, dataset_of(app.scene.data).partition.train).predict(np.array([[0.25]]))[0]
    assert f"y = {wanted:.4g} ±" in app.text("#fit-plot .annotation")
    assert app.trace("confidence") and app.trace("prediction")
    app.press("Absolute")
    assert app.trace("confidence") is None
    assert "squared error only" in app.text("#verdict")


def test_each_search_runs_and_can_be_stepped(app):
    app.pick("basis", "Gaussians")
    for title in app.page.locator("#search-section .tile").all_text_contents()[1:]:
        app.pick("search", title)
        assert_agrees(app)
        final = app.text("#equation")
        app.press("One step back")
        assert app.scene.display.stage is not None
        marked = app.page.eval_on_selector("#size-plot", "plot => plot.layout.shapes[0].x0")
        assert marked == {"forward": 2, "backward": 4, "best_subset": 2, "descent": 190}[app.scene.recipe.search.kind]
        assert app.text("#equation") != final or app.scene.recipe.search.kind == "descent"
        assert_agrees(app)
    app.page.click("#play")
    app.page.wait_for_selector("#play.bi-play-fill")
    app.settle()
    assert app.scene.display.stage is None


def test_several_inputs_and_targets(app):
    app.pick("data", "Linnerud")
    first = app.score("train RMSE")
    app.page.select_option("[data-choice='data.target']", index=1)
    app.settle()
    assert app.score("train RMSE") != first
    assert_agrees(app)
    app.set_scene(data={"source": {"kind": "many_inputs", "useful": 2, "useless": 0}})
    assert app.trace("fit")["type"] == "surface"
    for picture, kind in (("contours", "contour"), ("actual", "scatter"), ("along", "scatter")):
        app.page.select_option("[data-choice='display.plot']", picture)
        app.settle()
        assert app.trace("fit")["type"] == kind
        assert_agrees(app)
