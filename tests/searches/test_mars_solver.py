import numpy as np
import pytest

from models.solvers.hinge_candidates import KnotGrid
from models.solvers.mars import Hinge, mars, mars_at_limits, term_values
from models.solvers.stepwise import backward


def design(terms, x):
    return np.column_stack([np.ones(len(x)), term_values(tuple(terms), x)])


def rss_of(terms, x, y):
    return np.sum((y - design(terms, x) @ np.linalg.lstsq(design(terms, x), y, rcond=1e-10)[0]) ** 2)


def mixed(seed, rows=80):
    """A continuous input, one with ties, a 0/1 one and a constant."""
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.random(rows), rng.integers(0, 6, rows), rng.integers(0, 2, rows), np.ones(rows)])
    return x, np.sin(5 * x[:, 0]) * x[:, 2] + np.abs(x[:, 1] - 2) / 2 + 0.1 * rng.normal(size=rows)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_each_forward_step_is_the_best_pair(degree):
    x, y = mixed(degree)
    path, grid = mars(x, y, 13, degree), KnotGrid(x)

    def pairs(terms):
        for stem in [(), *(term for term in terms if len(term) < degree)]:
            active = x[term_values((stem,), x)[:, 0] > 0]
            for column in set(range(4)) - {hinge.column for hinge in stem}:
                for knot in np.unique(grid.values[column]):
                    above = np.sum(active[:, column] > knot)
                    if knot == x[:, column].min() or grid.beyond <= above < len(active) - grid.beyond:
                        yield [(*stem, Hinge(column, sign, knot)) for sign in (1, -1)]

    assert len(path.grown) > 5
    for before, after in zip(path.grown[:5], path.grown[1:], strict=False):
        least = min(rss_of([*path.terms[:before], *pair], x, y) for pair in pairs(path.terms[:before]))
        assert rss_of(path.terms[:after], x, y) == pytest.approx(least)


def test_terms_are_independent_and_have_knots_at_data_values():
    x, y = mixed(0)
    path = mars(x, y, 20, 2)
    assert np.linalg.matrix_rank(design(path.terms, x)) == len(path.terms) + 1 <= 20
    assert all(knot in x[:, column] for term in path.terms for column, _, knot in term)
    assert max(map(len, path.terms)) == 2


def test_gcv_charges_for_weights_and_knots():
    x, y = mixed(0)
    path = mars(x, y, 21, 2, 3.0)
    cost = path.best_size + 1 + 3 * path.best_size / 2
    assert path.gcv.min() == pytest.approx(rss_of(path.chosen, x, y) / 80 / (1 - cost / 80) ** 2)
    assert len(path.chosen) < len(path.terms)


def test_a_kink_is_found_exactly():
    x = np.arange(20.0)[:, None]
    assert mars(x, 3 * np.maximum(x[:, 0] - 12, 0)).chosen == ((Hinge(0, 1, 12.0),),)


def test_ten_points_bend():
    x = np.linspace(0, 1, 10)[:, None]
    y = np.sin(2 * np.pi * x[:, 0]) + 0.1 * np.random.default_rng(0).normal(size=10)
    assert rss_of(mars(x, y).chosen, x, y) < 0.1 * rss_of((), x, y)


def test_units_and_origins_do_not_matter():
    x, y = mixed(2)
    moved = (x + 2000) * [1e-9, 1e9, 1, 1]
    assert mars(moved, y * 1e6, 21, 2).gcv == pytest.approx(mars(x, y, 21, 2).gcv * 1e12, rel=1e-6)


@pytest.mark.parametrize(
    ("x", "y"), [([], []), ([1], [2]), ([1, 2], [2, 5]), ([3] * 6, [1, 2, 3, 4, 5, 7]), (range(6), [0.1] * 6)]
)
def test_degenerate_data_gives_the_constant(x, y):
    assert mars(np.array(x, dtype=float)[:, None], np.array(y, dtype=float)).chosen == ()


@pytest.mark.parametrize("seed", [210, 420, 840])
@pytest.mark.parametrize("apart", [1e-7, 1.0])
def test_pruning_is_backward_selection_even_on_twin_inputs(seed, apart):
    x, y = mixed(seed)
    x = np.column_stack([x, x[:, 0] + apart * np.random.default_rng(seed).normal(size=len(x))])
    path = mars(x, y, 21, 1)
    assert path.pruned == backward(term_values(path.terms, x), y).members


@pytest.mark.parametrize("seed", range(12))
def test_limits_that_share_a_forward_pass_get_their_own_models(seed):
    rng = np.random.default_rng(seed)
    x = rng.random((int(rng.choice([7, 30, 120])), 1 + seed % 3)).round(1 + seed % 2 * 5)
    y = np.sin(6 * x[:, 0]) * (1 + x[:, -1]) + 0.2 * rng.normal(size=len(x))
    limits = [1, 2, 3, 4, 5, 8, 9, 14, 21, 61]
    for limit, shared in zip(limits, mars_at_limits(x, y, limits, 2, 2.0), strict=True):
        alone = mars(x, y, limit, 2)
        assert (shared.terms, shared.chosen) == (alone.terms, alone.chosen)
        assert len(shared.terms) < limit
