"""What each step of the regularization lesson claims."""

import statistics

import numpy as np
from pytest import approx
from scipy.stats import laplace, norm, t

from tests.lessons.claims import picked, rmse, slope, varied


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def test_constant(step):
    y = step.asked.train.y
    step.quotes(np.median(y), y.mean(), digits=1)
    assert statistics.multimode(y) == [-1]
    assert step.revealed.best.weights == approx([y.mean()])
    assert varied(step.revealed, "recipe.loss", {"kind": "absolute"}).best.weights == approx([np.median(y)])
    step.answers("mean")


def test_flat_bottom(step):
    _, _, low, high, _, _ = np.sort(step.asked.train.y)
    step.quotes(low, high, digits=1)
    errors = [varied(step.asked, "display.by_hand", (a,)).shown.total_loss for a in (low, 0, high, high + 0.01)]
    assert errors[:3] == approx([step.revealed.best.total_loss] * 3) and errors[3] > errors[2] + 0.01
    step.answers("interval")


def test_springs(step):
    step.quotes(slope(step.asked), slope(step.revealed))
    others = step.asked.train[np.abs(step.asked.best.residuals) < 1]
    clean = np.polyfit(others.x[:, 0], others.y, 1)[0]
    assert abs(slope(step.revealed) - clean) < abs(slope(step.asked) - clean) / 5
    step.answers("Yes")


def test_leverage(step):
    step.quotes(slope(step.asked), slope(step.revealed), digits=1)
    x = step.revealed.train.x[:, 0]
    assert x.max() == 3 and step.revealed.best.residuals[x.argmax()] == approx(0, abs=1e-9)
    step.answers("No")


def test_noise(step):
    squared, absolute = step.asked.best.residuals, step.revealed.best.residuals
    as_laplace = [laplace.logpdf(r, scale=np.abs(r).mean()).sum() for r in (squared, absolute)]
    assert as_laplace[1] > as_laplace[0] and as_laplace[1] > norm.logpdf(squared, scale=squared.std()).sum()
    step.answers("Absolute")


def test_error_bars(step):
    rows = step.revealed.train
    at = np.array([[rows.x.mean()], [2.0]])
    curve, point = step.revealed.inference.half_widths(at, 0.95)
    step.quotes(*curve)
    h, size = with_ones(rows.x), t.ppf(0.975, len(rows) - 2) ** 2 * step.revealed.best.total_loss / (len(rows) - 2)
    spread = np.diag(with_ones(at) @ np.linalg.inv(h.T @ h) @ with_ones(at).T)
    assert curve**2 == approx(size * spread) and point**2 == approx(size * (1 + spread))
    step.answers("Far")


def test_outputs(step):
    fits = [varied(step.revealed, "data.target", name).best for name in ("y1", "y2")]
    residuals = np.array([each.residuals for each in fits])
    assert np.corrcoef(residuals)[0, 1] > 0.8
    h = np.kron(np.eye(2), with_ones(fits[0].rows.x))
    precision = np.kron(np.linalg.inv(np.cov(residuals)), np.eye(len(fits[0].rows)))
    joint = np.linalg.solve(h.T @ precision @ h, h.T @ precision @ np.concatenate([each.rows.y for each in fits]))
    assert joint == approx(np.concatenate([each.weights for each in fits]))
    step.answers("same")


def test_useless(step):
    assert (step.asked.train.x.shape, step.revealed.train.x.shape) == ((30, 3), (30, 43))
    step.quotes(rmse(step.asked, "train"), rmse(step.asked), rmse(step.revealed))
    assert rmse(step.revealed, "train") == 0 and step.revealed.best.is_minimum_norm
    step.answers("Training falls, test rises")


def test_subsets(step):
    forward, backward, best = (step.tried(label).best for label in ("Forward", "Backward", "Best subset"))
    assert len({frozenset(each.labels) for each in (forward, backward, best)}) == 3
    assert best.total_loss < min(forward.total_loss, backward.total_loss) and best.rows.inputs == 8
    step.answers("Not always")


def test_unsteady(step):
    assert set(step.asked.best.labels) == {"x1", "x2", "x3"} and len(step.revealed.train) == 30
    assert set(step.revealed.best.labels) == {"x1", "x2", "x8"} and step.revealed.dataset.truth.weights[8] == 0
    step.answers("Not always")


def test_ridge(step):
    lam, rows = step.revealed.recipe.penalty.lam, step.revealed.train
    step.quotes(picked(step.revealed, "lam"), lam, digits=1)
    step.quotes(rmse(step.asked), rmse(step.revealed))
    assert rows.x.shape == (30, 25)
    h, d = with_ones(rows.x / rows.x.std(axis=0)), np.diag([0] + [1] * 25)
    s = h @ np.linalg.solve(h.T @ h + lam * d, h.T)
    assert s @ rows.y == approx(step.revealed.best.fitted)
    refitted = np.linalg.solve(h[1:].T @ h[1:] + lam * d, h[1:].T @ rows.y[1:])
    assert rows.y[0] - h[0] @ refitted == approx(step.revealed.best.residuals[0] / (1 - s[0, 0]))
    step.answers("one")


def test_units(step):
    assert step.revealed.train.x[:, 0] == approx(step.asked.train.x[:, 0] / 100)
    step.quotes(rmse(step.asked), rmse(step.revealed))
    assert abs(slope(step.revealed) / 100) < 0.01 * slope(step.asked)
    before, after = (varied(each, "recipe.scaling", "standardised").best for each in (step.asked, step.revealed))
    assert after.fitted == approx(before.fitted)
    step.answers("ignored")


def test_whiten(step):
    plain = varied(step.asked, "recipe.penalty", {"kind": "none"}).best.weights
    assert plain[2] * step.asked.best.weights[2] < 0
    assert len(step.revealed.train) == step.revealed.recipe.penalty.lam == 30
    assert step.revealed.best.weights[1:] == approx(plain[1:] / 2)
    assert varied(step.revealed, "data.source.units", 50).best.fitted == approx(step.revealed.best.fitted)
    step.answers("same factor")


def test_toward(step):
    step.quotes(slope(step.asked), digits=1)
    rows = step.revealed.train
    assert slope(step.revealed) == approx(2, abs=0.005) and len(rows) == 5
    assert step.revealed.best.predict(rows.x.mean(axis=0)[None]) == approx(rows.y.mean())
    step.answers("Slope 2, through the means")


def test_lasso(step):
    path = step.revealed.sweep(step.revealed.recipe, "lam").path
    gone_at = np.array([path.lams[weights == 0].min() for weights in path.weights.T])
    assert (gone_at.argmin(), gone_at.argmax()) == (3, 0) and step.asked.dataset.truth.weights[4] == 0
    assert list(np.abs(step.asked.best.weights[1:]).argsort()[[0, -1]]) == [3, 0]
    step.quotes(gone_at[3], digits=1)
    model = step.revealed.best
    pulls = 2 * np.abs(model.residuals @ (model.rows.x / model.rows.x.std(axis=0)))
    assert model.weights[4] == 0 and pulls[3] < model.recipe.penalty.lam == approx(pulls[0])
    step.answers("x₄")


def test_corners(step):
    assert step.asked.best.weights.all()
    assert step.revealed.best.weights[1] > 0 and step.revealed.best.weights[2] == 0
    step.answers("corner")


def test_dictionary(step):
    step.quotes(rmse(step.asked), rmse(step.revealed))
    assert (len(step.asked.best.features), len(step.revealed.best.features)) == (3, 1)
    assert not varied(step.asked, "recipe.basis.text", "[x > 0.5]").no_fit
    step.answers("sin(w · x)")


def test_hinges(step):
    heights = step.revealed.best.predict(np.linspace(0, 1, 101)[:, None])
    assert list(1 + np.flatnonzero(np.abs(np.diff(heights, 2)) > 1e-9)) == [25, 75]
    cubic = varied(step.revealed, "recipe.basis.degree", 3).best.predict(np.linspace(0, 1, 1001)[:, None])
    assert np.abs(np.diff(cubic, 3)).max() < 0.02 * np.abs(np.diff(cubic, 2)).max()
    step.answers("Straight pieces")


def test_edges(step):
    beyond = np.array([[1.1], [1.2], [1.3]])
    assert np.diff(step.revealed.best.predict(beyond), 2) == approx(0, abs=1e-9)
    assert abs(np.diff(step.asked.best.predict(beyond), 2)) > 0.1
    assert len(step.revealed.best.weights) < len(step.asked.best.weights)
    cubic, natural = (
        np.std([varied(each, "data.source.seed", seed).best.predict(beyond)[-1] for seed in range(20)])
        for each in (step.asked, step.revealed)
    )
    assert natural < cubic / 5
    step.answers("straight")


def test_radial(step):
    narrow, wide, calmed = (step.tried(label) for label in ("Narrow", "Wide", "Wide, with ridge"))
    step.quotes(rmse(narrow), rmse(wide), rmse(calmed))
    assert rmse(calmed) < rmse(narrow) < rmse(wide) == rmse(step.revealed)
    assert max(rmse(narrow, "train"), rmse(wide, "train")) < 1e-6
    assert np.abs(wide.best.weights).max() > 1000 and np.abs(calmed.best.weights).max() < 3
    step.answers("No")


def test_hidden_layer(step):
    step.quotes(rmse(step.asked), rmse(step.revealed))
    restarts = [rmse(varied(step.revealed, "recipe.search.seed", seed), "train") for seed in (1, 2)]
    assert min(restarts) > 1.5 * rmse(step.revealed, "train")
    step.answers("depends on the start")


def test_mars(step):
    assert not len(step.asked.best.features)
    [knot] = {product[0].knot for product in step.revealed.best.features.products}
    step.quotes(knot)
    sizes = [len(stage.features) for stage in step.revealed.stages]
    assert sizes[1] == 2 and sizes[-1] < max(sizes)
    step.answers(f"{knot:.1f}")


def test_smoothing(step):
    rows = step.revealed.train
    assert rmse(step.asked, "train") < 1e-3
    line = with_ones(rows.x) @ np.linalg.lstsq(with_ones(rows.x), rows.y)[0]
    assert step.revealed.best.fitted == approx(line, abs=0.005)
    assert [step.asked.inference.df, step.revealed.inference.df] == approx([30, 2], abs=0.05)
    step.quotes(step.tried("Leave-one-out").inference.df, digits=1)
    assert np.ptp(varied(step.asked, "recipe.penalty", {"kind": "ridge", "lam": 1e7}).best.fitted) < 0.01
    step.answers("least-squares line")
