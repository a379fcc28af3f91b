"""What the first scene, and awkward ones, show."""

import itertools
import json
import re
from typing import get_args

import numpy as np
import pytest

from components.answer import answer, encoded
from components.context import Context
from components.request import Request
from components.scene import Scene
from models.bases import AnyBasis

AWKWARD = {
    "none": [],
    "one": [(0.3, 1)],
    "two": [(0.3, 1), (0.6, -1)],
    "equal x": [(0.5, y) for y in (0, 1, 2, 5, 7)],
    "flat": [(x / 5, 2) for x in range(6)],
    "far": [*((x / 8, np.sin(x)) for x in range(8)), (1e7, 3e5)],
    "huge": [(x * 1e90, (-1) ** x * 1e90) for x in range(6)],
    "tiny": [(x * 1e-120, (-1) ** x * 1e-120) for x in range(6)],
}


def reply(want, **scene):
    return json.loads(encoded(answer(Context(Request(want=want, scene=Scene.model_validate(scene))))))


def clicked(points):
    edits = [{"id": -1 - i, "cells": {"x": x, "y": y}} for i, (x, y) in enumerate(points)]
    return {"source": {"kind": "blank"}, "edits": edits}


def test_the_first_sample_has_a_clean_u_and_a_wild_degree_nine():
    context = Context(Request(want="fit"))
    sweep = context.sweep(context.recipe, "size")
    assert sweep.test.argmin() == sweep.cv.argmin() == 3
    assert min(sweep.test[0], sweep.test[9]) > 2.5 * sweep.test[3]
    assert (np.diff(sweep.test[3:10]) > -0.01).all()
    wild = context.with_scene(context.scene.edited("recipe.basis.degree", 9)).best
    assert np.abs(wild.predict(np.linspace(0, 1, 100)[:, None])).max() > 3


@pytest.mark.parametrize(
    ("basis", "kind"),
    [
        ({"kind": "constant"}, "stiff"),
        ({"kind": "linear"}, "stiff"),
        ({"kind": "polynomial", "degree": 1}, "stiff"),
        ({"kind": "polynomial", "degree": 5}, "right"),
        ({"kind": "polynomial", "degree": 20}, "overfit"),
        ({"kind": "radial", "width": 0.01}, "overfit"),
        ({"kind": "spline", "count": 3, "positions": (0.01, 0.02, 0.03)}, "stiff"),
    ],
)
def test_the_verdict_on_forty_points_of_a_sine(basis, kind):
    data = {"source": {"kind": "sample", "count": 40, "seed": 1}}
    assert reply("panels", data=data, recipe={"basis": basis})["verdict"]["kind"] == kind


def test_the_error_curve_runs_past_interpolation_into_a_second_descent():
    scene = Scene(data={"source": {"kind": "many_inputs", "count": 30}}, recipe={"basis": {"kind": "hidden_layer"}})
    sweep = Context(Request(want="fit", scene=scene)).sweep(scene.recipe, "size")
    peak = sweep.test.argmax()
    assert abs(sweep.weight_counts[peak] - 30) <= 3
    assert sweep.test[-1] < sweep.test[peak] / 3
    layout = reply("panels", **dict(scene))["panel0"]["plot"]["layout"]
    assert 29 in [shape["x0"] for shape in layout["shapes"]]


@pytest.mark.parametrize(("points", "basis"), list(itertools.product(AWKWARD, get_args(AnyBasis))))
def test_awkward_points_never_give_a_fault_or_nan(points, basis):
    for loss, penalty in (("squared", "none"), ("absolute", "lasso")):
        recipe = {"basis": basis(), "loss": {"kind": loss}, "penalty": {"kind": penalty}}
        for want in ("fit", "panels", "controls"):
            shown = reply(want, data=clicked(AWKWARD[points]), recipe=recipe, display={"bands": "both", "probe": 0.4})
            assert "refusal" not in shown
            assert not re.search(r"fault of the|\bnan\b|\binf\b", json.dumps(shown))


def test_a_column_s_name_stays_text_in_the_plots():
    columns = [{"name": "<b>$x$</b>", "values": [1, 2, 3, 4, 6]}, {"name": "=1+1", "values": [2, 1, 4, 3, 7]}]
    scene = {
        "data": {"source": {"kind": "inline", "name": "t", "columns": columns}},
        "recipe": {"basis": {"kind": "linear"}},
    }
    shown = reply("fit", **scene)
    assert shown["plot"]["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;&#36;x&#36;&lt;/b&gt;"
    assert re.fullmatch(r"=1\+1 = \S+ \+ \S+·<b>\$x\$</b>", shown["readout"]["equation"])
    assert "<b>" not in json.dumps(reply("panels", **scene)["panel1"]["plot"]["layout"])


def act(scene, action, **arguments):
    """The scene after an action's edits."""
    answered = answer(Context(Request(want="action", scene=scene, action=action, arguments=arguments)))
    for path, value in answered["edits"]:
        scene = scene.edited(path, value)
    return scene


def test_a_pin_s_weights_are_matched_to_terms_by_name():
    recipe = {"basis": {"kind": "linear"}, "search": {"kind": "forward", "size": 2}}
    pinned = act(Scene(data={"source": {"kind": "bundled", "name": "diabetes"}}, recipe=recipe), "pin")
    everything = pinned.edited("recipe", {"basis": {"kind": "linear"}, "penalty": {"kind": "ridge"}})
    toward = act(everything, "toward_pin", index=0).recipe.penalty.toward
    assert np.flatnonzero(toward).tolist() == [2, 8]  # bmi and s5
    assert (toward[2], toward[8]) == pinned.display.pins[0].weights[1:]


@pytest.mark.parametrize("text", ["0.5, 1.5", "0.5,1.5", "0,5 1,5", "0,5; 1,5", "[0.5 1.5]"])
def test_a_typed_list_of_weights(text):
    scene = act(Scene(recipe={"penalty": {"kind": "ridge"}}), "typed", path="recipe.penalty.toward", text=text)
    assert scene.recipe.penalty.toward == (0.5, 1.5)


@pytest.mark.parametrize("points", ["none", "one", "equal x"])
@pytest.mark.parametrize("basis", ["constant", "gaussians", "mars"])
def test_a_button_left_over_from_another_scene_never_gives_a_fault(points, basis):
    scene = Scene(data=clicked(AWKWARD[points]), recipe={"basis": {"kind": basis}})
    pressed = [("pick_best", {"knob": knob}) for knob in ("size", "lam", "width", "points")]
    pressed += [("pin", {}), ("toward_pin", {"index": 0}), ("fit_by_hand", {}), ("place_probe", {})]
    pressed += [("load_source", {"source": {"kind": kind}}) for kind in ("blank", "sample", "many_inputs")]
    for action, arguments in pressed:
        answered = answer(Context(Request(want="action", scene=scene, action=action, arguments=arguments)))
        assert "fault of the" not in answered.get("refusal", ""), (action, arguments)
