"""Generators, edits, splits, and choosing from a sweep."""

import numpy as np
import pytest
from sklearn import linear_model

from models import chance
from models.analysis.choosing import Choosing, best_index
from models.analysis.folds import fold_of
from models.analysis.knobs import knob
from models.analysis.scores import scikit_learn_alpha
from models.analysis.sweep import sweep
from models.data.dataset import Data, dataset_of
from models.fitting import fit
from models.recipe import Recipe


def dataset(source, **more):
    return dataset_of(Data(source=source, **more))


def test_the_generator_is_splitmix64_and_its_stream_never_changes():
    # SplitMix64's published first output from a state of zero.
    assert chance._mixed(np.zeros(1, np.uint64))[0] == 0xE220A8397B1DCDAF
    assert chance.uniform(386, "x", np.array([0, -1, 10**6])) == pytest.approx(
        [0.9205228158763475, 0.7580989900865674, 0.12913200654341195], rel=1e-15
    )


@pytest.mark.parametrize("shape", ["gaussian", "laplace", "outliers", "uneven"])
def test_noise_has_the_variance_that_the_truth_states(shape):
    drawn = dataset({"kind": "sample", "count": 100_000, "noise_shape": shape, "spacing": "random"})
    x, y = drawn.rows.x, drawn.rows.y
    scaled = (y - drawn.truth.curve(x)) / np.sqrt(drawn.truth.variance(x))
    assert (scaled.mean(), scaled.var()) == pytest.approx((0, 1), abs=0.04)


def test_more_points_keep_the_earlier_ones_and_a_gap_stays_empty():
    few, many = (dataset({"kind": "sample", "count": n, "spacing": "gapped"}).partition.train for n in (10, 500))
    np.testing.assert_array_equal(few.y, many.y[:10])
    assert not ((many.x > 0.33) & (many.x < 0.67)).any()


def test_many_inputs_have_their_correlation_units_and_true_weights():
    drawn = dataset({"kind": "many_inputs", "count": 20_000, "correlation": 0.6, "units": 100, "noise": 0.1})
    assert np.corrcoef(drawn.rows.x.T)[0, 1:] == pytest.approx(0.6, abs=0.03)
    assert drawn.rows.x[:, 0].std() == pytest.approx(100, rel=0.03)
    assert fit(Recipe(basis={"kind": "linear"}), drawn.rows).weights == pytest.approx(drawn.truth.weights, abs=0.005)


def test_two_outputs_have_correlated_noise():
    both = [dataset({"kind": "two_outputs", "count": 5000}, target=name) for name in ("y1", "y2")]
    noise = [each.rows.y - each.truth.curve(each.rows.x) for each in both]
    assert np.corrcoef(noise)[0, 1] == pytest.approx(0.8, abs=0.02)


def test_categories_get_readable_terms_and_match_group_means():
    penguins = dataset({"kind": "bundled", "name": "penguins"}, inputs=("species",), targets=("body_mass_g",))
    rows = penguins.rows
    assert (rows.names, penguins.incomplete) == (("[species = Chinstrap]", "[species = Gentoo]"), 2)
    model = fit(Recipe(basis={"kind": "linear"}), rows)
    assert model.weights[0] + model.weights[2] == pytest.approx(rows.y[rows.x[:, 1] == 1].mean())


def test_an_edit_moves_no_other_row_between_roles_or_folds():
    source, split = {"kind": "bundled", "name": "diabetes"}, {"validation_share": 0.2}
    before = dataset(source, split=split).partition
    after = dataset(source, split=split, edits=[{"id": int(before.train.ids[0]), "removed": True}]).partition
    assert (len(before.train), len(before.validation), len(before.test)) == (266, 66, 110)
    np.testing.assert_array_equal(after.test.ids, before.test.ids)
    np.testing.assert_array_equal(fold_of(after.train.ids, 5), fold_of(before.train.ids, 5)[1:])


def test_a_limit_on_the_training_points_keeps_those_placed_by_hand():
    edits = [{"id": -1, "cells": {"x": 0.5, "y": 0}}]
    data = dataset({"kind": "sample"}, edits=edits, split={"limit": 3}).partition
    assert (len(data.train), len(data.spare), data.train.ids[0]) == (3, 8, -1)


def test_the_one_standard_error_rule_picks_the_simplest_model_within_reach():
    data, recipe = dataset({"kind": "sample", "curve": "kink", "count": 60, "seed": 2}).partition, Recipe()
    swept = sweep(recipe, knob(recipe, "size", data), data)
    lowest, simplest = (best_index(swept, Choosing(one_standard_error=rule)) for rule in (False, True))
    assert lowest == swept.cv.argmin() > simplest
    assert simplest == np.flatnonzero(swept.cv <= swept.cv[lowest] + swept.cv_error[lowest])[0]


@pytest.mark.parametrize(
    ("loss", "penalty", "estimator"),
    [
        ("squared", "ridge", linear_model.Ridge()),
        ("squared", "lasso", linear_model.Lasso(tol=1e-12)),
        ("squared", "elastic_net", linear_model.ElasticNet(l1_ratio=1 / 3, tol=1e-12)),
        ("absolute", "lasso", linear_model.QuantileRegressor()),
        ("quantile", "lasso", linear_model.QuantileRegressor(quantile=0.8)),
    ],
)
def test_the_alpha_on_screen_gives_the_same_fit_in_scikit_learn(loss, penalty, estimator):
    rows = dataset({"kind": "many_inputs", "count": 41}).partition.train
    model = fit(Recipe(basis={"kind": "linear"}, loss={"kind": loss}, penalty={"kind": penalty, "lam": 4}), rows)
    z = (rows.x - rows.x.mean(axis=0)) / rows.x.std(axis=0)
    theirs = estimator.set_params(alpha=scikit_learn_alpha(model)[1]).fit(z, rows.y).predict(z)
    np.testing.assert_allclose(model.fitted, theirs, atol=1e-6)
