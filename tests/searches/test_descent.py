import numpy as np
import pytest

from models.analysis.knobs import knob
from models.analysis.sweep import sweep
from models.fitting import fit, fit_features, stages
from models.progress import watched
from models.recipe import Recipe
from models.rows import Partition, Rows
from models.searches import descent
from models.searches.descent import Run

MOVABLE = [
    {"kind": "gaussians", "count": 4},
    {"kind": "sigmoids", "count": 3},
    {"kind": "hidden_layer", "count": 3},
    {"kind": "hidden_layer", "count": 3, "squash": "logistic"},
    {"kind": "spline", "degree": 1},
    {"kind": "spline", "degree": 2},
    {"kind": "spline"},
    {"kind": "natural_spline"},
    {"kind": "mars", "max_terms": 7},
]
PENALTIES = [
    ({"kind": "none"}, "standardised"),
    ({"kind": "ridge", "toward": (1, -1)}, "none"),
    ({"kind": "ridge"}, "standardised"),
    ({"kind": "lasso", "lam": 1}, "standardised"),
    ({"kind": "elastic_net", "lam": 1}, "whitened"),
    ({"kind": "curvature", "lam": 1e-4}, "standardised"),
]


def peak(seed=0, count=50, inputs=1):
    rng = np.random.default_rng(seed)
    x = rng.random((count, inputs))
    y = np.exp(-(((x[:, 0] - 0.37) / 0.1) ** 2)) + x[:, -1] * x[:, 0] + 0.05 * rng.normal(size=count)
    return Rows.of(x, y)


def descending(basis, steps=60, seed=0, **rest):
    return Recipe(basis=basis, search={"kind": "descent", "steps": steps, "seed": seed}, **rest)


def assert_gradient_matches_differences(recipe, rows):
    run = Run(recipe, recipe.search, rows)
    at = 0.9 * run.first  # clear of the bounds

    def settled(parameters, parabolas, rounds):
        point = run.evaluate(parameters, parabolas)
        for _ in range(rounds):
            before, point = point, run.evaluate(parameters, point.parabolas)
            if np.abs(point.gradient - before.gradient).max() < 1e-9:
                break
        return point

    here = settled(at, None, 3000)
    differences = [
        (settled(at + nudge, here.parabolas, 3).value - settled(at - nudge, here.parabolas, 3).value) / 2e-6
        for nudge in 1e-6 * np.eye(len(at))
    ]
    assert np.abs(differences).max() > 1e-3
    assert here.gradient == pytest.approx(differences, abs=1e-4 * np.abs(differences).max())


@pytest.mark.parametrize("inputs", [1, 2])
@pytest.mark.parametrize("basis", MOVABLE, ids=str)
def test_gradients_of_every_basis(basis, inputs):
    assert_gradient_matches_differences(descending(basis, seed=1), peak(inputs=inputs))


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "quantile"])
@pytest.mark.parametrize(("penalty", "scaling"), PENALTIES, ids=str)
class TestEveryObjective:
    def test_gradients(self, loss, penalty, scaling):
        recipe = descending(MOVABLE[0], seed=1, loss={"kind": loss}, penalty=penalty, scaling=scaling)
        assert_gradient_matches_differences(recipe, peak())

    def test_descent_lowers_the_objective_that_the_fit_reports(self, loss, penalty, scaling):
        recipe, rows = descending(MOVABLE[0], loss={"kind": loss}, penalty=penalty, scaling=scaling), peak()
        end, steered = fit(recipe, rows), Run(recipe, recipe.search, rows)
        assert end.objective < 0.9 * fit(recipe.edited("search.steps", 0), rows).objective
        assert steered.profile.solve(end.features(steered.x)).value >= 0.98 * end.objective
        assert steered.start().point.value == pytest.approx(fit(recipe.edited("search.steps", 0), rows).objective, 0.02)


@pytest.mark.parametrize("basis", MOVABLE[:-1], ids=str)
def test_training_error_falls_from_that_of_the_fixed_basis(basis):
    recipe, rows = descending(basis), peak()
    errors = [fit_features(recipe, stage.features, rows).total_loss for stage in stages(recipe, rows)]
    assert errors[0] == pytest.approx(fit(Recipe(basis=basis), rows).total_loss)
    assert np.diff(errors).max() < 1e-3 * errors[0]
    assert errors[-1] < 0.8 * errors[0]


def test_a_gaussian_finds_its_bump():
    x = np.linspace(1990, 2020, 60)
    bumps = fit(
        descending({"kind": "gaussians", "count": 1, "width": 0.2}, 200), Rows.of(x, np.exp(-((x - 2001) ** 2) / 8))
    ).features
    assert [bumps.centres[0, 0], bumps.widths[0] * 30] == pytest.approx([2001, 2], abs=1e-3)


def test_another_seed_reaches_another_optimum():
    x = np.linspace(0, 1, 80)
    rows = Rows.of(x, np.sin(16 * x))
    ends = [stages(descending({"kind": "spline", "degree": 1, "count": 2}, 300, seed), rows)[-1] for seed in range(6)]
    assert all("local optimum" in end.note for end in ends)
    assert np.ptp([end.features.positions() for end in ends], axis=0).max() > 0.1


def test_units_do_not_matter():
    rows, recipe = peak(), descending(MOVABLE[0], 20)
    moved = fit(recipe, Rows.of(2000 + 50 * rows.x, 1e6 * rows.y))
    assert moved.fitted / 1e6 == pytest.approx(fit(recipe, rows).fitted, abs=1e-5)


def test_one_run_a_fold_traces_every_step(monkeypatch):
    taken, step = [], descent.step
    monkeypatch.setattr(descent, "step", lambda *arguments: taken.append(1) or step(*arguments))
    recipe, data = descending(MOVABLE[2], 200), Partition.of(peak(7), peak(8))
    curves = sweep(recipe, knob(recipe, "size", data), data, folds=3)
    assert len(taken) == 4 * 200
    assert curves.knob.values[[0, -1]].tolist() == [0, 200]
    assert curves.test[-1] < curves.test[0]


def test_the_longest_run_has_about_sixty_stages_and_reports_progress():
    shares = []
    with watched(lambda share, doing: shares.append(share)):
        found = stages(descending({"kind": "hidden_layer"}, 1000), peak(9))
    assert 50 < len(found) <= 60
    assert shares == sorted(shares) and len(shares) > 200
