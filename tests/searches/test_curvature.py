import numpy as np
import pytest
from scipy.interpolate import make_smoothing_spline

from models.analysis.inference import Inference
from models.analysis.knobs import knob
from models.analysis.sweep import plain_sweep, sweep
from models.errors import Refusal
from models.fitting import Fit, SplineFit, fit
from models.recipe import Recipe
from models.rows import Partition, Rows
from models.smoothing import settled

TYPED = "x, sin(3x)/(2 + x), log(x + 1)*exp(-x), max(0, x - 1)^3, 2^x, sqrt(1 + x^2) - tanh(x), tan(x/3), norm(x, 1)^3"
SMOOTH = [
    {"kind": "polynomial", "degree": 9},
    {"kind": "gaussians", "count": 8},
    {"kind": "gaussians", "width": 0.1},
    {"kind": "radial"},
    {"kind": "sigmoids"},
    {"kind": "sigmoids", "width": 0.02},
    {"kind": "sines", "period": 4},
    {"kind": "wavelets", "family": "ricker"},
    {"kind": "spline"},
    {"kind": "spline", "degree": 2},
    {"kind": "natural_spline"},
    {"kind": "smoothing_spline"},
    {"kind": "hidden_layer"},
    {"kind": "hidden_layer", "squash": "logistic"},
    {"kind": "dictionary", "text": TYPED},
]


def wave(count=40, seed=0):
    rng = np.random.default_rng(seed)
    x = np.sort(3 * rng.random(count))
    return Rows.of(x, np.sin(2 * x) + 0.3 * rng.normal(size=count))


def curved(basis=None, loss="squared", search=None, **penalty):
    basis, search = basis or {"kind": "smoothing_spline"}, search or {"kind": "all"}
    return Recipe(basis=basis, search=search, loss={"kind": loss}, penalty={"kind": "curvature", **penalty})


def integral_of_bends(curve, x):
    gap = np.ptp(x) / 20_000
    grid = x.min() + gap * np.arange(-0.5, 20_001)
    return np.sum(np.diff(curve(grid[:, None]), 2) ** 2) / gap**3


@pytest.mark.parametrize("search", [{"kind": "all"}, {"kind": "forward", "size": 4}])
@pytest.mark.parametrize("basis", SMOOTH, ids=str)
def test_the_penalty_is_the_integral_of_the_squared_second_derivative(basis, search):
    rows = wave(20)
    model = fit(curved(basis, search=search, lam=0.01), rows)
    assert model.total_penalty == pytest.approx(0.01 * integral_of_bends(model.predict, rows.x), rel=2e-3)
    assert model.predict(rows.x) == pytest.approx(model.fitted, abs=1e-7)


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "quantile"])
def test_no_nearby_curve_has_a_lower_objective(loss):
    rows = wave()
    model = fit(curved({"kind": "gaussians"}, loss, lam=0.05), rows)

    def objective(weights):
        def curve(x):
            return weights[0] + model.features(x) @ weights[1:]

        return model.recipe.loss(rows.y - curve(rows.x)).sum() + 0.05 * integral_of_bends(curve, rows.x)

    nudges = 0.01 * np.random.default_rng(0).normal(size=(12, 6))
    assert min(objective(model.weights + nudge) for nudge in nudges) > objective(model.weights)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("kind", ["polynomial", "spline", "smoothing_spline", "linear"])
def test_a_large_lambda_leaves_the_best_line(kind, loss):
    line = fit(Recipe(basis={"kind": "linear"}, loss={"kind": loss}), wave(41))
    assert fit(curved({"kind": kind}, loss, lam=1e14), wave(41)).fitted == pytest.approx(line.fitted, abs=1e-6)


@pytest.mark.parametrize("lam", [1e-6, 1e-2, 10])
def test_it_agrees_with_scipy_on_repeated_x(lam):
    rows = Rows.of(wave(150).x.round(1), wave(150).y)
    x, group, counts = np.unique(rows.x[:, 0], return_inverse=True, return_counts=True)
    peer = make_smoothing_spline(x, np.bincount(group, rows.y) / counts, w=counts, lam=lam)
    grid = np.linspace(x[0], x[-1], 77)
    assert fit(curved(lam=lam), rows).predict(grid[:, None]) == pytest.approx(peer(grid), abs=1e-8)


@pytest.mark.parametrize("rule", ["df", "loo", "gcv"])
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (86400, 1.7e9)])
def test_units_change_only_lambda(rule, scale, shift):
    rows = wave()
    plain, moved = (fit(curved(set_by=rule), each) for each in (rows, Rows.of(rows.x * scale + shift, rows.y)))
    assert moved.fitted == pytest.approx(plain.fitted, abs=1e-6)
    assert moved.recipe.penalty.lam / scale**3 == pytest.approx(plain.recipe.penalty.lam, rel=1e-5)


@pytest.mark.parametrize(("asked", "reached"), [(1, 2), (2, 2), (7.5, 7.5), (40, 40), (300, 40)])
def test_degrees_of_freedom_are_met_where_they_can_be(asked, reached):
    assert Inference(fit(curved(set_by="df", df=asked), wave())).df == pytest.approx(reached, abs=1e-5)


@pytest.mark.parametrize("stray", [1e-13, 1e-6, 1e6])
def test_a_point_very_near_or_very_far_keeps_the_optimality_conditions(stray):
    """The third derivative jumps at each point by its residual over λ."""
    rows = wave()
    rows = Rows.of(np.append(rows.x, rows.x[-1] + stray), np.append(rows.y, 0.5))
    model, at = fit(curved(lam=0.1), rows), np.linspace(0, 3, 9)[:, None]
    cubes = np.maximum(at - rows.x[:, 0], 0) ** 3 @ model.residuals / (6 * 0.1)
    assert np.diff(model.predict(at), 2) == pytest.approx(np.diff(cubes, 2), abs=1e-6)


def awkward(seed):
    """Even, random, tied, clustered or with a far point; in odd units."""
    rng = np.random.default_rng(seed)
    count = int(rng.choice([3, 4, 9, 40, 150]))
    x = rng.random(count)
    x = [np.arange(count) / count, x, np.append(x.round(1), [0, 0.5, 1]), x + (x > 0.5) * 50, np.append(x, 1e3)][
        seed % 5
    ]
    return Rows.of((x + 3) * 10 ** rng.uniform(-6, 6), np.sin(6 * x) + 0.3 * rng.normal(size=len(x)) + 100)


@pytest.mark.parametrize("seed", range(40))
def test_the_banded_solver_agrees_with_the_modes(seed):
    rows = awkward(seed)
    gap = np.median(np.diff(np.unique(rows.x)))
    rules = [curved(set_by="gcv"), *(curved(set_by="df", df=df) for df in (1, 3.5, 20))]
    for recipe in [*rules, *(curved(lam=gap**3 * scale) for scale in (1e-9, 0.1, 1e3, 1e15))]:
        quick = fit(recipe, rows)
        modal = Fit(quick.recipe, rows, quick.design, quick.coefficients)
        at = np.concatenate([rows.x - gap / 3, rows.x + gap / 3])
        assert isinstance(quick, SplineFit)
        assert quick.predict(at) == pytest.approx(modal.predict(at), abs=1e-5)
        assert quick.objective == pytest.approx(modal.objective, rel=1e-5, abs=1e-9)
        assert Inference(quick).df == pytest.approx(Inference(modal).df, abs=1e-5)
        by_modes = fit(settled(recipe, quick.design, rows.y), rows)
        assert quick.fitted == pytest.approx(by_modes.fitted, abs=1e-5)


def test_the_banded_weights_give_the_curve_without_any_modes(monkeypatch):
    monkeypatch.delattr("models.design.penalty_modes")
    model, at = fit(curved(set_by="gcv"), wave()), np.linspace(-1, 4, 50)[:, None]
    for features, weights in [(model.features, model.weights), *model.spellings]:
        assert weights[0] + features(at) @ weights[1:] == pytest.approx(model.predict(at), abs=1e-8)


def test_points_on_a_line_get_the_line_from_gcv():
    x = wave().x[:, 0]
    assert Inference(fit(curved(set_by="gcv"), Rows.of(x, 3 * x - 1))).df == pytest.approx(2, abs=0.01)


def test_leave_one_out_equals_refitting():
    rows, recipe = wave(15), curved(lam=0.02)
    refits = [rows.y[n] - fit(recipe, rows[rows.ids != n]).predict(rows.x[[n]])[0] for n in range(15)]
    assert Inference(fit(recipe, rows)).leave_one_out == pytest.approx(refits)


@pytest.mark.parametrize("rule", ["loo", "gcv"])
def test_a_rule_lands_at_the_bottom_of_its_curve(rule):
    recipe, data = curved(set_by=rule), Partition.of(wave(80))
    lams = knob(recipe, "lam", data)
    curves, model = sweep(recipe, lams, data, loo=True), fit(recipe, data.train)
    inference = Inference(model)
    own = {
        "loo": np.mean(inference.leave_one_out**2),
        "gcv": np.mean(model.residuals**2) / (1 - inference.df / 80) ** 2,
    }
    assert lams.current == model.recipe.penalty.lam
    assert 0.99 * getattr(curves, rule).min() < own[rule] ** 0.5 <= getattr(curves, rule).min()
    assert len(curves.path.labels) == curves.path.weights.shape[1]


def test_gcv_never_interpolates_a_small_sample():
    assert max(Inference(fit(curved(set_by="gcv"), wave(10, seed))).df for seed in range(40)) < 6.001


def test_a_rule_is_applied_afresh_in_every_fold_of_a_sweep():
    recipe, data = curved({"kind": "spline"}, set_by="df", df=4), Partition.of(wave(12))
    sizes = knob(recipe, "size", data)
    fast, plain = (each(recipe, sizes, data, loo=True) for each in (sweep, plain_sweep))
    assert np.array([fast.cv, fast.loo]) == pytest.approx(np.array([plain.cv, plain.loo]))


def test_a_rule_under_absolute_loss_ignores_the_units_of_y():
    rows, recipe = wave(), curved(loss="absolute", set_by="gcv")
    assert fit(recipe, Rows.of(rows.x, 1e4 * rows.y)).fitted / 1e4 == pytest.approx(fit(recipe, rows).fitted, abs=1e-5)


def test_setting_lambda_switches_the_rule_off():
    assert curved(set_by="gcv").edited("penalty.lam", 2.0) == curved(lam=2.0)


def test_many_points_share_knots_and_barely_differ():
    rows = wave(600)
    model = fit(curved(lam=0.5), rows)
    assert len(model.features) == 199
    assert model.fitted == pytest.approx(make_smoothing_spline(rows.x[:, 0], rows.y, lam=0.5)(rows.x[:, 0]), abs=1e-4)


@pytest.mark.parametrize("term", ["abs(x - 1)", "[1 < x < 2]", "max(0, x - 1.5)", "1/(x - 1)", "sqrt(abs(x - 1))"])
def test_a_typed_corner_jump_or_pole_is_refused(term):
    with pytest.raises(Refusal, match="curvature is infinite"):
        fit(curved({"kind": "dictionary", "text": f"x, {term}"}), wave())


def test_the_quick_and_the_careful_diagonalisation_agree(monkeypatch):
    rows, recipe = wave(200, seed=3), curved(set_by="loo")
    with monkeypatch.context() as patch:
        patch.delattr("models.solvers.modes._by_factorisation")
        quick = fit(recipe, rows)
    monkeypatch.setattr("models.solvers.modes._by_eigenvalues", lambda *_: None)
    assert quick.fitted == pytest.approx(fit(recipe, rows).fitted, abs=1e-7)


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_robust_fits_with_their_own_lams_can_share_a_batch(loss):
    recipe, data = curved({"kind": "spline"}, loss=loss, set_by="gcv"), Partition.of(wave(23))
    sizes = knob(recipe, "size", data)
    fast, plain = (each(recipe, sizes, data) for each in (sweep, plain_sweep))
    assert np.array([fast.train, fast.cv]) == pytest.approx(np.array([plain.train, plain.cv]), rel=1e-5)
