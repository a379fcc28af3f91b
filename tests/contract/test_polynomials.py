"""Polynomials where floating point is hardest, against least squares in 400-digit arithmetic."""

from dataclasses import replace
from decimal import Decimal, localcontext

import numpy as np
import pytest

from models.analysis.folds import held_out
from models.analysis.inference import Inference
from models.analysis.knobs import knob
from models.analysis.sweep import sweep
from models.fitting import fit
from models.rows import Partition, Rows
from tests.contract.cases import recipe_of, sample
from tests.contract.test_fits import assert_optimal, assert_the_equation_draws_the_curve


def exact(rows, degree, at):
    """The weights on raw powers and the predictions, by elimination on the normal equations."""
    with localcontext(prec=400):
        x, y, at = (np.array([Decimal(value) for value in values]) for values in (rows.x[:, 0], rows.y, np.ravel(at)))
        powers, powers_at = (
            np.array([[v**k if k else Decimal(1) for k in range(degree + 1)] for v in vs]) for vs in (x, at)
        )
        system = powers.T @ np.column_stack([powers, y])
        for k in range(degree + 1):
            pivot = system[k] / system[k, k]
            system -= np.outer(system[:, k], pivot)
            system[k] = pivot
        return system[:, -1].astype(float), (powers_at @ system[:, -1]).astype(float)


def exact_residuals(rows, degree, masks):
    return np.concatenate([rows.y[held] - exact(rows[~held], degree, rows.x[held])[1] for held in masks])


_x, _y = sample(16).x[:, 0], sample(16).y
HARD = {
    "years": Rows.of(np.arange(2001.0, 2017), _y),
    "timestamps": Rows.of(1e9 + np.round(3600 * _x), _y),
    "a far point": Rows.of(np.append(_x[1:], 1e3), _y),
    "a very far point": Rows.of(np.append(_x[1:], -1e7), _y),
    "a far point on each side": Rows.of(np.append(_x[2:], [-1e3, 1e4]), _y),
}


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("mapped", [True, False])
@pytest.mark.parametrize("degree", [1, 4, 10])
def test_fits(name, mapped, degree):
    rows = HARD[name]
    model = fit(recipe_of("polynomial", degree=degree, mapped=mapped), rows)
    near = np.sort(rows.x, axis=0)[2:-2]
    between = (near[1:] + near[:-1]) / 2
    np.testing.assert_allclose(model.fitted, exact(rows, degree, rows.x)[1], atol=1e-7)
    weights, curve = exact(rows, degree, between)
    np.testing.assert_allclose(model.predict(between), curve, rtol=1e-6, atol=1e-6)
    if not mapped:
        np.testing.assert_allclose(model.weights, weights, rtol=1e-5)


@pytest.mark.parametrize("name", ["years", "timestamps"])
@pytest.mark.parametrize("mapped", [True, False])
def test_the_equation_reproduces_degree_ten(name, mapped):
    assert_the_equation_draws_the_curve(fit(recipe_of("polynomial", degree=10, mapped=mapped), HARD[name]))


@pytest.mark.parametrize("name", HARD)
def test_cross_validation_and_leave_one_out(name):
    rows, recipe, degrees = HARD[name], recipe_of("polynomial", degree=7), [0, 2, 7]
    data, singles = Partition.of(rows), np.eye(len(rows), dtype=bool)
    curves = sweep(recipe, replace(knob(recipe, "size", data), values=np.array(degrees, float)), data, 4, loo=True)
    for found, masks in ((curves.cv, held_out(rows.ids, 4)), (curves.loo, singles)):
        expected = [np.sqrt(np.mean(exact_residuals(rows, degree, masks) ** 2)) for degree in degrees]
        np.testing.assert_allclose(found, expected, rtol=1e-6)
    np.testing.assert_allclose(Inference(fit(recipe, rows)).leave_one_out, exact_residuals(rows, 7, singles), rtol=1e-5)


@pytest.mark.parametrize("origin", [0.0, 2000.0, 1e9])
@pytest.mark.parametrize("mapped", [True, False])
@pytest.mark.parametrize("degree", [3, 9, 25])
def test_a_degree_above_the_number_of_distinct_x_passes_through_their_means(origin, mapped, degree):
    x, y = origin + np.array([0, 0, 1, 1, 1, 4.0]), np.array([1, 3, 0, 1, 5, -1.0])
    model = fit(recipe_of("polynomial", degree=degree, mapped=mapped), Rows.of(x, y))
    assert model.is_minimum_norm
    assert Inference(model).df == 3
    np.testing.assert_allclose(model.predict(x[:, None]), [2, 2, 2, 2, 2, -1], atol=1e-9)
    np.testing.assert_allclose(Inference(model).leave_one_out, [-2, 2, -3, -1.5, 4.5, np.nan], atol=1e-9)


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("loss", ["squared", "absolute", "huber"])
@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso", "elastic_net"])
def test_degree_twenty_five_is_optimal(name, loss, penalty):
    assert_optimal(fit(recipe_of("polynomial", loss, penalty, degree=25), HARD[name]))


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber"])
@pytest.mark.parametrize("penalty", ["ridge", "lasso", "elastic_net"])
def test_unscaled_raw_powers_are_optimal(loss, penalty):
    assert_optimal(fit(recipe_of("polynomial", loss, penalty, "none", degree=7, mapped=False), Rows.of(100 * _x, _y)))
