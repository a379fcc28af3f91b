"""What every combination of basis, loss, penalty and scaling must do."""

import numpy as np
import pytest

from models.equation import equation_of
from models.fitting import fit
from models.formula.evaluate import evaluate, input_variables
from models.formula.parse import parse_printed
from models.recipe import obstacles
from models.rows import Rows
from tests.contract.cases import AWKWARD, BASES, COMBINATIONS, LOSSES, every_combination, recipe_of, sample
from tests.solvers.problems import box_loss, robust_gap, squared_gap


def assert_the_design_is_the_features(model):
    z, values = model.design.z[:, 1:], model.features(model.rows.x)
    centred = values - values.mean(axis=0)
    size = np.abs(values).max(axis=0, initial=0)
    if model.recipe.penalty.kind == "none" or model.recipe.scaling == "whitened":
        covariance = z.T @ z / len(z)
        np.testing.assert_allclose(covariance @ covariance, covariance, atol=1e-9)
        assert (np.abs(centred - z @ (z.T @ centred) / len(z)) <= 1e-8 * size + 1e-90).all()
    else:
        spread = centred.std(axis=0) if model.recipe.scaling == "standardised" else 1
        assert (np.abs(z * spread - centred) <= 1e-12 * size + 1e-90).all()


def assert_optimal(model):
    recipe, z, y = model.recipe, model.design.z, model.rows.y - model.design.offset
    lam, mix = getattr(recipe.penalty, "lam", 0.0), getattr(recipe.penalty, "absolute_share", 0.0)
    l1, l2 = lam * mix, lam * (1 - mix)
    if recipe.loss.kind == "squared":
        centred = y - y.mean()
        gap = squared_gap(z[:, 1:], centred, model.coefficients[1:], l1, l2) + len(y) * model.residuals.mean() ** 2
        assert gap <= 1e-9 * (centred @ centred) + 1e-24 * (y @ y)
    else:
        gap = robust_gap(z, y, model.coefficients, recipe.loss.box, model.design.free, l1, l2)
        constant = min(box_loss(y - level, recipe.loss.box) for level in [*y, y.mean()])
        assert gap <= 1e-7 * constant + 1e-13 * np.abs(y).sum()


def assert_the_equation_draws_the_curve(model):
    equation, rows = equation_of(model), model.rows
    x = rows.x if rows.inputs > 1 else np.vstack([rows.x, np.linspace(rows.x.min(), rows.x.max(), 23)[:, None]])
    variables = input_variables(x)
    for name, formula in equation.definitions.items():
        variables[name] = evaluate(parse_printed(formula), variables, len(x))
    printed, curve = evaluate(parse_printed(equation.formula()), variables, len(x)), model.predict(x)
    height = np.maximum(np.ptp(rows.y) or np.abs(rows.y).max(), np.abs(curve - rows.y.mean()))
    assert equation.exact
    assert (np.abs(printed - curve) <= 2e-3 * height).all()


def assert_the_contract(recipe, rows):
    assert obstacles(recipe, rows) == []
    model = fit(recipe, rows)
    assert np.isfinite(model.weights).all()
    np.testing.assert_allclose(model.predict(rows.x), model.fitted, atol=1e-3 * np.ptp(rows.y) + 1e-12)
    assert_the_design_is_the_features(model)
    assert_optimal(model)
    return model


@every_combination
def test_a_fit_is_optimal_whatever_the_order_and_prints_its_curve(names):
    recipe, rows = recipe_of(*names), sample()
    model = assert_the_contract(recipe, rows)
    assert_the_equation_draws_the_curve(model)
    shuffled = fit(recipe, rows[np.random.default_rng(0).permutation(len(rows))])
    assert shuffled.objective == pytest.approx(model.objective, rel=1e-7, abs=1e-9)


@every_combination
def test_awkward_data(names):
    # Each combination takes two of the ten sets, so that every basis and loss meets them all.
    turn = 2 * COMBINATIONS.index(names)
    for rows in [list(AWKWARD.values())[index % len(AWKWARD)] for index in (turn, turn + 1)]:
        assert_the_contract(recipe_of(*names), rows)


@pytest.mark.parametrize("basis", BASES)
def test_the_equation_holds_on_awkward_data(basis):
    for name in ("one point", "equal x", "ties", "years", "tiny units", "duplicate inputs"):
        assert_the_equation_draws_the_curve(fit(recipe_of(basis, penalty="ridge"), AWKWARD[name]))


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("penalty", ["ridge", "lasso", "elastic_net"])
def test_a_strong_penalty_gives_the_weights_it_pulls_toward(loss, penalty):
    recipe = recipe_of("polynomial", loss, penalty, degree=3).edited("penalty.toward", (2.0, -1.0))
    assert_optimal(fit(recipe, sample()))
    np.testing.assert_allclose(fit(recipe.edited("penalty.lam", 1e12), sample()).weights[1:], [2, -1, 0], atol=1e-8)


@pytest.mark.parametrize("scaling", ["none", "standardised"])
@pytest.mark.parametrize("basis", ["polynomial", "gaussians", "spline", "natural_spline", "sines"])
def test_with_more_weights_than_points_the_fit_has_the_least_norm(basis, scaling):
    rows = sample(4)
    model = fit(recipe_of(basis, scaling=scaling), rows)
    values = model.features(rows.x)
    spread = values.std(axis=0) if scaling == "standardised" else 1
    least = np.linalg.pinv((values - values.mean(axis=0)) / spread, rcond=1e-11) @ (rows.y - rows.y.mean())
    assert model.is_minimum_norm
    np.testing.assert_allclose(model.weights[1:] * spread, least, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("penalty", ["none", "ridge"])
def test_the_round_off_of_timestamps_is_not_a_feature(penalty):
    rows = sample()
    recipe = recipe_of("dictionary", penalty=penalty, scaling="whitened", text="x1, 3.3x1")
    near, far = fit(recipe, rows), fit(recipe, Rows.of(1e9 + 20 * rows.x, rows.y))
    np.testing.assert_allclose(far.fitted, near.fitted, atol=1e-6)
