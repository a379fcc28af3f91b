"""Picking a knob's value from its sweep. The test points are never consulted."""

from typing import Literal

import numpy as np

from models.analysis.sweep import Sweep
from models.arrays import Floats
from models.part import Part, parameter

Method = Literal["cv", "loo", "validation"]
METHOD_NAMES = {"cv": "cross-validation", "loo": "leave-one-out", "validation": "validation"}


class Choosing(Part):
    method: Method = parameter(
        "cv",
        "Judge by",
        "k-fold repeats everything inside each fold. Leave-one-out keeps the features and their scaling fixed, and "
        "needs squared error with ridge or no penalty. Validation needs a validation share.",
        options={"cv": "k-fold CV", "loo": "Leave-one-out", "validation": "Validation set"},
        folded=True,
    )
    folds: int = parameter(
        5, "Folds, k", "How many parts the training points are cut into.", low=2, high=20, folded=True
    )
    one_standard_error: bool = parameter(
        False,
        "One-standard-error rule",
        "Pick the simplest model whose cross-validated error is within one standard error of the lowest.",
        folded=True,
    )


def judged(sweep: Sweep, wanted: Method) -> tuple[Method, Floats]:
    """The wanted method's scores, or k-fold's where it has none."""
    scores = {"cv": sweep.cv, "loo": sweep.loo, "validation": sweep.validation}[wanted]
    return (wanted, scores) if np.isfinite(scores).any() else ("cv", sweep.cv)


def simplest_first(sweep: Sweep) -> np.ndarray:
    """A small size is simple; so is a large λ or width."""
    order = np.arange(len(sweep.knob.values))
    return order if sweep.knob.name == "size" else order[::-1]


def best_index(sweep: Sweep, choosing: Choosing) -> int | None:
    method, scores = judged(sweep, choosing.method)
    if not np.isfinite(scores).any():
        return None
    lowest = np.nanargmin(scores)
    slack = sweep.cv_error[lowest] if choosing.one_standard_error and method == "cv" else 0.0
    good_enough = scores[lowest] + np.nan_to_num(slack) + 1e-9 * np.nanmax(sweep.train)  # the last is round-off
    return next(int(i) for i in simplest_first(sweep) if scores[i] <= good_enough)
