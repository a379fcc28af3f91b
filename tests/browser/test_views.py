"""The side-panel views in a real browser."""

import pytest

from components.views.catalogue import VIEWS

PANEL = "#size-plot"


def test_a_view_opens_from_its_address_and_every_other_draws(visit):
    app = visit("?view=geometry")
    assert app.scene.recipe.penalty.kind == "lasso" and app.trace("constraint", f"[data-view=geometry] {PANEL}")
    names = list(VIEWS)
    for pair in zip(names[::2], [*names[1::2], names[0]], strict=False):
        app.set_scene(display={"panels": pair})
        for name in pair:
            card = app.page.locator(f"[data-view='{name}']").first
            assert card.locator(".refusal").is_hidden(), name
            assert card.locator(".plot").evaluate("plot => plot.data.length") > 0, name


def test_dragging_in_weight_space_moves_the_curve(app):
    app.set_scene(recipe={"basis": {"kind": "linear"}}, display={"panels": ["geometry", "weights"]})
    best = app.trace("fit")["y"]
    app.drag(app.spot(0.5, 0.5, PANEL), app.spot(0.25, 0.2, PANEL))
    axes = app.page.eval_on_selector(PANEL, "plot => [plot.layout.xaxis.range, plot.layout.yaxis.range]")
    expected = [low + share * (high - low) for share, (low, high) in zip((0.25, 0.8), axes, strict=True)]
    assert app.scene.display.by_hand == pytest.approx(expected, abs=0.05)
    curve = app.trace("fit")
    assert curve["y"][-1] == pytest.approx(expected[0] + expected[1] * curve["x"][-1], abs=0.1)
    app.press("Best fit", "[data-view=geometry]")
    assert app.trace("fit")["y"] == best


def test_subsets_set_the_size_and_folds_step_on(app):
    data, recipe = {"source": {"kind": "many_inputs"}}, {"basis": {"kind": "linear"}}
    app.set_scene(data=data, recipe=recipe, display={"panels": ["subsets", "cross-validation"]})
    app.click(app.spot(6.5 / 9, 0.5, PANEL))
    assert (app.scene.recipe.search.kind, app.scene.recipe.search.size) == ("forward", 6)
    button = app.page.get_by_role("button", name="F-tests:")
    app.press(label := button.text_content())
    assert label == f"F-tests: {app.scene.recipe.search.size}"
    app.press("Next fold")
    assert app.scene.display.options.fold == 2


def test_every_page_of_the_matrices_writes_all_its_text(app):
    app.set_scene(recipe={"basis": {"kind": "linear"}}, display={"panels": ["matrices", "error"]})
    for page in ("Normal equations", "var[w]", "Risk and gradient", "The line's sums", "X, w and t"):
        app.page.select_option("[data-choice='display.options.matrices']", label=page)
        app.settle()
        sent = app.page.eval_on_selector(PANEL, "plot => plot.data.flatMap(each => each.text ?? [])")
        assert sorted(app.page.locator(f"{PANEL} .textpoint text").all_text_contents()) == sorted(sent)
