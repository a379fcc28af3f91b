"""Each basis's features against its formula, worked out one number at a time."""

import math

import numpy as np
import pytest
from scipy.interpolate import CubicSpline, make_lsq_spline

from models.analysis.knobs import knob
from models.fitting import fit
from models.recipe import Recipe
from models.rows import Partition, Rows
from tests.contract.cases import BASES, recipe_of, sample

X = [2.0, 3.0, 3.5, 6.0, 10.0]  # the range is 8, and u = (x - 6)/4
AT = [-1.0, 2.0, 3.3, 4.0, 5.9, 8.0, 10.0, 12.5]


def placed(x=X, **basis):
    return Recipe(basis=basis).basis.place(Rows.of(x, np.zeros(len(x))))


def u(x):
    return (x - 6) / 4


def bump(x, centre, width):
    return math.exp(-((x - centre) ** 2) / (2 * width**2))


def logistic(t):
    return 1 / (1 + math.exp(-t))


def natural(x, knots):
    def d(knot):
        return (max(u(x) - u(knot), 0) ** 3 - max(u(x) - u(knots[-1]), 0) ** 3) / (u(knots[-1]) - u(knot))

    return [u(x), *(d(knot) - d(knots[-2]) for knot in knots[:-2])]


def wavelets(x, shape):
    share = (x - 1.92) / 8.16  # the tiles reach 1% past each end
    return [shape(share), shape(2 * share), shape(2 * share - 1)]


def haar(t):
    return 1 if 0 <= t < 0.5 else -1 if 0.5 <= t < 1 else 0


def ricker(t):
    return (1 - (2 * t - 1) ** 2) * bump(2 * t, 1, 1)


FORMULAS = [
    ({"kind": "constant"}, lambda x: []),
    ({"kind": "linear"}, lambda x: [x]),
    ({"kind": "polynomial", "degree": 3}, lambda x: [u(x), u(x) ** 2, u(x) ** 3]),
    ({"kind": "polynomial", "degree": 2, "mapped": False}, lambda x: [x, x * x]),
    ({"kind": "gaussians", "count": 3, "width": 0.5}, lambda x: [bump(x, c, 2) for c in (2, 6, 10)]),
    ({"kind": "gaussians", "count": 3, "spacing": "quantiles"}, lambda x: [bump(x, c, 4) for c in (2, 3.5, 10)]),
    ({"kind": "radial", "width": 0.25}, lambda x: [bump(x, c, 2) for c in X]),
    ({"kind": "sigmoids", "count": 3, "width": 0.25}, lambda x: [logistic((x - c) / 0.5) for c in (4, 6, 8)]),
    (
        {"kind": "sines", "count": 2, "period": 1.5},
        lambda x: [wave(2 * math.pi * k * x / 1.5) for k in (1, 2) for wave in (math.sin, math.cos)],
    ),
    ({"kind": "wavelets", "levels": 2}, lambda x: wavelets(x, haar)),
    ({"kind": "wavelets", "levels": 2, "family": "ricker"}, lambda x: wavelets(x, ricker)),
    ({"kind": "steps", "count": 3}, lambda x: [x >= 4, x >= 6, x >= 8]),
    ({"kind": "steps", "count": 3, "spacing": "quantiles"}, lambda x: [x >= 3, x >= 3.5, x >= 6]),
    ({"kind": "spline", "degree": 1, "count": 1}, lambda x: [u(x), max(u(x), 0)]),
    ({"kind": "spline", "degree": 2, "positions": [8]}, lambda x: [u(x), u(x) ** 2, max(u(x) - 0.5, 0) ** 2]),
    (
        {"kind": "spline", "degree": 3, "positions": [8, 4]},
        lambda x: [u(x), u(x) ** 2, u(x) ** 3, max(u(x) + 0.5, 0) ** 3, max(u(x) - 0.5, 0) ** 3],
    ),
    ({"kind": "natural_spline", "count": 5}, lambda x: natural(x, [2, 4, 6, 8, 10])),
    (
        {"kind": "dictionary", "text": "sin(3x), exp(-x), x^2, [3<=x<=8]"},
        lambda x: [math.sin(3 * x), math.exp(-x), x * x, 3 <= x <= 8],
    ),
]


@pytest.mark.parametrize(("basis", "formula"), FORMULAS, ids=[basis["kind"] for basis, _ in FORMULAS])
def test_features_on_one_input(basis, formula):
    expected = np.array([formula(x) for x in AT], float)
    np.testing.assert_allclose(placed(**basis)(np.array(AT)[:, None]), expected, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize(("squash", "g"), [("tanh", math.tanh), ("logistic", logistic)])
def test_hidden_units_squash_a_line_that_turns_within_the_data(squash, g):
    units = placed(kind="hidden_layer", count=200, squash=squash, steepness=2)
    expected = [[g(b + w * u(x)) for b, w in zip(units.biases, units.weights[0], strict=True)] for x in AT]
    np.testing.assert_allclose(units(np.array(AT)[:, None]), expected, atol=1e-12)
    assert (np.abs(units.biases / units.weights[0]) < 1).all()
    assert units.weights.std() == pytest.approx(2, rel=0.2)


def test_features_on_several_inputs():
    x, at = np.array([[0, 10, 0], [2, 30, 1], [1, 50, 1]]), np.array([[3.0, 20.0, 1.0]])
    a, b, flag = at[0]
    products = placed(x, kind="polynomial", degree=2, mapped=False)(at)[0]
    assert products.tolist() == [a, b, flag, a * a, a * b, a * flag, b * b, b * flag]
    powers = placed(x, kind="polynomial", degree=2, mapped=False, interactions=False)(at)[0]
    assert powers.tolist() == [a, b, flag, a * a, b * b]
    assert placed(x, kind="steps", count=1)(at)[0].tolist() == [a >= 1, b >= 30, flag]
    bumps = [bump(a, p, 1) * bump(b, q, 20) * bump(flag, r, 0.5) for p, q, r in sorted(x.tolist())]
    np.testing.assert_allclose(placed(x, kind="radial", width=0.5)(at)[0], bumps)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_a_spline_fit_is_scipys(degree):
    rows, at = sample(40), np.linspace(-0.2, 1.2, 15)
    rows, knots = rows[rows.x[:, 0].argsort()], [0.3, 0.5, 0.8]
    peer = make_lsq_spline(rows.x[:, 0], rows.y, [0] * (degree + 1) + knots + [1] * (degree + 1), degree)
    model = fit(recipe_of("spline", degree=degree, positions=knots), rows)
    np.testing.assert_allclose(model.predict(at[:, None]), peer(at), atol=1e-9)
    np.testing.assert_allclose(model.weights[0] + model.features(at[:, None]) @ model.weights[1:], peer(at), atol=1e-9)


def test_a_natural_spline_with_a_knot_on_each_point_is_scipys_interpolant():
    y, at = [1, -2, 0.5, 3, 1], np.linspace(2, 10, 15)
    model, peer = fit(recipe_of("natural_spline", positions=X), Rows.of(X, y)), CubicSpline(X, y, bc_type="natural")
    np.testing.assert_allclose(model.predict(at[:, None]), peer(at), atol=1e-10)
    assert model.predict(np.array([[13.0]]))[0] == pytest.approx(peer(10) + 3 * peer(10, 1))


@pytest.mark.parametrize("basis", [name for name in BASES if name not in ("sines", "dictionary")])
def test_a_plain_fit_ignores_the_origin_and_units_of_x(basis):
    rows, at = sample(60), np.linspace(0.1, 0.9, 9)[:, None]
    recipe = recipe_of(basis, **{"radial": {"width": 0.003}, "hidden_layer": {"count": 8}}.get(basis, {}))
    moved = fit(recipe, Rows.of(1e9 + 1e7 * rows.x, rows.y))
    np.testing.assert_allclose(moved.predict(1e9 + 1e7 * at), fit(recipe, rows).predict(at), atol=1e-6)


@pytest.mark.parametrize("basis", [name for name in BASES if recipe_of(name).basis.nested])
def test_nested_bases_lead_with_their_smaller_sizes(basis):
    recipe, rows = recipe_of(basis), sample()
    size = knob(recipe, "size", Partition.of(rows))
    small, large = (size.set(recipe, value).basis.place(rows)(rows.x) for value in (2, 4))
    np.testing.assert_allclose(large[:, : small.shape[1]], small, atol=1e-15)
