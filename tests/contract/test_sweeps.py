"""Each fast sweep against the plain refit loop."""

import tracemalloc
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

from models.analysis.knobs import as_swept, knob, knob_names
from models.analysis.sweep import plain_sweep, sweep
from models.errors import Refusal
from models.progress import watched
from models.rows import Partition, Rows
from models.solvers import batches
from tests.contract.cases import AWKWARD, BASES, LOSSES, PENALTIES, SCALINGS, partition, recipe_of, sample

SCORES = ["train", "test", "validation", "cv", "cv_error", "loo", "weight_counts"]


def thinned(recipe, name, data, count):
    full = knob(recipe, name, data)
    return replace(full, values=np.unique(full.values[np.linspace(0, len(full.values) - 1, count).astype(int)]))


def assert_same(recipe, chosen, data, folds=3, loo=True, rtol=1e-6, floor=1e-9):
    fast, plain = (way(recipe, chosen, data, folds, loo) for way in (sweep, plain_sweep))
    floor *= np.abs(data.train.y).max()
    for name in SCORES:
        np.testing.assert_allclose(getattr(fast, name), getattr(plain, name), rtol=rtol, atol=floor, err_msg=name)
    if plain.path:
        assert fast.path.labels == plain.path.labels
        return fast.path.weights[np.isin(fast.path.lams, chosen.values)], plain.path.weights
    return None


@pytest.mark.parametrize(("turn", "names"), list(enumerate(product(BASES, LOSSES, PENALTIES))), ids=str)
def test_every_combination(turn, names):
    # The scalings take turns under the robust losses, whose plain loop is slow.
    for scaling in SCALINGS if names[1] == "squared" else [SCALINGS[turn % 3]]:
        recipe, data = recipe_of(*names, scaling), partition(sample(23))
        # Flat pieces have whole intervals of medians, within which the two ways need not stop at quite the same place.
        floor = 1e-3 if names[0] in ("steps", "wavelets") and names[1] == "absolute" else 1e-9
        if "size" in knob_names(recipe):
            sizes = knob(recipe, "size", data)
            assert_same(recipe, replace(sizes, values=sizes.values[[0, 1, 3]]), data, folds=2, floor=floor)
        if names[2] != "none":
            lams = replace(knob(recipe, "lam", data), values=np.array([0.0013, 0.31, 7.7]))
            assert_same(recipe, lams, data, folds=2, floor=floor)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("mapped", [True, False])
def test_all_degrees_past_interpolation(loss, scaling, mapped):
    recipe, data = recipe_of("polynomial", loss, scaling=scaling, mapped=mapped), partition(sample(8))
    assert_same(recipe, replace(knob(recipe, "size", data), values=np.arange(1.0, 13)), data, folds=5)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    ("basis", "penalty"), [("polynomial", "none"), ("polynomial", "ridge"), ("linear", "ridge"), ("linear", "lasso")]
)
def test_awkward_data(name, basis, penalty):
    recipe, data = recipe_of(basis, penalty=penalty), partition(AWKWARD[name])
    chosen = knob(recipe, "size" if penalty == "none" else "lam", data)
    values = chosen.values[:6] if penalty == "none" else chosen.values[10::10]
    for loo in (False, True):
        assert_same(recipe, replace(chosen, values=values), data, loo=loo)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("penalty", ["ridge", "lasso", "elastic_net"])
@pytest.mark.parametrize("folds", [0, 10])
def test_paths_on_several_inputs(scaling, penalty, folds):
    rows = sample(60, inputs=4)
    rare = np.arange(60) == 7  # constant within one fold's training rows
    data = partition(Rows.of(np.column_stack([rows.x * [1, 100, 1, 1] + [0, 0, 1e6, 0], rare]), rows.y))
    recipe = recipe_of("linear", penalty=penalty, scaling=scaling)
    fast, plain = assert_same(recipe, thinned(recipe, "lam", data, 5), data, folds, loo=False)
    np.testing.assert_allclose(fast, plain, atol=1e-7)
    assert ((fast == 0) == (plain == 0)).all()


@pytest.mark.parametrize("loss", ["squared", "huber"])
@pytest.mark.parametrize("name", ["width", "points", "size", "lam"])
def test_other_knobs_with_a_target_for_the_weights(name, loss):
    recipe, data = recipe_of("gaussians", loss, "ridge").edited("penalty.toward", (1.0, -1.0)), partition(sample())
    assert_same(recipe, thinned(recipe, name, data, 3), data, rtol=1e-4)


@pytest.mark.parametrize("basis", ["linear", "polynomial"])
def test_rows_taken_in_blocks_and_folds_one_at_a_time(basis, monkeypatch):
    monkeypatch.setattr(batches, "_CACHE_CELLS", 100)
    monkeypatch.setattr(batches, "_BATCH_CELLS", 100)
    data = partition(sample(400))
    for loss, penalty in [("squared", "none"), ("squared", "ridge"), ("squared", "lasso"), ("absolute", "none")]:
        recipe = recipe_of(basis, loss, penalty)
        for name in {"size", "lam"} & set(knob_names(recipe)):
            model = as_swept(recipe, name)
            chosen = knob(model, name, data)
            assert_same(model, replace(chosen, values=chosen.values[[3, 15]]), data, rtol=1e-5)


def test_a_refused_size_has_no_scores():
    recipe, data = recipe_of("polynomial", penalty="ridge", scaling="none", mapped=False), partition(sample())
    data = replace(data, train=Rows.of(1e9 * data.train.x, data.train.y))
    sizes = replace(knob(recipe, "size", data), values=np.array([1.0, 25.0]))
    assert_same(recipe, sizes, data)
    assert np.isnan(sweep(recipe, sizes, data).cv).tolist() == [False, True]
    with pytest.raises(Refusal):
        sweep(recipe.edited("basis.degree", 25), knob(recipe, "lam", data), data)


def test_the_drawn_path_shows_s3_leave_and_return():
    x, y = load_diabetes(return_X_y=True, scaled=False)
    recipe, data = recipe_of("linear", penalty="lasso"), Partition.of(Rows.of(x, y))
    path = sweep(recipe, knob(recipe, "lam", data), data).path
    out = path.lams[(path.weights[:, 6] == 0) & (path.lams < 1000)]
    np.testing.assert_allclose([out.min(), out.max()], [55.101, 91.759], atol=1e-3)
    assert path.weights[0, 6] != 0


@pytest.mark.parametrize(
    ("basis", "penalty", "name"),
    [("polynomial", "none", "size"), ("polynomial", "ridge", "lam"), ("linear", "lasso", "lam")],
)
def test_memory_does_not_grow_with_folds_or_values(basis, penalty, name):
    recipe = recipe_of(basis, penalty=penalty, **({"degree": 15} if basis == "polynomial" else {}))
    data = Partition.of(sample(70_000))
    chosen = knob(recipe, name, data)
    chosen = replace(chosen, values=chosen.values[:16]) if name == "size" else chosen
    tracemalloc.start()
    sweep(recipe, chosen, data, folds=10, loo=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 16 * data.train.y.nbytes


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize(("basis", "penalty"), [("polynomial", "none"), ("gaussians", "lasso")])
def test_progress_is_reported(loss, basis, penalty):
    recipe, data, shares = recipe_of(basis, loss, penalty), partition(sample(12)), []
    with watched(lambda share, _: shares.append(share)):
        sweep(recipe, thinned(recipe, "size", data, 3), data)
    assert len(shares) > 3
    assert 0 <= min(shares) < max(shares) <= 1


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_a_hidden_layer_is_swept_through_interpolation_and_well_past_it(loss):
    sizes = knob(recipe_of("hidden_layer", loss, count=7), "size", partition(sample(30))).values
    assert {1, 7, 29} <= set(sizes)
    assert np.count_nonzero(sizes > 30) >= 4 and sizes[-1] >= 200
