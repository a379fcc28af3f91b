"""The split of the expected error, against plain refits to fresh samples."""

from dataclasses import replace

import numpy as np
import pytest

from models.analysis.knobs import Knob
from models.analysis.resampling import Experiment, bootstrap_curves, error_split, judging_places, redrawn_curves
from models.fitting import fit
from tests.views.scenes import context_of, drawn, points, sample, trace

RIDGE = {"kind": "ridge", "lam": 0.5, "toward": [1]}
CASES = {
    "too stiff": ({}, {}, "basis.degree", 1),
    "too supple": ({"noise_shape": "uneven"}, {}, "basis.degree", 8),
    "ridge": ({"noise_shape": "laplace"}, {"penalty": RIDGE}, "penalty.lam", 0.5),
    "curvature": ({}, {"basis": {"kind": "spline"}, "penalty": {"kind": "curvature"}}, "penalty.lam", 1e-3),
    "lasso": ({}, {"penalty": {"kind": "lasso"}}, "penalty.lam", 0.7),
    "selection": ({}, {"basis": {"kind": "sines"}, "search": {"kind": "forward"}}, "search.size", 2),
}


@pytest.mark.parametrize("name", CASES)
def test_the_parts_add_up_to_the_expected_squared_error(name):
    settings, model, path, value = CASES[name]
    context = context_of(sample(count=12, **settings), model)
    rows, truth, recipe = context.train, context.dataset.truth, context.recipe.edited(path, value)
    at = judging_places(rows, context.data.test)
    knob = Knob("lam" if path == "penalty.lam" else "size", path, "", np.array([value], float), value, False)
    split = error_split(recipe, knob, Experiment(rows, truth, at, draws=300))

    def error_on_new_points(seed):
        model = fit(recipe, replace(rows, y=truth.curve(rows.x) + truth.noise(seed, rows.x, rows.ids)))
        new = truth.curve(at) + truth.noise(seed, at, 1000 + np.arange(len(at)))
        return np.mean((new - model.predict(at)) ** 2)

    errors = np.array([error_on_new_points(seed) for seed in range(300)])
    sampling_error = errors.std() / np.sqrt(len(errors)) * (1 if split.is_exact else np.sqrt(2))
    assert split.is_exact == (name not in ("lasso", "selection"))
    assert abs(split.total[0] - errors.mean()) < 3.5 * sampling_error < 0.15 * errors.mean()


def test_a_model_that_holds_the_truth_has_no_bias_and_the_textbook_variance():
    context = context_of(sample(curve="line", noise=0.5))
    rows, knob = context.train, Knob("size", "basis.degree", "", np.arange(5.0), 3, False)
    split = error_split(context.recipe, knob, Experiment(rows, context.dataset.truth, rows.x))
    assert split.bias_squared[0] > 0.1 and split.bias_squared[1:] == pytest.approx(0, abs=1e-20)
    assert split.variance == pytest.approx(0.25 * np.arange(1, 6) / len(rows))


@pytest.mark.parametrize(
    "model", [{}, {"penalty": RIDGE}, {"loss": {"kind": "huber"}}, {"search": {"kind": "forward"}}]
)
def test_each_drawn_curve_is_the_fit_to_its_sample(model):
    context = context_of(None, model)
    experiment = Experiment(context.train, context.dataset.truth, context.data.test.x, draws=3)
    plain = [fit(context.recipe, replace(context.train, y=y)).predict(experiment.at) for y in experiment.samples]
    assert redrawn_curves(context.recipe, experiment) == pytest.approx(np.array(plain), abs=1e-6)


def test_real_data_get_bootstrap_fits_and_say_so():
    context = context_of(points(range(40), np.cos(np.arange(40) ** 2)), {"basis": {"kind": "constant"}})
    assert trace(drawn("bias-variance", context), "fits")["name"] == "20 bootstrap fits"
    means = bootstrap_curves(context.recipe, context.train, context.train.x[:1])
    assert means.std() == pytest.approx(context.train.y.std() / np.sqrt(40), rel=0.4)
