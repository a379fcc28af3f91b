"""One model's k-fold cross-validation, keeping each fold's fit."""

from dataclasses import dataclass

import numpy as np

from models.analysis.folds import held_out, pooled
from models.analysis.sweep import mean_loss
from models.arrays import Flags, Floats
from models.errors import Refusal
from models.fitting import Fit, fit
from models.progress import each
from models.recipe import Recipe
from models.rows import Rows


@dataclass(frozen=True, eq=False)
class Folds:
    held: Flags  # the rows that the chosen fold holds out
    model: Fit  # fitted without them
    curves: Floats  # each fold's predictions at the inputs asked for
    scores: Floats  # on each fold's held-out rows
    score: float  # over all of them


def cross_validated(recipe: Recipe, rows: Rows, folds: int, chosen: int, x: Floats) -> Folds:
    """`chosen` counts from 0, and stops at the last fold."""
    masks = held_out(rows.ids, folds)
    if not masks:
        raise Refusal("There are too few training points to hold any out. Add some more.")
    held = masks[min(chosen, len(masks) - 1)]
    model = fit(recipe, rows[~held])

    def outcome(mask: Flags) -> Floats:
        own = model if mask is held else fit(recipe, rows[~mask])
        return np.append(mean_loss(recipe.loss, own, rows[mask]), own.predict(x))

    table = np.array(each(masks, outcome, "Refitting"))
    score, _ = pooled(recipe.loss, table[:, 0], np.sum(masks, axis=1))
    return Folds(held, model, table[:, 1:], recipe.loss.score(table[:, 0]), float(score))
