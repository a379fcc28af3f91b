"""Every view draws for every kind of model and of data, but for a pinned list of cases where it has no meaning."""

from typing import get_args

import numpy as np
import pytest

from components.context import Context
from components.request import Request
from components.views.catalogue import VIEWS
from models.bases import AnyBasis
from models.errors import Refusal
from tests.views.scenes import LARGE, NAMES, SMALL, context_of, drawn, points, sample

NO_PLANE = {"feature-space": "A plane needs two"}
NO_NOISE = {"likelihood": "hits every point"}
NO_TERMS = {"subsets": "nothing to choose from"}
NO_FOLDS = {"cross-validation": "too few training points"}
HIDDEN = dict.fromkeys(("bias-variance", "cross-validation", "subsets"), "give away the best fit")

BASES = [basis().kind for basis in get_args(AnyBasis)]
MODELS = {kind: {"basis": {"kind": kind}} for kind in BASES}
MODELS |= {
    f"{loss} {penalty}": {"loss": {"kind": loss}, "penalty": {"kind": penalty}}
    for loss in ("squared", "absolute", "huber", "quantile")
    for penalty in ("none", "ridge", "lasso", "elastic_net", "curvature")
}
MODELS |= {
    kind: {"basis": {"kind": "sines"}, "search": {"kind": kind}} for kind in ("forward", "backward", "best_subset")
}
MODELS |= {
    "mars": {"basis": {"kind": "mars", "max_terms": 5, "prune": False}},
    "smoothing_spline": {"basis": {"kind": "smoothing_spline"}, "penalty": {"kind": "curvature", "set_by": "gcv"}},
    "descent": {"basis": {"kind": "gaussians", "count": 2}, "search": {"kind": "descent", "steps": 2}},
    "nothing selected": {"search": {"kind": "forward", "size": 0}},
    "whitened": {"penalty": {"kind": "ridge"}, "scaling": "whitened"},
    "shrunk toward": {"penalty": {"kind": "ridge", "toward": [1, 2]}, "scaling": "none"},
    "all zero": {"penalty": {"kind": "lasso", "lam": 1e4}},
    "penalised line": {"basis": {"kind": "linear"}, "penalty": {"kind": "lasso"}},
    "median": {"basis": {"kind": "constant"}, "loss": {"kind": "absolute"}},
    "past interpolation": {"basis": {"kind": "polynomial", "degree": 20}},
}
MODEL_REFUSALS = {
    "constant": NO_PLANE | NO_TERMS,
    "median": NO_PLANE | NO_TERMS,
    "linear": NO_PLANE,
    "penalised line": NO_PLANE,
    "nothing selected": NO_PLANE,
    "radial": NO_NOISE,
    "past interpolation": NO_NOISE,
}

X, Y = np.linspace(0, 1, 8), np.array([0.1, 0.9, 0.8, 0.5, -0.6, -0.8, -0.9, 0.2])
DATA = {
    "no points": ({"source": {"kind": "blank"}}, dict.fromkeys(NAMES, "no training points")),
    "one point": (points([0.5], [1]), NO_NOISE | NO_TERMS | NO_FOLDS),
    "one generated point": (sample(count=1), NO_NOISE | NO_TERMS | NO_FOLDS),
    "equal x": (points(0 * X + 0.3, Y), NO_TERMS),
    "flat y": (points(X, 0 * Y), NO_NOISE),
    "a far point": (points([*X[1:], 300], Y), {}),
    "an outlier": (points(X, [*Y[1:], 1e6]), {}),
    "no noise": (sample(noise=0), {}),
    "dates": (points(20_000 + 700 * X, 1e4 * Y, "date"), {}),
    "tiny units": (points(1e-30 * X, 1e-30 * Y), {}),
    "huge units": (points(1e30 * X, 1e60 * Y), {}),
}
ON_DATA = ["squared none", "squared ridge", "absolute lasso"]
SEVERAL_INPUTS = {
    "categories": ({"source": {"kind": "bundled", "name": "penguins"}}, {}),
    "useless inputs": ({"source": {"kind": "many_inputs"}}, {}),
    "more inputs than points": ({"source": {"kind": "many_inputs", "useless": 60, "count": 12}}, NO_NOISE),
}


def refusals(context, sizes=(LARGE,)):
    found = {}
    for name in NAMES:
        try:
            for size in sizes:
                drawn(name, context, size)
        except Refusal as refusal:
            found[name] = str(refusal)
    return found


def assert_refuses_only(context, expected, sizes=(LARGE,)):
    found = refusals(context, sizes)
    assert found.keys() == expected.keys()
    assert all(expected[name] in found[name] for name in found)


@pytest.mark.parametrize("model", MODELS)
def test_every_model(model):
    # Descent's split repeats every step for each sample; the fits alone cover its path through the view.
    options = {"bias_variance": "fits" if model == "descent" else "all"}
    assert_refuses_only(context_of(sample(count=14), MODELS[model], options=options), MODEL_REFUSALS.get(model, {}))


@pytest.mark.parametrize("model", ON_DATA)
@pytest.mark.parametrize("name", DATA)
def test_degenerate_data(name, model):
    data, expected = DATA[name]
    assert_refuses_only(context_of(data, MODELS[model]), expected, [SMALL if model == "absolute lasso" else LARGE])


@pytest.mark.parametrize("name", SEVERAL_INPUTS)
def test_several_inputs(name):
    data, expected = SEVERAL_INPUTS[name]
    assert_refuses_only(context_of(data, MODELS["linear"]), expected, (SMALL, LARGE))


@pytest.mark.parametrize("model", ["squared none", "absolute lasso", "squared curvature"])
@pytest.mark.parametrize("reveal", [False, True])
def test_weights_set_by_hand(model, reveal):
    assert_refuses_only(context_of(None, MODELS[model], by_hand=[0.1, -1], reveal=reveal), {} if reveal else HIDDEN)


@pytest.mark.parametrize("model", ["linear", *ON_DATA])
def test_every_entry_of_every_menu_and_every_button(model):
    context = context_of(None, MODELS[model])
    for name in set(NAMES) - set(MODEL_REFUSALS.get(model, {})):
        panel = drawn(name, context)
        for path, value in [(choice.path, value) for choice in panel.choices for value, _ in choice.options]:
            drawn(name, context.with_scene(context.scene.edited(path, value)))
        for button in panel.buttons:
            scene = context.scene
            for path, value in button.edits:
                scene = scene.edited(path, value)
            assert scene != context.scene
            drawn(name, context.with_scene(scene))


@pytest.mark.parametrize("name", NAMES)
def test_each_draws_its_own_scene_at_any_size(name):
    context = Context(Request(want="panels", scene=VIEWS[name].scene, theme="dark", type_size=22))
    for size in ((0, 0), (200, 2000), (1280, 720), (20_000, 20_000)):
        assert len(drawn(name, context, size).title or VIEWS[name].question) <= 28


def test_column_names_are_never_markup():
    data = points(X, Y) | {"inputs": ["<b>$x$"], "targets": ["<i>$y$"]}
    data["source"]["columns"][0]["name"], data["source"]["columns"][1]["name"] = "<b>$x$", "<i>$y$"
    context = context_of(data, {"basis": {"kind": "polynomial", "mapped": False}})
    for name in NAMES:
        panel = drawn(name, context)
        assert not any(mark in str([panel.traces, panel.layout]) for mark in ("<b>", "<i>", "$")), name
