import numpy as np
import pytest
from scipy.optimize import linprog

from models.solvers.robust import robust_weights
from models.solvers.uniqueness import is_unique
from tests.solvers.problems import NAMES, awkward, box_loss, linear_programme, penalty, robust_gap

ABSOLUTE, QUANTILE, HUBER = (-1.0, 1.0, 0.0), (-0.2, 1.8, 0.0), (-0.6, 0.6, 0.5)


def with_constant(name, seed=0, rows=30):
    z, y = awkward(name, seed, rows)
    return np.column_stack([np.ones(len(y)), z]), y


def solve(z, y, box, free, l1=0.0, l2=0.0):
    return robust_weights([(z, y)], box, free, np.array([l1]), np.array([l2]))[0, 0]


def assert_optimal(z, y, weights, box, free, l1=0.0, l2=0.0):
    allowed = 1e-7 * box_loss(y - np.median(y), box) + 1e-13 * np.abs(y).sum()
    assert robust_gap(z, y, weights, box, free, l1, l2) <= allowed


@pytest.mark.parametrize("box", [ABSOLUTE, QUANTILE, HUBER])
@pytest.mark.parametrize("name", NAMES)
def test_penalised_fits_close_the_duality_gap(name, box):
    problems = [with_constant(name, seed, rows) for seed, rows in enumerate([24, 9])]
    spread = np.median(np.abs(problems[0][1] - np.median(problems[0][1]))) or 1.0
    if box is HUBER:
        box = (box[0] * spread, box[1] * spread, box[2])
    lams = box[1] * np.array([0.03, 40, 1e-5, 2])
    for l1, l2 in [(lams, 0 * lams), (0 * lams, lams / spread), (lams, lams / spread)]:
        for (z, y), path in zip(problems, robust_weights(problems, box, 1, l1, l2), strict=True):
            for weights, *strength in zip(path, l1, l2, strict=True):
                assert_optimal(z, y, weights[: z.shape[1]], box, 1, *strength)


@pytest.mark.parametrize("box", [ABSOLUTE, QUANTILE, HUBER])
@pytest.mark.parametrize("name", NAMES)
def test_unpenalised_fits_close_the_duality_gap(name, box):
    z, y = with_constant(name)
    basis, sizes, _ = np.linalg.svd(z[:, 1:], full_matrices=False)
    z = np.linalg.qr(np.column_stack([z[:, 0], basis[:, sizes > 1e-9 * sizes.max(initial=0)]]))[0]
    assert_optimal(z, y, solve(z, y, box, z.shape[1]), box, z.shape[1])


def test_the_gap_notices_a_wrong_answer():
    z, y = with_constant("independent")
    for box in (ABSOLUTE, HUBER):
        assert robust_gap(z, y, solve(z, y, box, 1, 1.0) * 1.01, box, 1, 1.0, 0.0) > 1e-5


@pytest.mark.parametrize("box", [ABSOLUTE, QUANTILE])
@pytest.mark.parametrize("l1", [0.01, 1.0, 4.0])
def test_the_vertex_and_its_zeros_match_highs(box, l1):
    z, y = with_constant("independent", rows=31)
    weights, peer = solve(z, y, box, 1, l1), linear_programme(z, y, box, 1, l1)
    np.testing.assert_allclose(weights, peer, atol=1e-12)
    assert ((weights == 0) == (peer == 0)).all()


def test_a_far_outlier_costs_no_accuracy():
    z, y = with_constant("independent")
    near, far = (solve(z, np.append(y[1:], last), ABSOLUTE, 1, 0.1, 0.1) for last in (1e2, 1e10))
    np.testing.assert_allclose(far, near, atol=1e-8)


def test_huber_with_a_huge_threshold_is_ridge():
    z, y = with_constant("independent")
    ridge = np.linalg.solve(z.T @ z + np.diag([0] + [2] * 6), y @ z)
    np.testing.assert_allclose(solve(z, y, (-1e12, 1e12, 0.5), 1, l2=2.0), ridge, atol=1e-10)


@pytest.mark.parametrize(("rows", "columns"), [(20, 500), (30_000, 3)])
@pytest.mark.parametrize("box", [QUANTILE, HUBER])
def test_very_wide_and_very_tall(rows, columns, box):
    rng = np.random.default_rng(1)
    z = np.column_stack([np.ones(rows), rng.normal(size=(rows, columns))])
    y = z[:, 1] + rng.standard_t(2, size=rows)
    for strength in [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]:
        assert_optimal(z, y, solve(z, y, box, 1, *strength), box, 1, *strength)


@pytest.mark.parametrize("box", [ABSOLUTE, QUANTILE, HUBER])
@pytest.mark.parametrize("kind", ["uneven noise", "ties", "outlier", "rare column"])
def test_many_rows_with_no_penalty_agree_with_the_interior_point(box, kind):
    rng = np.random.default_rng(2)
    x = rng.uniform(size=5001)
    y = x + x**2 * rng.standard_t(3, size=len(x))
    y = {"ties": np.round(y), "outlier": np.append(y[1:], 1e7)}.get(kind, y)
    z = np.linalg.qr(np.column_stack([x**0, x, np.arange(len(x)) < 3 if kind == "rare column" else x**2]))[0]
    quick, slow = (box_loss(y - z @ weights, box) for weights in (solve(z, y, box, 3), solve(z, y, box, 1, 1e-14)))
    assert quick == pytest.approx(slow, abs=1e-6)


def test_a_tiny_weight_does_not_cost_the_others_their_zeros():
    x = np.repeat([0, 1 / 3, 2 / 3, 1], 3)
    rng = np.random.default_rng(3)
    for _ in range(10):
        z = np.column_stack([x**0, np.tanh(20 * rng.normal(size=30) * (x[:, None] - rng.uniform(size=30)))])
        y = np.round(np.sin(6 * x))
        weights, peer = solve(z, y, ABSOLUTE, 1, 0.07), linear_programme(z, y, ABSOLUTE, 1, 0.07)
        assert penalty(weights[1:], 1, 0) == pytest.approx(penalty(peer[1:], 1, 0), rel=1e-6)
        assert np.count_nonzero(weights) < 15


@pytest.mark.parametrize(
    ("y", "box", "unique"),
    [
        ([1, 2, 7], ABSOLUTE, True),
        ([1, 2, 7, 9], ABSOLUTE, False),
        ([1, 2, 2, 9], ABSOLUTE, True),
        (range(10), QUANTILE, False),
        (range(11), QUANTILE, True),
        ([0, 10], HUBER, False),
        ([0, 0.5], HUBER, True),
    ],
)
def test_uniqueness_of_a_constant(y, box, unique):
    y = np.array(y, float)
    z = np.full((len(y), 1), len(y) ** -0.5)
    assert is_unique(z, y, solve(z, y, box, 1), box, 1, 0.0, 0.0) is unique


def test_duplicate_columns_are_unique_only_with_a_ridge():
    z, y = with_constant("duplicates", rows=31)
    assert not is_unique(z, y, solve(z, y, ABSOLUTE, 1, 0.1), ABSOLUTE, 1, 0.1, 0.0)
    assert is_unique(z, y, solve(z, y, ABSOLUTE, 1, 0.1, 0.1), ABSOLUTE, 1, 0.1, 0.1)


def test_uniqueness_on_tied_data_matches_the_width_of_the_optimal_face():
    rng = np.random.default_rng(0)
    verdicts = set()
    for _ in range(25):
        z, y = np.column_stack([np.ones(8), rng.integers(3, size=(8, 2))]), rng.integers(3, size=8).astype(float)
        weights = solve(z, y, ABSOLUTE, 1, 1.0)
        rows, targets = np.vstack([z, np.eye(3)[1:]]), np.append(y, [0, 0])
        least = box_loss(y - z @ weights, ABSOLUTE) + penalty(weights[1:], 1.0, 0.0)
        limits = np.vstack([np.hstack([rows, -np.eye(10)]), np.hstack([-rows, -np.eye(10)]), [0] * 3 + [1] * 10])
        sides = np.concatenate([targets, -targets, [least + 1e-9]])
        direction = np.append(rng.normal(size=3), np.zeros(10))
        width = -sum(linprog(sign * direction, limits, sides, bounds=(None, None)).fun for sign in (1, -1))
        assert is_unique(z, y, weights, ABSOLUTE, 1, 1.0, 0.0) == (width < 1e-6)
        verdicts.add(width < 1e-6)
    assert verdicts == {True, False}


def test_the_strongest_penalty_on_the_faintest_loss_leaves_the_constant():
    z, y = with_constant("independent", rows=31)
    weights = solve(z, y, (-1e-99, 1e-99, 0.5), 1, 1e100, 1e100)
    assert weights[0] == pytest.approx(np.median(y))
    assert not weights[1:].any()


@pytest.mark.parametrize("l1", [1e-4, 0.3, 3.0])
@pytest.mark.parametrize("seed", range(3))
def test_the_lasso_leaves_no_trace_on_near_identical_columns(seed, l1):
    rng = np.random.default_rng(seed)
    x = rng.random(25)
    y = np.sin(6 * x) + 0.2 * rng.normal(size=25)
    steps = np.tanh((x[:, None] - np.linspace(x.min(), x.max(), 52)[1:-1]) * 51 / 0.04 / np.ptp(x))
    z = np.column_stack([np.ones(25), (steps - steps.mean(axis=0)) / steps.std(axis=0)])
    weights = solve(z, y, ABSOLUTE, 1, l1)
    assert_optimal(z, y, weights, ABSOLUTE, 1, l1)
    assert np.abs(weights[weights != 0]).min() > 1e-5


@pytest.mark.parametrize(("box", "middle"), [(ABSOLUTE, 4.5), (HUBER, 4.5), ((-0.5, 1.5, 0.5), 18.25)])
def test_an_interval_of_best_constants_gives_its_middle_in_any_batch(box, middle):
    problems = [(np.ones((len(y), 1)), y) for y in (np.array([1.0, 2, 7, 30]), np.arange(9.0))]
    assert robust_weights(problems, box, 1, np.zeros(1), np.zeros(1))[0, 0, 0] == pytest.approx(middle)
