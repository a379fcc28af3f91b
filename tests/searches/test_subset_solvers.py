import tracemalloc
from itertools import combinations

import numpy as np
import pytest

from models.errors import Refusal
from models.progress import watched
from models.solvers.best_subset import Tree, best_subsets
from models.solvers.stepwise import backward, forward


def rss_of(x, y, members):
    design = np.column_stack([np.ones(len(y)), x[:, list(members)]])
    return np.sum((y - design @ np.linalg.lstsq(design, y, rcond=1e-12)[0]) ** 2)


def correlated(seed, rows=30, columns=9):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns)) @ (np.eye(columns) + 0.7 * rng.normal(size=(columns, columns)))
    return x, x @ rng.normal(size=columns) / 3 + rng.normal(size=rows)


def collinear(seed):
    x, y = correlated(seed)
    x[:, 2], x[:, 5], x[:, 7] = x[:, 0], x[:, 1] - 2 * x[:, 3], 4.0
    return x, y


def bumps(seed, count=10, width=0.4):
    rng = np.random.default_rng(seed)
    x = rng.random(40)
    y = np.sin(6 * x) + 0.1 * rng.normal(size=40)
    return np.exp(-(((x[:, None] - np.linspace(0, 1, count)) / width) ** 2)), y


def wide(seed):
    return correlated(seed, rows=7, columns=10)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("problem", [correlated, collinear, bumps, wide])
def test_best_subset_equals_brute_force(problem, seed, monkeypatch):
    # Without the local search, the branch and bound has to find the winners itself.
    monkeypatch.setattr("models.solvers.subset_records.Records.polish", lambda *_: None)
    x, y = problem(seed)
    found = best_subsets(x, y, memory=50_000 if seed % 2 else 2**27)
    assert found.rank == np.linalg.matrix_rank(x - x.mean(axis=0), tol=1e-9)
    assert all(found.proven)
    for size, members in enumerate(found.members):
        least = min(rss_of(x, y, subset) for subset in combinations(range(x.shape[1]), size))
        assert len(members) == size
        assert [rss_of(x, y, members), found.rss[size]] == pytest.approx([least, least], rel=1e-6, abs=1e-10)


@pytest.mark.parametrize("problem", [correlated, collinear, bumps, wide])
def test_each_greedy_step_is_the_best_one(problem):
    x, y = problem(0)
    up, down = forward(x, y), backward(x, y)
    for size in range(up.rank):
        added = min(rss_of(x, y, {*up.members[size], column}) for column in range(x.shape[1]))
        larger = set(down.members[size + 1])
        removed = min(rss_of(x, y, larger - {column}) for column in larger)
        assert set(up.members[size]) < set(up.members[size + 1]) and set(down.members[size]) < larger
        assert [up.rss[size + 1], rss_of(x, y, up.members[size + 1])] == pytest.approx([added] * 2, abs=1e-9)
        assert [down.rss[size], rss_of(x, y, down.members[size])] == pytest.approx([removed] * 2, abs=1e-9)


@pytest.mark.parametrize("search", [forward, backward, best_subsets])
class TestEverySearch:
    def test_redundant_columns_are_reported(self, search):
        redundant = search(*collinear(0)).redundant
        assert len(redundant) == 3 and {2, 7} < set(redundant)

    def test_units_and_origins_do_not_matter(self, search):
        x, y = correlated(1)
        assert search((x + 1e5) * np.logspace(-100, 100, 9), y * 1e-30).members == search(x, y).members

    @pytest.mark.parametrize(("rows", "columns"), [(0, 3), (1, 3), (5, 0)])
    def test_with_nothing_to_choose_the_constant_is_left(self, search, rows, columns):
        assert search(np.ones((rows, columns)), np.arange(rows, dtype=float)).members == ((),)

    def test_a_constant_target_has_no_error(self, search):
        assert not search(correlated(0)[0], np.full(30, 0.1)).rss.any()


def test_forty_columns_are_proven_from_a_sliver_of_the_subsets():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 40)) + rng.normal(size=(200, 1))
    found = best_subsets(x, x[:, :10] @ rng.normal(size=10) + 3 * rng.normal(size=200))
    assert all(found.proven)
    assert 0.9999 * 2**40 < found.never_tried < 2**40 - 40


@pytest.mark.parametrize("columns", [3, 4, 7, 10])
def test_with_no_pruning_every_subset_is_counted_once(columns, monkeypatch):
    trees = []
    monkeypatch.setattr(Tree, "_bars", lambda tree: trees.append(tree) or np.full(columns + 1, np.inf))
    monkeypatch.setattr(Tree, "_offer", lambda *_: None)
    best_subsets(*correlated(0, columns=columns))
    assert trees[0].tried == 2**columns


def test_a_spent_budget_is_admitted_and_repeatable():
    x, y = bumps(0, count=25, width=0.1)
    found = best_subsets(x, y, budget=4000)
    assert found.proven[1] and not found.proven[10]
    assert found.members == best_subsets(x, y, budget=4000).members
    assert (found.rss <= np.minimum(forward(x, y).rss, backward(x, y).rss) * (1 + 1e-5)).all()


def test_memory_stays_under_the_cap():
    tracemalloc.start()
    best_subsets(*bumps(0, count=25, width=0.1), budget=4000, memory=2**21)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**21


def test_the_search_can_be_cancelled():
    def cancel(share, doing):
        if doing == "Searching subsets" and share > 0:
            raise KeyboardInterrupt

    with watched(cancel), pytest.raises(KeyboardInterrupt):
        best_subsets(*bumps(0, count=25, width=0.1))


def test_more_than_forty_columns_are_refused():
    with pytest.raises(Refusal, match="40"):
        best_subsets(*correlated(0, columns=41))


def test_nearly_redundant_columns_still_get_the_best_largest_subset():
    x, y = bumps(1, count=11, width=1.0)
    found = best_subsets(x, y)
    assert found.rank < 11 and all(found.proven)
    assert found.rss[-1] == pytest.approx(min(rss_of(x, y, each) for each in combinations(range(11), found.rank)), 1e-5)
