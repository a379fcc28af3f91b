"""The searches and adaptive bases as the page meets them: through `fit`, `stages` and `sweep`."""

import pickle
from itertools import product
from typing import get_args

import numpy as np
import pytest
from scipy import stats

from models.analysis.inference import Inference
from models.analysis.knobs import knob
from models.analysis.subsets import compare_subsets
from models.analysis.sweep import plain_sweep, sweep
from models.bases import AnyBasis
from models.equation import equation_of
from models.errors import Refusal
from models.fitting import fit, stages
from models.formula.evaluate import evaluate, input_variables
from models.formula.parse import parse_printed
from models.recipe import Recipe, obstacles
from models.rows import Partition, Rows
from models.searches import AnySearch, selection

SELECTIONS = ["forward", "backward", "best_subset"]
CURVATURE = {"kind": "curvature", "set_by": "gcv"}
STEPS = {"kind": "descent", "steps": 20}
MODELS = [
    *({"basis": {"kind": "polynomial", "degree": 8}, "search": {"kind": kind}} for kind in SELECTIONS),
    {"basis": {"kind": "spline"}, "search": {"kind": "forward"}, "penalty": {"kind": "lasso"}},
    {"basis": {"kind": "mars"}},
    {"basis": {"kind": "mars", "prune": False}, "loss": {"kind": "absolute"}},
    {"basis": {"kind": "smoothing_spline"}},
    {"basis": {"kind": "smoothing_spline"}, "penalty": CURVATURE},
    {"basis": {"kind": "smoothing_spline"}, "penalty": CURVATURE | {"set_by": "loo"}, "loss": {"kind": "quantile"}},
    {"basis": {"kind": "polynomial", "degree": 12}, "penalty": CURVATURE | {"set_by": "df"}},
    {"basis": {"kind": "gaussians"}, "penalty": CURVATURE, "search": STEPS},
    *({"basis": {"kind": kind}, "search": STEPS} for kind in ("sigmoids", "spline", "natural_spline", "mars")),
    {"basis": {"kind": "hidden_layer"}, "search": STEPS, "penalty": {"kind": "lasso"}, "scaling": "whitened"},
]


def sample(seed=0, count=60, inputs=6):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, inputs))
    return Rows.of(x, np.sin(2 * x[:, 0]) + x[:, 0] + 2 * x[:, inputs // 2] + 0.3 * rng.normal(size=count))


def selecting(kind, size=3):
    return Recipe(basis={"kind": "linear"}, search={"kind": kind, "size": size})


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (10, 2000), (1e-6, 0)])
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_the_printed_equation_reproduces_the_curve(model, scale, shift):
    rows = sample(inputs=1)
    best = fit(Recipe(**model), Rows.of(rows.x * scale + shift, rows.y))
    equation, grid = equation_of(best), np.linspace(1.1 * rows.x.min(), 1.1 * rows.x.max(), 99)[:, None] * scale + shift
    variables = input_variables(grid)
    variables |= {name: evaluate(parse_printed(text), variables, 99) for name, text in equation.definitions.items()}
    printed = evaluate(parse_printed(equation.formula()), variables, 99)
    assert printed == pytest.approx(best.predict(grid), abs=2e-3 * np.ptp(rows.y), rel=2e-3)


@pytest.mark.parametrize(
    ("x", "y"),
    [([1], [2]), ([1, 2], [3, 1]), ([1, 2, 4], [3, 1, 2]), ([5] * 4, [1, 2, 3, 5]), (range(8), [0.1] * 8)],
)
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_degenerate_data_still_gives_a_curve(model, x, y):
    best = fit(Recipe(**model), Rows.of(list(x), y))
    assert np.isfinite([best.objective, *best.predict(np.array([[0.0], [3.0]]))]).all()
    assert equation_of(best).terms


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_stages_survive_pickling(model):
    rows, recipe = sample(inputs=1), Recipe(**model)
    last = pickle.loads(pickle.dumps(stages(recipe, rows)))[-1]
    assert np.array_equal(last.features(rows.x), fit(recipe, rows).features(rows.x))


@pytest.mark.parametrize("inputs", [1, 2])
def test_the_obstacles_are_these_and_everything_else_fits(inputs):
    rows = sample(count=12, inputs=inputs)
    fixed = {"constant", "linear", "polynomial", "sines", "wavelets", "steps", "smoothing_spline", "dictionary"}
    for basis, search, penalty in product(get_args(AnyBasis), get_args(AnySearch), [{"kind": "none"}, CURVATURE]):
        recipe = Recipe(basis=basis(), search=STEPS if search().kind == "descent" else search(), penalty=penalty)
        kind = recipe.basis.kind
        blocked = (
            (kind == "smoothing_spline" and inputs > 1)
            or (recipe.search.kind == "descent" and kind in fixed)
            or (penalty is CURVATURE and (inputs > 1 or kind in ("steps", "wavelets", "mars")))
        )
        assert bool(obstacles(recipe, rows)) == blocked, recipe
        assert blocked or np.isfinite(fit(recipe, rows).objective)


def test_best_subset_stops_at_forty_terms():
    wide = sample(inputs=41)
    with pytest.raises(Refusal, match="up to 40 terms"):
        fit(selecting("best_subset"), wide)
    comparison = compare_subsets(selecting("forward"), wide)
    assert [method.kind for method in comparison.methods] == SELECTIONS[:2] and "41" in comparison.missing


def test_selection_stages_tell_each_step():
    up, down = (stages(selecting(kind, 2), sample()) for kind in SELECTIONS[:2])
    assert [stage.note for stage in up] == ["Start with the constant.", "Added x4.", "Added x1."]
    assert [len(stage.features) for stage in down] == [6, 5, 4, 3, 2]
    assert fit(selecting("backward", 2), sample()).labels == ["x1", "x4"]


@pytest.mark.parametrize("kind", SELECTIONS)
def test_redundant_terms_are_named(kind):
    rows = sample(inputs=3)
    rows = Rows.of(np.column_stack([rows.x, 2.54 * rows.x[:, 0]]), rows.y, ("inches", "b", "c", "cm"))
    last = stages(selecting(kind, 4), rows)[-1]
    assert len(last.features) == 3 and last.note.endswith("given the other terms: cm.")


def test_an_unproven_subset_says_so(monkeypatch):
    solver = selection.SOLVERS["best_subset"]
    monkeypatch.setitem(selection.SOLVERS, "best_subset", lambda x, y: solver(x, y, budget=50))
    recipe = Recipe(basis={"kind": "gaussians", "count": 25}, search={"kind": "best_subset", "size": 10})
    assert "best found, not proven" in stages(recipe, sample(11, inputs=1))[-1].note


@pytest.mark.parametrize("kind", SELECTIONS)
def test_one_search_a_fold_serves_every_size(kind, monkeypatch):
    seen, solver = [], selection.SOLVERS[kind]
    monkeypatch.setitem(selection.SOLVERS, kind, lambda x, y: seen.append(len(y)) or solver(x, y))
    recipe, data = selecting(kind), Partition.of(sample(12))
    curves = sweep(recipe, knob(recipe, "size", data), data)
    assert seen == [60] + [48] * 5
    assert curves.knob.values.tolist() == list(range(7)) and curves.cv.argmin() >= 2


@pytest.mark.parametrize("model", [MODELS[3], MODELS[4] | {"penalty": {"kind": "ridge"}}], ids=str)
def test_the_path_after_a_search_equals_refitting(model):
    recipe, data = Recipe(**model), Partition.of(sample(inputs=2))
    lams = knob(recipe, "lam", data)
    assert sweep(recipe, lams, data, 3).cv == pytest.approx(plain_sweep(recipe, lams, data, 3).cv)


@pytest.mark.parametrize("kind", SELECTIONS)
def test_on_pure_noise_cross_validation_claims_no_gain(kind):
    ratios = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        recipe, data = selecting(kind), Partition.of(Rows.of(rng.normal(size=(30, 10)), rng.normal(size=30)))
        curves = sweep(recipe, knob(recipe, "size", data), data)
        ratios.append([curves.cv / curves.cv[0], curves.train / curves.train[0]])
    cv, train = np.mean(ratios, axis=0)
    assert (cv[1:] > 1).all() and (train[1:] < 0.95).all()


def test_the_three_methods_side_by_side():
    rows = sample()
    comparison = compare_subsets(selecting("forward"), rows)
    for method in comparison.methods:
        smaller, larger = (fit(selecting(method.kind, size), rows) for size in (2, 3))
        assert [comparison.labels[index] for index in method.members[3]] == larger.labels
        ratio = (smaller.total_loss / larger.total_loss - 1) * 56
        assert [method.rss[3], method.p_values[3]] == pytest.approx([larger.total_loss, stats.f.sf(ratio, 1, 56)])
        assert method.f_test_size == 2
    assert all(comparison.methods[2].proven) and 0 < comparison.methods[2].never_tried < 64


def test_f_tests_stop_at_a_perfect_fit():
    rows = sample()
    comparison = compare_subsets(selecting("forward"), Rows.of(rows.x, rows.x[:, 1] - 2 * rows.x[:, 4]))
    assert [method.f_test_size for method in comparison.methods] == [2, 2, 2]


def test_mars_plays_its_forward_and_backward_steps():
    recipe, rows = Recipe(basis={"kind": "mars"}), sample(inputs=2)
    played, best = stages(recipe, rows), fit(recipe, rows)
    sizes = [len(stage.features) for stage in played]
    top = int(np.argmax(sizes))
    assert sizes[0] == 0 and set(np.diff(sizes[: top + 1])) <= {1, 2}
    assert sizes[top:-1] == list(range(sizes[top], -1, -1)) and sizes[-1] == len(best.features) < sizes[top]
    assert all(stage.note.startswith("Added max(0, ") for stage in played[1 : top + 1])
    assert Inference(best).leave_one_out is None and Inference(best).no_error_bars


@pytest.mark.parametrize("far", [1e3, 1e5, -1e5])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("basis", "search"), [("smoothing_spline", {"kind": "forward"}), ("mars", STEPS)], ids=str)
def test_an_exact_equation_holds_with_one_point_far_away(basis, search, seed, far):
    rows = sample(seed, 25, inputs=1)
    rows = Rows.of(np.append(rows.x[1:], far * np.ptp(rows.x)), rows.y)
    best = fit(Recipe(basis={"kind": basis}, search=search), rows)
    equation = equation_of(best)
    assert equation.exact
    assert equation.at(rows.x) == pytest.approx(best.fitted, abs=2e-3 * np.ptp(rows.y))
