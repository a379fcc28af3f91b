"""axe-core's rules, and the keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe


def serious_violations(app):
    found = Axe().run(app.page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, scheme):
    app = visit(color_scheme=scheme)
    assert serious_violations(app) == []
    app.set_scene(
        recipe={"basis": {"kind": "spline"}, "search": {"kind": "forward"}, "penalty": {"kind": "elastic_net"}},
        display={"by_hand": [0, 1], "bands": "both"},
    )
    for fold in ("data", "basis", "penalty", "search", "show"):
        app.unfold(fold)
    assert serious_violations(app) == []
    for dialog in ("Share", "Export"):
        app.press(dialog, "#header")
        assert serious_violations(app) == []
        app.page.keyboard.press("Escape")
    assert serious_violations(visit("?lesson=overfitting", color_scheme=scheme)) == []


def test_the_keyboard_picks_a_basis_and_keeps_its_place(app):
    app.page.focus("#basis-picker")
    for key in ("Enter", "Tab", "Tab", "Tab", "Tab", "Enter"):
        app.page.keyboard.press(key)
    app.settle()
    assert app.scene.recipe.basis.kind == "gaussians"
    for key in ("Tab", "Tab", "ArrowRight"):
        app.page.keyboard.press(key)
    app.settle()
    assert app.scene.recipe.basis.count == 6
    assert app.page.evaluate("document.activeElement.id") == "recipe-basis-count"


def test_each_plot_has_a_summary_and_each_control_an_explanation(app):
    assert all(len(plot.get_attribute("aria-label")) > 20 for plot in app.page.locator("#workspace .plot").all())
    unexplained = "all => all.filter(each => !each.closest('[data-help]') && !each.hidden).map(each => each.outerHTML)"
    assert app.page.eval_on_selector_all(":is(#header, #workspace) :is(button, input, select)", unexplained) == []
    app.page.hover("[data-score='train RMSE']")
    assert "Root mean squared" in app.page.wait_for_selector("#tip").text_content()
