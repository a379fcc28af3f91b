"""The error's geometry and the likelihood, checked on the figures that are sent."""

import numpy as np
import pytest
from scipy import stats

from models.analysis.coordinates import Coordinates
from models.fitting import fit_by_hand
from tests.views.scenes import SMALL, context_of, drawn, points, trace

LINE = {"basis": {"kind": "linear"}}


def loop(panel, uid):
    return np.column_stack([trace(panel, uid)["x"], trace(panel, uid)["y"]])


def dragged_to(panel, x, y=0):
    return np.array(panel.handle.base) + x * np.array(panel.handle.per_x) + y * np.array(panel.handle.per_y)


def errors_at(context, panel, places):
    return np.array([fit_by_hand(context.best, dragged_to(panel, *place)).total_loss for place in places])


@pytest.mark.parametrize("scaling", ["standardised", "none", "whitened"])
@pytest.mark.parametrize("penalty", ["ridge", "lasso", "elastic_net"])
@pytest.mark.parametrize("loss", ["squared", "absolute", "huber"])
def test_the_constraint_touches_the_contour_at_the_solution(loss, penalty, scaling):
    model = {"loss": {"kind": loss}, "penalty": {"kind": penalty, "lam": 0.8, "toward": [0.2]}, "scaling": scaling}
    context = context_of(None, model, options={"across": 1, "up": 3})
    panel, best = drawn("geometry", context), context.best
    (solution,), constraint, contour = (loop(panel, uid) for uid in ("best", "constraint", "own"))
    size = context.recipe.penalty.size
    assert dragged_to(panel, *solution) == pytest.approx(best.weights)
    assert size(constraint) == pytest.approx(size(solution))
    assert errors_at(context, panel, contour[::6]) == pytest.approx(best.total_loss, rel=1e-5)
    # Both pass through the solution, and neither gets inside the other.
    assert errors_at(context, panel, constraint).min() == pytest.approx(best.total_loss, rel=1e-7)
    assert size(contour).min() == pytest.approx(size(solution), rel=1e-4, abs=1e-9)


@pytest.mark.parametrize("loss", ["squared", "quantile"])
def test_rings_are_true_contours_even_in_a_narrow_valley(loss):
    context = context_of(points(np.arange(2000, 2012), np.cos(np.arange(12))), LINE | {"loss": {"kind": loss}})
    panel = drawn("geometry", context)
    levels = np.array([errors_at(context, panel, loop(panel, f"ring{index}")[::9]) for index in range(3)])
    assert (np.ptp(levels, axis=1) < 1e-5 * levels[:, 0]).all()
    assert context.best.total_loss < levels[0, 0] < levels[1, 0] < levels[2, 0]


def test_the_ridge_circle_is_round_and_the_path_ends_at_zero():
    panel = drawn("geometry", context_of(None, {"penalty": {"kind": "ridge", "lam": 2}}), SMALL)
    margin, spans = panel.layout["margin"], [np.ptp(panel.layout[axis]["range"]) for axis in ("xaxis", "yaxis")]
    pixels = SMALL[0] - margin["l"] - margin["r"], SMALL[1] - margin["t"] - margin["b"]
    assert spans[0] / pixels[0] == pytest.approx(spans[1] / pixels[1])
    assert loop(panel, "path")[-1] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("model", [LINE, {"penalty": {"kind": "lasso"}}, {"penalty": {"kind": "curvature"}}])
def test_a_drag_lands_under_the_pointer_and_leaves_the_axes_still(model):
    before = drawn("geometry", context_of(None, model))
    after = drawn("geometry", context_of(None, model, by_hand=dragged_to(before, 0.3, -0.2).tolist(), reveal=True))
    assert loop(after, "yours")[0] == pytest.approx([0.3, -0.2])
    assert after.handle.base == pytest.approx(before.handle.base)
    assert [after.layout[axis] for axis in ("xaxis", "yaxis")] == [before.layout[axis] for axis in ("xaxis", "yaxis")]


def test_a_hidden_best_fit_is_not_marked():
    context = context_of(None, {"penalty": {"kind": "ridge"}}, by_hand=[0.1], options={"likelihood": "peak"})
    geometry = drawn("geometry", context)
    assert not {"best", "constraint", "path", "lowest"} & {each["uid"] for each in geometry.traces}
    assert geometry.handle.edits == [] and not len(loop(drawn("likelihood", context), "peak"))


def test_the_constant_model_shows_its_three_centres():
    data, model = points(range(6), [1, 1, 2, 4, 5, 11]), {"basis": {"kind": "constant"}, "loss": {"kind": "absolute"}}
    panel = drawn("geometry", context_of(data, model))
    assert (loop(panel, "mean")[0, 0], loop(panel, "mode")[0, 0]) == (4, 1)
    assert loop(panel, "flat") == pytest.approx(np.array([[2, 16], [4, 16]]))
    assert loop(panel, "error")[:, 1].min() == pytest.approx(16)


@pytest.mark.parametrize("weight", range(4))
@pytest.mark.parametrize(("loss", "density"), [("squared", stats.norm), ("absolute", stats.laplace)])
def test_the_likelihood_peaks_at_the_fitted_weights(loss, density, weight):
    context = context_of(None, {"loss": {"kind": loss}}, options={"likelihood": "peak", "across": weight})
    panel, best = drawn("likelihood", context), context.best
    scale, curve = density.fit(best.residuals, floc=0)[1], loop(panel, "likelihood")
    expected = [
        density.logpdf(fit_by_hand(best, dragged_to(panel, x)).residuals, 0, scale).sum() for x in curve[::10, 0]
    ]
    assert curve[::10, 1] == pytest.approx(expected)
    assert loop(panel, "peak")[0] == pytest.approx([best.weights[weight], curve[:, 1].max()])
    assert loop(panel, "lowest")[0] == pytest.approx([best.weights[weight], best.total_loss])


@pytest.mark.parametrize(("model", "noise"), [({}, "laplace"), ({"penalty": {"kind": "ridge", "lam": 3}}, None)])
def test_other_noise_or_a_penalty_moves_the_peak_off_the_fit(model, noise):
    context = context_of(None, model, options={"likelihood": "peak", "noise": noise})
    panel, fitted = drawn("likelihood", context), Coordinates(context.best, context.best).of_best[1]
    assert abs(loop(panel, "peak")[0, 0] - fitted) > 0.01 and "peaks where" not in panel.caption
