"""What each step of the overfitting lesson claims."""

import numpy as np
from pytest import approx
from scipy.stats import norm

from tests.lessons.claims import picked, rmse, slope, varied


def test_predict(step):
    place = step.revealed.display.probe
    [height] = step.revealed.best.predict(np.array([[place]]))
    step.quotes(place, height, digits=1)
    assert len(step.asked.train) == 5 and round(height) == 1
    step.answers("About 1")


def test_by_hand(step):
    assert step.asked.best_is_hidden and not step.revealed.best_is_hidden
    step.quotes(step.revealed.best.total_loss)
    step.answers(f"{step.revealed.best.total_loss:.1f}")


def test_outlier(step):
    step.quotes(slope(step.asked), slope(step.revealed))
    edits = [each.model_dump() for each in step.revealed.scene.data.edits]
    max(edits, key=lambda edit: edit["cells"]["y"])["cells"]["y"] += 5
    assert varied(step.revealed, "data.edits", edits).best.weights == approx(step.revealed.best.weights)
    assert slope(varied(step.asked, "data.edits", edits)) < slope(step.asked) - 1
    step.answers("Less")


def test_likelihood(step):
    lines = [step.asked.best, *(varied(step.asked, "display.by_hand", (-w / 2, w)).shown for w in np.arange(-2, 5))]
    errors = np.array([each.total_loss for each in lines])
    likelihoods = np.array([norm.logpdf(each.residuals, scale=0.3).sum() for each in lines])
    assert likelihoods == approx(-errors / (2 * 0.3**2) - len(step.asked.train) / 2 * np.log(2 * np.pi * 0.3**2))
    assert likelihoods.argmax() == errors.argmin() == 0
    step.answers("always rises")


def test_bowl(step):
    x, y = step.revealed.train.x[:, 0], step.revealed.train.y
    step.quotes(x.mean(), y.mean())
    assert step.revealed.display.probe == approx(x.mean(), abs=1e-4)
    rise = (x - x.mean()) @ (y - y.mean()) / np.sum((x - x.mean()) ** 2)
    assert step.revealed.best.weights == approx([y.mean() - rise * x.mean(), rise])
    step.answers("mean")


def test_matrices(step):
    rows = step.revealed.train
    h = np.column_stack([np.ones(4), rows.x])
    assert h.T @ h @ step.revealed.best.weights == approx(h.T @ rows.y)
    step.answers("Two")


def test_stacked(step):
    x, y = step.asked.train.x[:, 0], step.revealed.train.y
    h = np.column_stack([np.ones(4), x])
    assert np.linalg.det(h.T @ h) == approx(4 * np.sum((x - x.mean()) ** 2))
    assert step.revealed.best.is_minimum_norm and step.revealed.best.weights == approx([y.mean(), 0])
    tilted = varied(step.revealed, "display.by_hand", (y.mean() - 3 * step.revealed.train.x[0, 0], 3))
    assert tilted.shown.total_loss == approx(step.revealed.best.total_loss)
    step.answers("Many")


def test_vote(step):
    fits = {degree: varied(step.revealed, "recipe.basis.degree", degree) for degree in (0, 1, 3, 9)}
    for degree, context in fits.items():
        row = next(line for line in step.step.answer.replace("*", "").splitlines() if line.startswith(f"| {degree} |"))
        errors = [rmse(context, "train"), rmse(context)]
        assert [float(cell) for cell in row.split("|")[2:4]] == approx(errors, abs=0.005)
        step.quotes(*filter(None, errors))
    assert len(step.asked.train) == 10 and len(step.asked.display.pins) == 3 and not step.asked.display.test_points
    step.answers(f"Degree {min(fits, key=lambda degree: rmse(fits[degree]))}")


def test_u_curve(step):
    sweep = step.revealed.sweep(step.revealed.recipe, "size")
    assert (np.diff(sweep.train[:10]) < 0).all()
    assert sweep.test.argmin() == picked(step.revealed, "size") == step.revealed.recipe.basis.degree == 3
    assert min(sweep.test[0], sweep.test[9]) > 2 * sweep.test[3]
    step.quotes(sweep.test[3])
    step.answers("then rises")


def test_more_points(step):
    assert (len(step.asked.train), len(step.revealed.train)) == (10, 100)
    step.quotes(rmse(step.asked), rmse(step.revealed), step.revealed.scene.data.source.noise)
    step.answers("calms")


def test_feature_space(step):
    x = step.revealed.train.x[:, 0]
    plane = np.linalg.lstsq(np.column_stack([x**0, x, x**2]), step.revealed.train.y)[0]
    assert step.revealed.best.weights == approx(plane)
    step.answers("plane")


def test_bases(step):
    for label in ("Gaussians", "Sigmoids", "Waves"):
        model = step.tried(label).best
        h = np.column_stack([np.ones(len(model.rows)), model.features(model.rows.x)])
        assert model.weights == approx(np.linalg.lstsq(h, model.rows.y)[0])
    step.answers("None")


def test_bias_variance(step):
    at = np.linspace(0, 1, 100)[:, None]
    bias, variance = {}, {}
    for degree in (1, 3, 9):
        context = step.tried(f"Degree {degree}")
        curves = np.array([varied(context, "data.source.seed", seed).best.predict(at) for seed in range(20)])
        bias[degree] = np.mean((curves.mean(axis=0) - context.dataset.truth.curve(at)) ** 2)
        variance[degree] = curves.var(axis=0).mean()
    assert variance[1] < variance[3] < variance[9] and bias[1] > 10 * variance[1] and variance[9] > 5 * bias[9]
    assert min(bias, key=lambda degree: bias[degree] + variance[degree]) == 3
    step.answers("Degree 9")


def test_validation(step):
    assert not step.asked.display.test_points
    assert picked(step.asked, "size") == step.revealed.recipe.basis.degree == 3
    step.quotes(rmse(step.revealed, "validation"), rmse(step.revealed))
    flattered = []
    for seed in range(40):
        other = varied(step.asked, "data.source.seed", seed)
        chosen = varied(other, "recipe.basis.degree", int(picked(other, "size")))
        flattered.append(rmse(chosen, "validation") < rmse(chosen))
    assert np.mean(flattered) > 0.6
    step.answers("higher")


def test_ridge(step):
    step.quotes(picked(step.revealed, "lam"), step.revealed.recipe.penalty.lam, digits=1)
    step.quotes(rmse(step.asked), rmse(step.revealed))
    flat = varied(step.revealed, "recipe.penalty.lam", 1e4)
    assert rmse(flat) > 1.5 * rmse(step.revealed) and np.ptp(flat.best.fitted) < 0.05
    step.answers("then rises")


def test_double_descent(step):
    assert len(step.asked.best.weights) == len(step.asked.train) == 15
    assert rmse(step.asked, "train") < 1e-6 and rmse(step.revealed, "train") < 1e-6
    assert step.revealed.best.is_minimum_norm and len(step.revealed.best.features) == 400
    step.quotes(rmse(step.asked), digits=1)
    step.quotes(rmse(step.revealed), rmse(varied(step.asked, "recipe.basis.count", 8)))
    step.answers("better")
