"""One recipe refitted along a knob: this gives the error curves, and for λ the coefficient paths."""

from dataclasses import dataclass, replace

import numpy as np

from models.analysis.degrees import all_degrees
from models.analysis.factors import from_factors
from models.analysis.folds import held_out, pooled
from models.analysis.inference import Inference, has_leave_one_out
from models.analysis.knobs import Knob
from models.analysis.refits import Job, along_lams, refitted
from models.analysis.ridge_path import ridge_path
from models.analysis.trials import Outcome, Shrunk, Trial
from models.arrays import Floats
from models.bases.polynomial import Polynomial
from models.data.split import first_points
from models.design import check_size
from models.errors import Refusal
from models.features import Features, labels_of
from models.fitting import Fit, final_design, fit
from models.lazy import cached_property
from models.losses import Loss, Squared
from models.penalties import Curvature, ElasticNet, Lasso, NoPenalty, Ridge, Shrinkage
from models.progress import each
from models.recipe import Recipe
from models.rows import Partition, Rows
from models.searches.base import AllTerms
from models.smoothing import smoother_of
from models.solvers.batches import stacked


@dataclass(frozen=True, eq=False)
class Path:
    """The weights along λ, at the knob's values and wherever the lasso's set of non-zero weights changes."""

    lams: Floats
    weights: Floats  # (lams, features), as the penalty sees them: scaled, and less their target
    features: Features | None  # None where the weights fall on modes of roughness
    names: tuple[str, ...]  # of the inputs

    @cached_property
    def labels(self) -> list[str]:
        if self.features is None:
            return [f"mode {index + 1}" for index in range(self.weights.shape[1])]
        return labels_of(self.features, self.names)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Scores (see Loss.score), one for each of the knob's values; NaN where there is none."""

    knob: Knob
    train: Floats
    test: Floats
    validation: Floats
    cv: Floats
    cv_error: Floats  # its standard error
    loo: Floats  # leave-one-out with the design held fixed, where it has a formula and was asked for
    weight_counts: Floats  # counting the intercept
    path: Path | None = None
    gcv: Floats | None = None  # as an RMSE, along λ for squared loss with the curvature penalty


def sweep(recipe: Recipe, knob: Knob, data: Partition, folds: int = 5, loo: bool = False) -> Sweep:
    """`folds=0` leaves cross-validation out."""
    if knob.name == "points":
        return _along_points(recipe, knob, data, folds, loo)
    if not len(data.train) or (knob.name == "lam" and recipe.search.follows_penalty):
        return plain_sweep(recipe, knob, data, folds, loo)
    trials, path = Trial.all_of(data, folds), None
    if knob.name == "lam":
        outcomes, path = _along_lams(recipe, knob.values, trials, loo)
    else:
        outcomes = _nested(recipe, knob, trials, loo) or _one_by_one(recipe, knob, trials, loo)
    train, test, validation, cv, cv_error, alone, counts = _scores(recipe.loss, trials, outcomes)
    gcv = _gcv(recipe, data.train, knob.values) if knob.name == "lam" else None
    return Sweep(knob, train, test, validation, cv, cv_error, alone, counts, path, gcv)


def _gcv(recipe: Recipe, rows: Rows, lams: Floats) -> Floats | None:
    if not (isinstance(recipe.penalty, Curvature) and has_leave_one_out(recipe, rows)):
        return None
    return np.sqrt(smoother_of(final_design(recipe, rows), rows.y).gcv(lams))


def _path(recipe: Recipe, shrunk: Shrunk, rows: Rows) -> Path:
    curved = isinstance(recipe.penalty, Curvature)  # it sees mixtures of the features, from the smoothest up
    return Path(shrunk.lams, shrunk.weights, None if curved else shrunk.features, rows.names)


def _along_lams(recipe: Recipe, lams: Floats, trials: list[Trial], loo: bool) -> tuple[list[Outcome], Path]:
    penalty, rows = recipe.penalty, trials[0].train
    assert isinstance(penalty, Shrinkage)
    squared, simple = isinstance(recipe.loss, Squared), isinstance(penalty, Ridge | Lasso | ElasticNet)
    fixed = simple and recipe.basis.fixed and recipe.scaling != "whitened" and not any(penalty.toward)
    linear = has_leave_one_out(recipe, rows)
    if squared and fixed and not recipe.is_adaptive and not (loo and linear):
        outcomes, shrunk = from_factors(recipe, trials, lams)
    elif linear:
        outcomes, shrunk = ridge_path(recipe, trials, lams, loo)
    else:
        outcomes, shrunk = along_lams(recipe, trials, lams)
    return outcomes, _path(recipe, shrunk, rows)


def _nested(recipe: Recipe, knob: Knob, trials: list[Trial], loo: bool) -> list[Outcome] | None:
    """Every size from the largest one's design, where that is possible."""
    rows, penalty = trials[0].train, recipe.penalty
    if not (knob.name == "size" and recipe.basis.nested and rows.inputs == 1) or recipe.is_adaptive:
        return None
    if isinstance(recipe.basis, Polynomial) and isinstance(penalty, NoPenalty):
        try:
            check_size(round(knob.values[-1]), len(rows))
            return all_degrees(recipe, trials, knob.values.astype(int), loo)
        except Refusal:  # the lower degrees may still be allowed
            return None
    if not isinstance(penalty, Ridge | Lasso | ElasticNet) or recipe.scaling == "whitened" or any(penalty.toward):
        return None
    smaller = [len(knob.set(recipe, value).basis.place(rows[:1])) for value in knob.values[:-1]]
    largest = knob.set(recipe, knob.values[-1])
    found = refitted([Job(largest, trial, smaller) for trial in trials], loo)
    return [outcome for outcome in found if outcome] if all(found) else None


def _one_by_one(recipe: Recipe, knob: Knob, trials: list[Trial], loo: bool) -> list[Outcome]:
    models = [knob.set(recipe, value) for value in knob.values]
    by_size = knob.name == "size" and isinstance(recipe.search, AllTerms)

    def jobs(trial: Trial) -> list[Job]:
        placed = recipe.basis.at_sizes(knob.values.astype(int).tolist(), trial.train) if by_size else None
        return [Job(model, trial, features=placed[index] if placed else None) for index, model in enumerate(models)]

    by_value = zip(*each(trials, jobs, "Refitting"), strict=True)  # so that a batch holds problems of one size
    found = refitted([job for group in by_value for job in group], loo)
    return [Outcome.joined(found[index :: len(trials)]) for index in range(len(trials))]


def _along_points(recipe: Recipe, knob: Knob, data: Partition, folds: int, loo: bool) -> Sweep:
    groups = [Trial.all_of(replace(data, train=first_points(data, round(value))), folds) for value in knob.values]
    found = iter(refitted([Job(recipe, trial) for trials in groups for trial in trials], loo))
    columns = [_scores(recipe.loss, trials, [Outcome.joined([next(found)]) for _ in trials]) for trials in groups]
    train, test, validation, cv, cv_error, alone, counts = np.hstack(columns)
    return Sweep(knob, train, test, validation, cv, cv_error, alone, counts)


def _scores(loss: Loss, trials: list[Trial], outcomes: list[Outcome]) -> Floats:
    """The rows of a Sweep. A value at which any trial was refused has no scores at all."""
    whole, folds = outcomes[0], outcomes[1:]
    table = np.full((7, len(whole.weight_counts)), np.nan)
    for row, means in ((0, whole.train), (1, whole.scored[0]), (2, whole.scored[-1]), (5, whole.loo)):
        if means is not None:
            table[row] = means
    table = loss.score(table)
    if folds:
        sizes = np.array([np.count_nonzero(trial.held) for trial in trials if trial.held is not None], float)
        table[3:5] = pooled(loss, np.array([fold.scored[0] for fold in folds]), sizes)
    table[6] = whole.weight_counts
    np.copyto(table, np.nan, where=np.isnan(sum(outcome.weight_counts for outcome in outcomes)))
    return table


def plain_sweep(recipe: Recipe, knob: Knob, data: Partition, folds: int = 5, loo: bool = False) -> Sweep:
    """The definition that every faster way must match: refit for each value, and again in each fold."""
    loss = recipe.loss
    shrunk: list[Floats] = []
    features: list[Features] = []

    def scores(value: float) -> list[float]:
        model = knob.set(recipe, value)
        rows = first_points(data, round(value)) if knob.name == "points" else data.train
        try:
            best = fit(model, rows)
            masks = held_out(rows.ids, folds)
            means = each(masks, lambda held: mean_loss(loss, fit(model, rows[~held]), rows[held]))
        except Refusal:
            if knob.name == "lam":
                raise
            return [np.nan] * 7
        if knob.name == "lam":
            shrunk.append(best.coefficients[best.design.free :])
            features[:] = [best.features]
        left_out = Inference(best).leave_one_out if loo else None
        cv = pooled(loss, np.array(means), np.array([held.sum() for held in masks])) if masks else (np.nan, np.nan)
        plain = [best.total_loss / len(rows), mean_loss(loss, best, data.test), mean_loss(loss, best, data.validation)]
        alone = np.nan if left_out is None else loss.score(loss(left_out).mean())
        return [*loss.score(np.array(plain)), *cv, alone, len(best.features) + 1]  # type: ignore[list-item]

    train, test, validation, cv, cv_error, alone, counts = np.array(each(list(knob.values), scores, "Refitting")).T
    path = _path(recipe, Shrunk(features[0], knob.values, stacked(shrunk)), data.train) if shrunk else None
    return Sweep(knob, train, test, validation, cv, cv_error, alone, counts, path)


def mean_loss(loss: Loss, model: Fit, rows: Rows) -> float:
    with np.errstate(all="ignore"):
        return float(loss(rows.y - model.predict(rows.x)).mean()) if len(rows) else np.nan
