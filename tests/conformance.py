"""Translates the shared reference cases into the calls that the page makes. No mathematics or parsing lives here."""

import numpy as np

from models.analysis.inference import Inference
from models.analysis.knobs import knob
from models.analysis.sweep import sweep
from models.data.reader import read_table
from models.fitting import fit
from models.recipe import Recipe
from models.rows import Partition, Rows
from models.solvers.mars import gcv


def recipe_of(params):
    def part(kind, *names):
        return {"kind": kind, **{name: params[name] for name in names if name in params}}

    basis = part(params.get("basis", "linear"), "degree")
    if basis["kind"] == "polynomial":
        basis["mapped"] = False
    if "knots" in params:
        basis["positions"] = params["knots"]
    return Recipe(
        basis=basis,
        loss=part(params.get("loss", "squared"), "tau", "delta"),
        penalty=part(params.get("penalty", "none"), "lam", "mix"),
        scaling="standardised" if params.get("standardize") else "none",
    )


def answers_of(model, params, test):
    inference, at = Inference(model), np.array(params.get("at", []), float)

    def interval(which):
        half = inference.half_widths(at, params["level"])[which]
        return np.column_stack([model.predict(at) - half, model.predict(at) + half])

    return {
        "weights": lambda: model.weights,
        "stderr": lambda: inference.standard_errors,
        "objective": lambda: model.objective,
        "fitted": lambda: model.fitted,
        "rss": lambda: model.residuals @ model.residuals,
        "df": lambda: inference.df,
        "sigma": lambda: inference.sigma,
        "loo_mse": lambda: np.mean(inference.leave_one_out**2),
        "test_mse": lambda: np.mean((test.y - model.predict(test.x)) ** 2),
        "predicted": lambda: model.predict(at),
        "confidence_interval": lambda: interval(0),
        "prediction_interval": lambda: interval(1),
    }


def solve_fit(params, wanted, train, test):
    answers = answers_of(fit(recipe_of(params), train), params, test)
    return {key: answers[key]() for key in wanted}


def solve_lasso_path(params, wanted, train, test):
    """The path panel's sweep. Its knots are the λs that it adds to the knob's; the reference also lists λ = 0."""
    recipe, data = recipe_of({**params, "penalty": "lasso"}), Partition.of(train, test)
    swept = knob(recipe, "lam", data)
    path = sweep(recipe, swept, data).path
    knots = np.flatnonzero(~np.isin(path.lams, swept.values))[::-1]
    model = fit(recipe, train)
    at_knots = model.design.weights(np.insert(path.weights[knots], 0, model.coefficients[0], axis=1))
    weights = np.vstack([at_knots, fit(recipe_of(params), train).weights])
    present = weights[:, 1:] != 0
    active = np.vstack([present[:1], present[:-1] | present[1:]])  # above each knot, then below the last
    changes = np.argwhere(active[:-1] != active[1:])
    return {
        "lams": np.append(path.lams[knots], 0),
        "path": weights,
        "events": [("-" if active[knot, j] else "+") + train.names[j] for knot, j in changes],
    }


def solve_subset(params, wanted, train, test):
    kind = params["method"].replace("exhaustive", "best_subset")
    fits = [
        fit(Recipe(basis={"kind": "linear"}, search={"kind": kind, "size": size}), train)
        for size in range(train.inputs + 1)
    ]
    return {"members": [each.labels for each in fits], "rss_by_size": [each.total_loss for each in fits]}


def solve_smoothing_spline(params, wanted, train, test):
    penalty = {"kind": "curvature", "set_by": "df", "df": params["df"]}
    model = fit(Recipe(basis={"kind": "smoothing_spline"}, penalty=penalty), train)
    answers = answers_of(model, params, test) | {"lam": lambda: model.recipe.penalty.lam}
    return {key: answers[key]() for key in wanted}


def solve_mars(params, wanted, train, test):
    cost, sizes = params["gcv_penalty"], {name: params[name] for name in ("max_terms", "max_degree")}
    model = fit(Recipe(basis={"kind": "mars", "knot_cost": cost, **sizes}), train)
    answers = answers_of(model, params, test)
    answers["gcv"] = lambda: gcv(model.total_loss, len(model.features), len(train), cost)
    return {key: answers[key]() for key in wanted}


def solve(kind, params, wanted, inputs, x, y, x_test, y_test):
    names = tuple(inputs)
    return globals()[f"solve_{kind}"](params, wanted, Rows.of(x, y, names), Rows.of(x_test, y_test, names))


def read(name, content):
    columns = read_table(name, content).table.columns
    return {each.name: each.values * (np.nan if each.kind == "category" else 1) for each in columns}
