"""One recipe refitted along a knob: this gives the error curves, and for λ the coefficient paths."""

from dataclasses import dataclass

import numpy as np

from models.analysis.folds import held_out, pooled
from models.analysis.inference import Inference
from models.analysis.knobs import Knob
from models.arrays import Floats
from models.data.split import first_points
from models.errors import Refusal
from models.fitting import Fit, fit
from models.losses import Loss
from models.progress import each
from models.recipe import Recipe
from models.rows import Partition, Rows


@dataclass(frozen=True, eq=False)
class Path:
    """The weights along λ, at the knob's values and wherever the lasso's set of non-zero weights changes."""

    lams: Floats
    weights: Floats  # (lams, features), as the penalty sees them: scaled, and less their target
    labels: list[str]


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


def sweep(recipe: Recipe, knob: Knob, data: Partition, folds: int = 5, loo: bool = False) -> Sweep:
    """`folds=0` leaves cross-validation out."""
    return plain_sweep(recipe, knob, data, folds, loo)


def plain_sweep(recipe: Recipe, knob: Knob, data: Partition, folds: int = 5, loo: bool = False) -> Sweep:
    """The definition that every faster way must match: refit for each value, and again in each fold."""
    loss = recipe.loss
    shrunk, labels = [], []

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
            labels[:] = best.labels
        left_out = Inference(best).leave_one_out if loo else None
        cv = pooled(loss, np.array(means), np.array([held.sum() for held in masks])) if masks else (np.nan, np.nan)
        plain = [best.total_loss / len(rows), mean_loss(loss, best, data.test), mean_loss(loss, best, data.validation)]
        alone = np.nan if left_out is None else loss.score(loss(left_out).mean())
        return [*loss.score(np.array(plain)), *cv, alone, len(best.features) + 1]  # type: ignore[list-item]

    train, test, validation, cv, cv_error, alone, counts = np.array(each(list(knob.values), scores, "Refitting")).T
    path = Path(knob.values, np.array(shrunk), labels) if knob.name == "lam" else None
    return Sweep(knob, train, test, validation, cv, cv_error, alone, counts, path)


def mean_loss(loss: Loss, model: Fit, rows: Rows) -> float:
    with np.errstate(all="ignore"):
        return float(loss(rows.y - model.predict(rows.x)).mean()) if len(rows) else np.nan
