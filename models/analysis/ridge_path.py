"""λ under squared loss with no lasso: one decomposition a trial gives the weights, the errors and leave-one-out."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from models.analysis.inference import smoothers
from models.analysis.trials import Outcome, Shrunk, Trial, scored_by, summed_loss
from models.arrays import Floats
from models.design import Design
from models.fitting import final_design
from models.progress import each
from models.recipe import Recipe
from models.rows import Rows
from models.solvers.ridge import loo_by_blocks, residual_squares, ridge_weights
from models.solving import penalised_problem


def ridge_path(recipe: Recipe, trials: Sequence[Trial], lams: Floats, loo: bool) -> tuple[list[Outcome], Shrunk]:
    def fold(trial: Trial) -> Outcome:
        design, coefficients = _solved(recipe, trial.train, lams)
        return Outcome(scored_by(recipe.loss, trial, design, coefficients), counts)

    rows = trials[0].train
    design, coefficients = _solved(recipe, rows, lams)
    counts = np.full(len(lams), len(design.features) + 1.0)
    smoother = *smoothers(recipe, design, lams), rows.y - design.offset
    alone = None
    if loo:
        with np.errstate(over="ignore"):
            alone = reduce(np.add, (summed_loss(recipe.loss, part) for part in loo_by_blocks(*smoother))) / len(rows)
    scored = scored_by(recipe.loss, trials[0], design, coefficients)
    whole = Outcome(scored, counts, residual_squares(*smoother) / len(rows), alone)
    return [whole, *each(trials[1:], fold, "Refitting")], Shrunk(design.features, lams, coefficients[:, design.free :])


def _solved(recipe: Recipe, rows: Rows, lams: Floats) -> tuple[Design, Floats]:
    design = final_design(recipe, rows)
    coefficients = np.empty((len(lams), design.z.shape[1]))
    coefficients[:, : design.free], (_, rest) = penalised_problem(design, rows.y)
    coefficients[:, design.free :] = ridge_weights(design.decomposition, rest, lams)
    return design, coefficients
