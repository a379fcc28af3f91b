"""The numbers in the other views, against NumPy and against the rest of the page."""

from dataclasses import replace

import numpy as np
import pytest

from components.views import subsets
from components.views.look import figure_text
from models.analysis.algebra import Algebra, line_sums
from models.analysis.coordinates import Coordinates
from models.analysis.cross_validation import cross_validated
from models.analysis.subsets import compare_subsets
from models.analysis.terms import Lifted, summands, weight_table
from models.fitting import fit_by_hand
from tests.views.scenes import SMALL, context_of, drawn, points, sample, trace, words

LINE, MANY = {"basis": {"kind": "linear"}}, {"source": {"kind": "many_inputs", "correlation": 0.8, "seed": 6}}


def algebra_of(context):
    return Algebra(Coordinates(context.best, context.shown))


@pytest.mark.parametrize(("data", "model"), [(None, {"basis": {"kind": "spline"}}), (MANY, LINE)])
def test_the_components_add_up_to_the_fit(data, model):
    context = context_of(data, model)
    at = context.slice.inputs_at(np.linspace(0, 1, 9))
    parts = summands(context.best, at)
    assert parts.level + parts.weighted.sum(axis=0) == pytest.approx(context.best.predict(at))


def test_lifted_points_keep_their_residuals_against_the_plane():
    model = context_of().best
    lifted = Lifted(model, (3, 1))
    assert lifted.heights(model.rows) - lifted.plane(lifted.floor(model.rows.x)) == pytest.approx(model.residuals)


def test_true_weights_are_given_only_where_the_basis_can_spell_the_truth():
    def truth(context):
        return weight_table(context.best, context.dataset.truth, with_errors=True, standardise=False).truth

    assert truth(context_of(sample(curve="line"))).tolist() == [0, pytest.approx(1), 0, 0]  # 2x - 1 is u
    assert truth(context_of(sample(curve="sine"))) is None
    assert truth(context_of(MANY, LINE | {"search": {"kind": "forward"}}))[:3] == pytest.approx([1, 2, -1.4])


def test_standardised_weights_are_those_that_the_penalty_sees():
    best = context_of(MANY, LINE | {"penalty": {"kind": "lasso", "lam": 9}}).best
    assert weight_table(best, None, with_errors=True, standardise=True).weights == pytest.approx(best.coefficients)


def test_the_table_shows_errors_zeros_and_terms_left_out():
    plain = context_of(MANY, LINE)
    expected = {figure_text(each) for each in (*plain.best.weights, *plain.inference.standard_errors)}
    assert expected <= set(words(drawn("weights", plain)))
    sparse = context_of(MANY, LINE | {"penalty": {"kind": "lasso", "lam": 20}})
    assert len(trace(drawn("weights", sparse), "zeros")["x"]) == (sparse.best.weights == 0).sum() > 0
    assert words(drawn("weights", context_of(MANY, LINE | {"search": {"kind": "forward"}}))).count("left out") == 5


def test_hidden_weights_are_in_no_table():
    context = context_of(None, LINE, by_hand=[0.1, 0.2])
    hidden = {figure_text(weight, digits) for weight in context.best.weights for digits in (3, 4)}
    for page in ("design", "normal", "variance", "gradient", "line"):
        scene = context.scene.edited("display.options.matrices", page)
        text = " ".join(words(drawn("matrices", context.with_scene(scene))) + words(drawn("weights", context)))
        assert not any(number in text for number in hidden)


@pytest.mark.parametrize("penalty", [{"kind": "none"}, {"kind": "ridge", "toward": [1]}, {"kind": "curvature"}])
def test_the_normal_equations_give_the_weights(penalty):
    algebra = algebra_of(context_of(sample(spacing="random"), {"penalty": penalty}))
    assert np.linalg.solve(algebra.gram, algebra.moments) == pytest.approx(algebra.coordinates.of_best)
    assert (algebra.rank, algebra.condition) == (4, pytest.approx(np.linalg.cond(algebra.gram)))
    assert not algebra.slopes[2].any()


def test_the_variance_and_the_sums_of_a_line():
    context = context_of(None, LINE)
    algebra, sums = algebra_of(context), line_sums(context.train)
    assert algebra.covariance == pytest.approx(context.best.total_loss / 8 * np.linalg.inv(algebra.gram))
    assert [sums.intercept, sums.slope] == pytest.approx(context.best.weights)
    assert sums.covariation == pytest.approx(sums.xt - sums.x * sums.t / 10)


def test_points_stacked_at_one_x_leave_no_inverse():
    context = context_of(points([0.5] * 4, [1, 2, 4, 3]), LINE)
    assert "X has rank 1 of 2. XᵀX has no inverse." in words(drawn("matrices", context))


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "quantile"])
def test_the_slopes_are_those_of_the_objective(loss):
    context = context_of(None, {"loss": {"kind": loss}, "penalty": {"kind": "elastic_net", "lam": 2}})
    algebra, best, step = algebra_of(context), context.best, 1e-6

    def objective(c):
        return fit_by_hand(best, best.design.weights(c)).total_loss + 2 * context.recipe.penalty.size(c[1:])

    moved = np.array([[objective(best.coefficients + side * step * unit) for side in (-1, 1)] for unit in np.eye(4)])
    assert algebra.slopes[2] == pytest.approx((moved - best.objective) / step * [-1, 1], abs=1e-3)


@pytest.mark.parametrize("model", [{}, {"loss": {"kind": "absolute"}}, {"search": {"kind": "forward", "size": 2}}])
def test_the_folds_score_what_the_error_curve_shows(model):
    context = context_of(sample(count=17), model)
    sweep, rows = context.sweep(context.recipe, "size"), context.train
    folds = [cross_validated(context.recipe, rows, 5, index, rows.x) for index in range(5)]
    assert folds[0].score == pytest.approx(sweep.cv[sweep.knob.values == sweep.knob.current][0])
    assert (np.sum([fold.held for fold in folds], axis=0) == 1).all()
    assert not set(folds[2].model.rows.ids) & set(rows.ids[folds[2].held])


def test_residuals_stand_against_the_hat_matrix_diagonal():
    context = context_of(sample(spacing="random"), options={"residuals": "leverage"})
    dots, x = trace(drawn("residuals", context, SMALL), "train"), np.vander(context.train.x[:, 0], 4)
    assert dots["x"] == pytest.approx(np.diag(x @ np.linalg.pinv(x)))
    assert dots["y"] == pytest.approx(context.best.residuals)


def test_each_method_fills_the_cells_of_the_terms_that_it_keeps():
    context = context_of(MANY, LINE)
    panel, comparison = drawn("subsets", context), compare_subsets(context.recipe, context.train)
    for method in comparison.methods:
        corners = (trace(panel, method.kind)[axis][::6].round().astype(int).tolist() for axis in "xy")
        kept = {(size, term) for size, members in enumerate(method.members) for term in members}
        assert set(zip(*corners, strict=True)) == kept
    assert f"never tried {comparison.methods[2].never_tried} of 256" in panel.layout["annotations"][0]["text"]
    assert "optimistic" in panel.caption and panel.handle.edits[0][1]["kind"] == "forward"


def test_an_unfinished_best_subset_says_so(monkeypatch):
    context = context_of(MANY, LINE)
    found = compare_subsets(context.recipe, context.train)
    unfinished = replace(found.methods[2], proven=tuple(size not in (4, 5) for size in range(9)))
    monkeypatch.setattr(subsets, "compare_subsets", lambda *_: replace(found, methods=[*found.methods[:2], unfinished]))
    panel = drawn("subsets", context)
    assert "best found, not proven" in panel.layout["annotations"][0]["text"]
    assert trace(panel, "doubted")["x"].tolist() == [4, 5]
