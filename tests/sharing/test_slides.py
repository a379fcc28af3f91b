"""What the server gives the browser to draw: single slides, sweeps on fixed axes, and their zip."""

import base64
import io
import re
import zipfile

import pytest

from components.scene import Scene
from components.sharing.slides import ALL, FIT
from components.views.catalogue import VIEWS
from tests.sharing.asking import act, awkward_scene, on_screen

DEGREES = {"knob": "size", "first": 0, "last": 9, "count": 10}


def slides(scene=None, series=None, **style):
    return act("draw_slides", scene, style=style, series=series)["slides"]


def words(slide):
    return " ".join(text["text"] for text in slide["texts"])


def axes(slide):
    return [{name: axis for name, axis in plot["layout"].items() if "axis" in name} for plot in slide["plots"]]


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_fills_a_slide_with_large_type_and_no_instructions(name):
    [slide] = slides(Scene(**VIEWS[name].scene), subject=name, shape="4:3")
    [plot] = slide["plots"]
    assert slide["size"] == [960, 720] and plot["box"][2] > 900 and plot["box"][3] > 520
    assert plot["layout"]["font"]["size"] >= (15 if "scene" in plot["layout"] else 20)
    assert not re.search(r"\b(click|drag|tap)\b", words(slide), re.IGNORECASE)


def test_the_caption_has_the_settings_and_the_errors_on_screen():
    errors = on_screen(Scene())
    expected = f"RMSE: train {errors['train RMSE']}, test {errors['test RMSE']}."
    assert words(slides()[0]) == f"Polynomial (degree 3); 10 training points. {expected}"
    assert words(slides(caption=False)[0]) == ""
    assert "test" not in words(slides(Scene(display={"test_points": False}))[0])


def test_the_arrangement_follows_the_page_and_its_plots_keep_apart():
    [slide] = slides(subject=ALL, theme="dark")
    fit, upper, lower = (plot["box"] for plot in slide["plots"])
    assert [plot["view"] for plot in slide["plots"]] == [FIT, "error", "path"]
    assert fit[0] + fit[2] <= upper[0] and upper[1] + upper[3] <= lower[1] and lower[0] + lower[2] <= 1280
    assert {plot["layout"]["paper_bgcolor"] for plot in slide["plots"]} == {slide["paper"]} != {"#ffffff"}
    assert [plot["view"] for plot in slides(Scene(display={"enlarged": 1}), subject=ALL)[0]["plots"]] == [FIT, "path"]


def test_a_view_with_no_meaning_says_why():
    constant = Scene(recipe={"basis": {"kind": "constant"}})
    assert "only its intercept" in act("draw_slides", constant, style={"subject": "path"})["refusal"]
    assert "only its intercept" in words(slides(constant, subject=ALL)[0])


def test_the_first_sweep_on_offer_is_degree_0_to_9():
    assert act("export_choices", sweeping=True)["series"][0] == DEGREES | {"label": "Degree"}
    for degree, slide in enumerate(slides(series=DEGREES)):
        errors = on_screen(Scene().edited("recipe.basis.degree", degree))
        assert words(slide).startswith(f"Degree = {degree} ") and f"test {errors['test RMSE']:g}" in words(slide)


@pytest.mark.parametrize("subject", [FIT, "error"])
def test_every_knob_sweeps_on_fixed_axes(subject):
    scene = Scene(recipe={"basis": {"kind": "gaussians"}})
    offers = act("export_choices", scene, sweeping=True)["series"]
    assert [offer["knob"] for offer in offers] == ["size", "width", "lam", "points"]
    for offer in offers:
        series = {name: offer[name] for name in ("knob", "first", "last")} | {"count": 4}
        first, *others = slides(scene, series, subject=subject)
        assert len(others) == 3
        for slide in others:
            assert axes(slide) == axes(first) and slide["plots"][0]["box"] == first["plots"][0]["box"]
            assert slide["plots"][0] != first["plots"][0]


def test_zero_error_stays_on_the_floor_of_a_shared_axis():
    series = {"knob": "points", "first": 4, "last": 10, "count": 3}
    for slide in slides(series=series, subject="error"):
        [plot] = slide["plots"]
        train = next(trace for trace in plot["traces"] if trace["uid"] == "train")
        assert plot["layout"]["yaxis"]["ticktext"][0] == "≈ 0"
        assert train["y"][-1] == plot["layout"]["yaxis"]["tickvals"][0]


def test_an_axis_that_changes_its_meaning_is_named():
    assert "weight / weight (log)" in act("draw_slides", style={"subject": "path"}, series=DEGREES)["note"]
    assert "scaled for each figure" in act("draw_slides", style={"subject": "weights"}, series=DEGREES)["note"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"last": 99}, "from 0 to 25"),
        ({"last": 0}, "must differ"),
        ({"count": 41}, "from 2 to 40"),
        ({"first": None}, "Fill in"),
        ({"knob": "lam"}, "above 0"),
        ({"knob": "width"}, "no such setting"),
        ({"knob": "points", "first": 2, "last": 11}, "from 1 to 10"),
    ],
)
def test_an_impossible_sweep_is_explained(change, message):
    assert message in act("draw_slides", style={}, series=DEGREES | change)["refusal"]


def test_names_reach_the_plots_as_plain_text():
    [plot] = slides(awkward_scene(inputs=1))[0]["plots"]
    assert plot["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;&#36;x&#36;&lt;/b&gt;"


def test_figures_are_zipped_under_safe_names():
    reply = act("zip_files", attachment=b"abcde", members=[("a-01.svg", 2), ("a-02.svg", 3)])
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(reply["zip"])))
    assert {name: archive.read(name) for name in archive.namelist()} == {"a-01.svg": b"ab", "a-02.svg": b"cde"}
    assert "refusal" in act("zip_files", attachment=b"ab", members=[("../a.svg", 2)])
    assert "whole" in act("zip_files", attachment=b"a", members=[("a.svg", 2)])["refusal"]
