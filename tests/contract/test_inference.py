"""Leave-one-out against refits, and error bars against the textbook formulas and repeated samples."""

import numpy as np
import pytest
from scipy import stats

from models.analysis.inference import Inference, median_interval
from models.fitting import fit
from models.rows import Rows
from tests.contract.cases import BASES, SCALINGS, recipe_of, sample


def refitted_residuals(model):
    """Each point left out in turn, with the design's columns kept."""
    z, y = model.design.z, model.rows.y - model.design.offset
    prior = np.sqrt(getattr(model.recipe.penalty, "lam", 0)) * np.eye(z.shape[1])[1:]
    residuals = []
    for held in np.eye(len(y), dtype=bool):
        weights = np.linalg.lstsq(np.vstack([z[~held], prior]), np.append(y[~held], np.zeros(len(prior))))[0]
        residuals.extend(y[held] - z[held] @ weights)
    return residuals


@pytest.mark.parametrize("basis", BASES)
@pytest.mark.parametrize("scaling", SCALINGS)
def test_ridge_leave_one_out_and_degrees_of_freedom(basis, scaling):
    model = fit(recipe_of(basis, penalty="ridge", scaling=scaling).edited("penalty.toward", (0.5,)), sample())
    np.testing.assert_allclose(Inference(model).leave_one_out, refitted_residuals(model), atol=1e-8)
    z = model.design.z
    hat = z @ np.linalg.solve(z.T @ z + model.recipe.penalty.lam * np.diag(np.arange(z.shape[1]) > 0), z.T)
    np.testing.assert_allclose(Inference(model).leverage, np.diag(hat), atol=1e-9)
    assert Inference(model).df == pytest.approx(np.trace(hat))


@pytest.mark.parametrize("basis", [name for name in BASES if name != "radial"])
def test_plain_leave_one_out(basis):
    model = fit(recipe_of(basis, **({"count": 8} if basis == "hidden_layer" else {})), sample(40))
    np.testing.assert_allclose(Inference(model).leave_one_out, refitted_residuals(model), rtol=1e-6)


def test_leave_one_out_with_a_faint_ridge_and_more_weights_than_points():
    model = fit(recipe_of("radial", penalty="ridge").edited("penalty.lam", 1e-13), sample(8))
    np.testing.assert_allclose(Inference(model).leave_one_out, refitted_residuals(model), rtol=1e-5)


def test_leave_one_out_of_a_line_with_a_far_point():
    near = sample(9)
    rows = Rows.of(np.append(near.x, 1e7), np.append(near.y, 0))
    expected = -np.polyval(np.polyfit(near.x[:, 0], near.y, 1), 1e7)
    assert Inference(fit(recipe_of("linear"), rows)).leave_one_out[-1] == pytest.approx(expected, rel=1e-6)


def test_a_point_that_alone_decides_a_weight_has_no_leave_one_out():
    model = fit(recipe_of("steps", count=1), Rows.of([0, 0.1, 0.2, 1], [1, 2, 3, 9]))
    np.testing.assert_allclose(Inference(model).leave_one_out, [-1.5, 0, 1.5, np.nan], atol=1e-12)


@pytest.mark.parametrize("basis", ["constant", "linear", "polynomial", "sigmoids", "sines", "spline", "natural_spline"])
def test_error_bars_follow_the_formulas(basis):
    rows, at = sample(30), np.array([[-0.2], [0.4], [1.1]])
    model = fit(recipe_of(basis), rows)
    h, h_at = (np.column_stack([np.ones(len(x)), model.features(x)]) for x in (rows.x, at))
    root, freedom = np.linalg.pinv(h), len(rows) - h.shape[1]
    sigma = np.linalg.norm(rows.y - h @ root @ rows.y) / np.sqrt(freedom)
    spread = np.square(h_at @ root).sum(axis=1)
    inference = Inference(model)
    assert inference.sigma == pytest.approx(sigma)
    np.testing.assert_allclose(inference.standard_errors, sigma * np.linalg.norm(root, axis=1), rtol=1e-8)
    expected = stats.t.ppf(0.95, freedom) * sigma * np.sqrt([spread, 1 + spread])
    np.testing.assert_allclose(inference.half_widths(at, 0.9), expected, rtol=1e-8)


def test_bands_cover_as_often_as_they_claim():
    rng, x, at, hits = np.random.default_rng(0), np.linspace(0, 1, 6), np.array([[1.2]]), []
    for _ in range(600):
        model = fit(recipe_of("polynomial", degree=2), Rows.of(x, x**2 + rng.normal(size=6)))
        misses = np.abs(model.predict(at) - 1.44 - [0, rng.normal()])
        hits.append(misses < np.ravel(Inference(model).half_widths(at, 0.8)))
    np.testing.assert_allclose(np.mean(hits, axis=0), 0.8, atol=0.05)


@pytest.mark.parametrize(
    ("recipe", "count"),
    [(recipe_of("linear", "absolute"), 9), (recipe_of("linear", penalty="ridge"), 9), (recipe_of("linear"), 2)],
)
def test_no_error_bars_where_the_formulas_fail(recipe, count):
    inference = Inference(fit(recipe, sample(count)))
    assert inference.no_error_bars
    assert inference.sigma is inference.standard_errors is inference.half_widths(np.zeros((1, 1)), 0.95) is None


def test_bands_only_where_the_data_decide_the_curve():
    inference = Inference(fit(recipe_of("polynomial", degree=3), Rows.of([0, 0, 1, 1], [1, 2, 3, 5])))
    assert inference.standard_errors is None
    assert np.isnan(inference.half_widths(np.array([[0], [0.5], [1]]), 0.95)[0]).tolist() == [False, True, False]


def test_the_lasso_has_a_degree_of_freedom_for_each_weight_it_keeps():
    model = fit(recipe_of("polynomial", penalty="lasso").edited("penalty.lam", 2.0), sample())
    assert 1 < np.count_nonzero(model.weights) < 6
    assert Inference(model).df == pytest.approx(np.count_nonzero(model.weights))


def test_an_even_count_gives_the_middle_of_the_interval_of_medians():
    rows = Rows.of(np.arange(4), [1, 2, 7, 100])
    model = fit(recipe_of("constant", "absolute"), rows)
    assert median_interval(rows.y) == (2, 7)
    assert model.weights == pytest.approx([4.5])
    assert model.has_equals
    assert not fit(model.recipe, rows[:3]).has_equals
