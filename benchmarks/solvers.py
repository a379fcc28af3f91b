"""Fits and sweeps through `models`, beside scikit-learn, numpy.polynomial and R. Run: python -m benchmarks.solvers"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev, chebyshev
from sklearn import linear_model
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, scale

from benchmarks.timing import Result, Row, duration, r_seconds, report, seconds
from models.analysis.folds import fold_of
from models.analysis.knobs import LAMS, KnobName, as_swept, knob, knob_names
from models.analysis.sweep import sweep
from models.arrays import Floats
from models.fitting import fit
from models.recipe import Recipe
from models.rows import Partition, Rows

SIZES = (30, 1_000, 100_000)
INPUTS = 10
TOP_DEGREE = 20
CLASSROOM_BASES = [
    *["linear", "polynomial", "gaussians", "sigmoids", "sines", "wavelets", "steps", "spline", "natural_spline"],
    *["dictionary", "radial", "hidden_layer"],
]
Generator = np.random.Generator


def recipe_of(basis: str, loss: str = "squared", penalty: str = "none", **strength: float) -> Recipe:
    return Recipe.model_validate(
        {"basis": {"kind": basis}, "loss": {"kind": loss}, "penalty": {"kind": penalty, **strength}}
    )


def curve(rng: Generator, count: int) -> Rows:
    x = rng.uniform(size=count)
    return Rows.of(x, np.sin(2 * np.pi * x) + 0.3 * rng.normal(size=count))


def table(rng: Generator, count: int) -> Rows:
    """Inputs with a correlation of 0.5, half of which matter, and heavy-tailed noise."""
    x = rng.normal(size=(count, INPUTS)) + rng.normal(size=(count, 1))
    return Rows.of(x, x[:, ::2] @ rng.normal(size=INPUTS // 2) + rng.standard_t(4, size=count))


def fit_seconds(recipe: Recipe, rows: Rows) -> float:
    return seconds(lambda: fit(recipe, rows).weights)


def polynomial_fit(count: int, rng: Generator) -> Result:
    rows = curve(rng, count)
    pipeline = make_pipeline(PolynomialFeatures(9), linear_model.LinearRegression())
    peers = {
        "`Chebyshev.fit`": seconds(lambda: Chebyshev.fit(rows.x[:, 0], rows.y, 9)),
        "`LinearRegression`": seconds(lambda: pipeline.fit(rows.x, rows.y)),
    }
    return Result(fit_seconds(Recipe().edited("basis.degree", 9), rows), peers)


def penalised_fit(penalty: str, count: int, rng: Generator) -> Result:
    rows, lam = table(rng, count), 0.1 * count
    peer = {
        "ridge": linear_model.Ridge(lam),
        "lasso": linear_model.Lasso(lam / 2 / count),
        "elastic_net": linear_model.ElasticNet(0.75 * lam / count, l1_ratio=1 / 3),
    }[penalty]
    pipeline = make_pipeline(StandardScaler(), peer)
    ours = fit_seconds(recipe_of("linear", penalty=penalty, lam=lam), rows)
    return Result(ours, {f"`{type(peer).__name__}`": seconds(lambda: pipeline.fit(rows.x, rows.y))})


def huber_fit(count: int, rng: Generator) -> Result:
    rows, peer = table(rng, count), linear_model.HuberRegressor(alpha=0)
    peers = {"`HuberRegressor`": seconds(lambda: peer.fit(rows.x, rows.y))}
    recipe = recipe_of("linear", "huber").edited("loss.delta", float(peer.epsilon * peer.scale_))
    return Result(fit_seconds(recipe, rows), peers, "the peer also estimates δ")


def absolute_fit(count: int, rng: Generator) -> Result:
    rows = table(rng, count)
    peer = linear_model.QuantileRegressor(alpha=0, solver="highs" if count < 1000 else "highs-ipm")
    peers = {"`QuantileRegressor`": seconds(lambda: peer.fit(rows.x, rows.y))}
    return Result(fit_seconds(recipe_of("linear", "absolute"), rows), peers)


def absolute_fit_beside_r(count: int, rng: Generator) -> Result:
    rows = table(rng, count)

    def timed(call: str) -> float | None:
        return r_seconds(call, {"x": rows.x, "y": rows.y}, ["quantreg"])

    methods = ["br", "fn"] if count <= 10_000 else ["fn", "pfn"]
    peers = {f"`rq` {method}": timed(f'rq(y ~ x, method = "{method}")') for method in methods}
    bare = [timed(f'rq.fit(cbind(1, x), y, method = "{method}")') for method in methods]
    note = f"`rq.fit`, with no formula: {duration(min(filter(None, bare), default=None))}"
    return Result(fit_seconds(recipe_of("linear", "absolute"), rows), peers, note)


def all_degrees(count: int, rng: Generator) -> Result:
    data, recipe = Partition.of(curve(rng, count)), Recipe()
    x, y = 2 * data.train.x[:, 0] - 1, data.train.y
    degrees = replace(knob(recipe, "size", data), values=np.arange(TOP_DEGREE + 1.0))

    def by_refits(degree: int) -> Floats:
        fits = (chebyshev.chebfit(np.delete(x, row), np.delete(y, row), degree) for row in range(count))
        return y - [chebyshev.chebval(at, weights) for at, weights in zip(x, fits, strict=True)]

    def by_leverage(degree: int) -> Floats:
        q = np.linalg.qr(chebyshev.chebvander(x, degree))[0]
        return (y - Chebyshev.fit(x, y, degree)(x)) / (1 - np.vecdot(q, q))

    def by_qr_alone(degree: int) -> Floats:
        q = np.linalg.qr(chebyshev.chebvander(x, degree))[0]
        return (y - q @ (y @ q)) / (1 - np.vecdot(q, q))

    def loop(residuals: Callable[[int], Floats]) -> float:
        return seconds(lambda: [np.mean(residuals(degree) ** 2) for degree in range(TOP_DEGREE + 1)])

    ours = seconds(lambda: sweep(recipe, degrees, data, folds=0, loo=True))
    note = f"a bare QR for each degree: {duration(loop(by_qr_alone))}"
    if count > 100:
        return Result(ours, {"`Chebyshev.fit` and r/(1 − h)": loop(by_leverage)}, note)
    # On few points leverages come so near 1 that r/(1 - h) loses its digits.
    return Result(ours, {"`chebfit` refits": loop(by_refits)}, note)


def ridge_path(strengths: int, count: int, rng: Generator) -> Result:
    data, recipe = Partition.of(table(rng, count)), recipe_of("linear", penalty="ridge")
    lams = knob(recipe, "lam", data)
    lams = replace(lams, values=np.geomspace(lams.values[0], lams.values[-1], strengths))
    peer = seconds(lambda: linear_model.RidgeCV(lams.values).fit(scale(data.train.x), data.train.y))
    return Result(seconds(lambda: sweep(recipe, lams, data, folds=0, loo=True)), {"`RidgeCV`": peer})


def lasso_path(count: int, rng: Generator) -> Result:
    rows, recipe = table(rng, count), recipe_of("linear", penalty="lasso")
    data, fold = Partition.of(rows), fold_of(rows.ids, 10)
    lams = knob(recipe, "lam", data)
    alphas, split = lams.values[::-1] / 2 / count, PredefinedSplit(fold)

    def timed(peer: Any) -> float:
        return seconds(lambda: peer.fit(scale(rows.x), rows.y))

    arrays = {"x": rows.x, "y": rows.y, "alphas": alphas, "fold": fold + 1.0}
    peers = {
        "`LassoCV`": timed(linear_model.LassoCV(alphas=alphas, cv=split)),
        "`LassoLarsCV`": timed(linear_model.LassoLarsCV(cv=split)),
        "`cv.glmnet`": r_seconds("cv.glmnet(x, y, lambda = alphas, foldid = fold)", arrays, ["glmnet"]),
    }
    return Result(seconds(lambda: sweep(recipe, lams, data, folds=10)), peers)


def sweep_seconds(recipe: Recipe, name: KnobName, data: Partition, budget: float) -> float:
    chosen = knob(recipe, name, data)
    return seconds(lambda: sweep(recipe, chosen, data), budget)


def default_scene(name: KnobName, rng: Generator) -> Result:
    recipe = as_swept(Recipe(), name)
    return Result(sweep_seconds(recipe, name, Partition.of(curve(rng, 10), curve(rng, 100)), 0.2), {})


def classroom(name: KnobName, count: int, rng: Generator) -> Result:
    """The median over every basis, loss and penalty. The quantile loss costs what the absolute loss does."""
    data, times = Partition.of(curve(rng, count), curve(rng, 100)), {}
    for names in product(CLASSROOM_BASES, ["squared", "absolute", "huber"], ["none", "ridge", "lasso", "elastic_net"]):
        recipe = recipe_of(*names)
        if name in knob_names(recipe) and (name, names[2]) != ("lam", "none"):
            times[", ".join(names)] = sweep_seconds(recipe, name, data, 1e-6)
    slowest, quick = max(times, key=times.__getitem__), sum(taken <= 0.1 for taken in times.values())
    note = f"{quick} of {len(times)} within 100 ms; slowest {duration(times[slowest])} ({slowest})"
    return Result(float(np.median(list(times.values()))), {}, note)


def rows() -> Iterator[Row]:
    def at_sizes(task: str, measure: Any, goal: float | None = None, sizes: tuple[int, ...] = SIZES) -> list[Row]:
        return [Row(f"{task}, N = {count:,}", partial(measure, count), goal) for count in sizes]

    yield from at_sizes("polynomial fit, degree 9", polynomial_fit)
    for penalty in ("ridge", "lasso", "elastic_net"):
        yield from at_sizes(f"{penalty.replace('_', ' ')} fit, {INPUTS} inputs", partial(penalised_fit, penalty))
    yield from at_sizes(f"Huber fit, {INPUTS} inputs", huber_fit)
    yield from at_sizes(f"absolute fit, {INPUTS} inputs", absolute_fit, 5)
    yield from at_sizes(f"absolute fit beside R, {INPUTS} inputs", absolute_fit_beside_r, 2, SIZES[1:])
    yield from at_sizes(f"degrees 0 to {TOP_DEGREE} with leave-one-out", all_degrees, 10)
    for strengths in (LAMS, 100):  # as many as the page draws, and the usual length of a path
        task = f"ridge path of {strengths} λ with leave-one-out, {INPUTS} inputs"
        yield from at_sizes(task, partial(ridge_path, strengths), 10)
    yield from at_sizes(f"lasso path with 10-fold CV, {INPUTS} inputs", lasso_path, 5)
    knobs: dict[KnobName, str] = {"size": "size", "lam": "λ"}
    for name, label in knobs.items():
        yield Row(f"opening scene, {label} sweep with 5-fold CV", partial(default_scene, name))
        yield from at_sizes(
            f"classroom {label} sweeps with 5-fold CV, median", partial(classroom, name), sizes=(10, 100)
        )


def main() -> None:
    report(rows(), __doc__)


if __name__ == "__main__":
    main()
