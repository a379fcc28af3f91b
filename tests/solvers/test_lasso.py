import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet, lars_path

from models.progress import watched
from models.solvers.lasso import lasso_weights, lasso_with_knots
from tests.solvers.problems import NAMES, awkward, squared_gap, standardised


def centred(name, seed=0, rows=30):
    z, y = awkward(name, seed, rows)
    return z, y - y.mean()


def strongest(z, y):
    return 2 * np.abs(y @ z).max(initial=0) or 1.0


@pytest.mark.parametrize("mix", [1.0, 0.5])
@pytest.mark.parametrize("name", NAMES)
def test_paths_and_single_fits_close_the_duality_gap(name, mix):
    problems = [centred(name, seed, rows) for seed, rows in enumerate([30, 27, 8])]
    lams = strongest(*problems[0]) * np.random.default_rng(0).permutation(np.logspace(0.1, -8, 10))
    l1, l2 = lams * mix, lams * (1 - mix)
    for (z, y), path in zip(problems, lasso_weights(problems, l1, l2), strict=True):
        for index, weights in enumerate(path):
            alone = lasso_weights([(z, y)], l1[[index]], l2[[index]])[0, 0]
            assert squared_gap(z, y, weights[: z.shape[1]], l1[index], l2[index]) <= 1e-9 * (y @ y)
            assert squared_gap(z, y, alone, l1[index], l2[index]) <= 1e-9 * (y @ y)


def test_the_gap_notices_a_wrong_answer():
    z, y = centred("independent")
    weights = lasso_weights([(z, y)], np.array([5.0]), np.zeros(1))[0, 0]
    assert squared_gap(z, y, weights * 1.001, 5.0, 0.0) > 1e-8 * (y @ y)


@pytest.mark.parametrize("mix", [1.0, 0.3])
def test_weights_and_zeros_match_scikit_learn(mix):
    z, y = centred("independent")
    lams = np.array([30.0, 8.0, 1.0])
    for lam, weights in zip(lams, lasso_weights([(z, y)], lams * mix, lams * (1 - mix))[0], strict=True):
        alpha = lam * (mix / 2 + 1 - mix) / len(y)
        peer = ElasticNet(alpha=alpha, l1_ratio=lam * mix / 2 / len(y) / alpha, tol=1e-14).fit(z, y).coef_
        np.testing.assert_allclose(weights, peer, atol=1e-10)
        assert ((weights == 0) == (peer == 0)).all()


@pytest.mark.parametrize(("rows", "columns"), [(40, 500), (200_000, 5)])
def test_very_wide_and_very_tall(rows, columns):
    rng = np.random.default_rng(1)
    z = standardised(rng.normal(size=(rows, columns)))
    y = standardised(z[:, 0] + rng.normal(size=rows))
    l1, l2 = strongest(z, y) * np.array([[0.1, 1e-4, 0.1], [0, 0, 0.1]])
    for weights, *strength in zip(lasso_weights([(z, y)], l1, l2)[0], l1, l2, strict=True):
        assert squared_gap(z, y, weights, *strength) <= 1e-9 * (y @ y)


def test_knots_match_least_angle_regression_on_diabetes():
    z, y = load_diabetes(return_X_y=True)
    z, y = standardised(z), y - y.mean()
    unpenalised, knots = lasso_with_knots([(z, y)], np.zeros(1))
    alphas, _, path = lars_path(z, y, method="lasso")
    np.testing.assert_allclose([*knots.lams, 0], 2 * len(y) * alphas, atol=1e-6)
    np.testing.assert_allclose([*knots.weights, unpenalised[0, 0]], path.T, atol=1e-8)
    assert ((knots.weights == 0) == (np.abs(path.T[:-1]) < 1e-12)).all()
    assert (knots.weights[-3:, 6] == 0).tolist() == [False, True, True]  # it leaves, and enters again


@pytest.mark.parametrize("name", NAMES)
def test_every_knot_is_a_minimum(name):
    z, y = centred(name)
    _, knots = lasso_with_knots([(z, y)], np.zeros(1))
    assert (np.diff([*knots.lams, 0]) <= 0).all()
    for lam, weights in zip(knots.lams, knots.weights, strict=True):
        if lam > 1e-8 * knots.lams[0]:
            assert squared_gap(z, y, weights, lam, 0.0) <= 1e-9 * (y @ y)


@pytest.mark.parametrize("strengths", [1, 3])
def test_a_watcher_can_stop_the_work(strengths):
    def stop(share, doing):
        raise InterruptedError

    with watched(stop), pytest.raises(InterruptedError):
        lasso_weights([centred("gaussians")], np.ones(strengths), np.zeros(strengths))
