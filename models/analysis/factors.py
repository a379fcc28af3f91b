"""Cross-validation along λ from one pass over the rows, for squared loss and features that no fold can change.

A triangular factor of [1, features, y] holds every sum of squares of its rows. Stacking the factors of the other
folds gives a fold's training problem, and its own factor gives its error.
"""

from collections.abc import Sequence

import numpy as np

from models.analysis.trials import Outcome, Shrunk, Trial
from models.arrays import EPSILON, Floats
from models.design import check_size
from models.features import Features
from models.fitting import stages
from models.part import LARGEST
from models.penalties import Shrinkage
from models.recipe import Recipe
from models.rows import Rows
from models.solvers.batches import Problem, lengths, stacked, triangular_factor
from models.solvers.lasso import lasso_weights, lasso_with_knots
from models.solvers.ridge import decomposed, ridge_weights


def from_factors(recipe: Recipe, trials: Sequence[Trial], lams: Floats) -> tuple[list[Outcome], Shrunk]:
    """For standardised or unscaled features that are shrunk toward zero."""
    data = trials[0].data
    features = stages(recipe, data.train)[-1].features
    width = len(features)
    check_size(width, len(data.train))
    # Measuring from a middle value keeps the digits of a column that is far from zero.
    cells = _table(features, data.train)
    sample = np.sort(cells[:: 1 + len(cells) // 9], axis=0)
    shift = sample[len(sample) // 2]
    shift[0], origin = 0, shift[1:]
    cells -= shift
    folds = [trial.held.nonzero()[0] for trial in trials if trial.held is not None] or [np.arange(len(cells))]
    sizes = np.array([len(places) for places in folds])
    parts = (cells.take(places, axis=0) for places in folds)
    held = stacked([part if len(part) <= width + 2 else triangular_factor(part) for part in parts])
    kept = np.arange(len(folds)) != np.arange(-1, len(trials) - 1)[:, None]
    training = stacked([triangular_factor(held[chosen].reshape(-1, width + 2)) for chosen in kept])
    means, centred = training[:, 0, 1:] / training[:, 0, :1], training[:, 1:, 1:]
    spread = lengths(centred[..., :-1], 1) / np.sqrt(kept @ sizes)[:, None]
    rounding = 16 * EPSILON * (4 * np.abs(means[:, :-1]) + np.abs(means + origin)[:, :-1])
    varies = centred[..., :-1].any(axis=1) & (spread > np.maximum(rounding, 1 / LARGEST))
    scale = varies / (spread if recipe.scaling == "standardised" else 1)
    problems = list(zip(centred[..., :-1] * scale[:, None], centred[..., -1], strict=True))
    weights, shrunk = _solved(recipe, features, problems, lams)

    slopes = weights * scale[:, None]
    intercepts = means[:, -1:] - np.matvec(slopes, means[:, :-1])
    misses = np.concatenate([intercepts[..., None], slopes, np.full((*intercepts.shape, 1), -1)], axis=2)

    def mean_square(miss: Floats, rows_factor: Floats, count: Floats | int) -> Floats:
        residuals = miss @ rows_factor.mT
        return np.vecdot(residuals, residuals) / count

    def score(rows: Rows) -> Floats:
        if not len(rows):
            return counts * np.nan
        return mean_square(misses[0], triangular_factor(_table(features, rows) - shift), len(rows))

    counts = np.full(len(lams), width + 1.0)
    with np.errstate(all="ignore"):
        scored = [score(rows) for rows in trials[0].scored]
        whole = Outcome(scored, counts, mean_square(misses[0], training[0], len(data.train)))
        errors = mean_square(misses[1:], held, sizes[:, None])
    return [whole, *(Outcome([error], counts) for error in errors)], shrunk


def _table(features: Features, rows: Rows) -> Floats:
    cells = np.empty((len(rows), len(features) + 2))
    cells[:, 0], cells[:, 1:-1], cells[:, -1] = 1, features(rows.x), rows.y
    return cells


def _solved(recipe: Recipe, features: Features, problems: list[Problem], lams: Floats) -> tuple[Floats, Shrunk]:
    assert isinstance(recipe.penalty, Shrinkage)
    l1, l2 = recipe.penalty.strengths(lams)
    if not l2.any():
        weights, knots = lasso_with_knots(problems, l1)
        return weights, Shrunk(features, lams, weights[0]).with_knots(knots)
    if l1.any():
        weights = lasso_weights(problems, l1, l2)
    else:
        weights = np.array([ridge_weights(decomposed(z), y, l2) for z, y in problems])
    return weights, Shrunk(features, lams, weights[0])
