"""The same model fitted to other samples: fresh noise at the same inputs where the truth is known, else a bootstrap."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from models import chance
from models.analysis.inference import has_leave_one_out
from models.analysis.knobs import Knob
from models.arrays import Floats
from models.data.source import Truth
from models.design import Design
from models.errors import Refusal
from models.fitting import final_design, fit
from models.lazy import cached_property
from models.memo import remembered
from models.penalties import Shrinkage
from models.progress import checkpoint, each
from models.recipe import Recipe
from models.rows import Rows
from models.smoothing import sets_its_own_lam
from models.solvers.batches import in_batches
from models.solving import solve_all

DRAWS = 20
FIRST_SEED = 2**31 + 1  # beyond any that a user can set, so no draw repeats the sample on show
MOST_EXACT, MOST_REFITTED = 21, 10  # values of a knob
PLACES, MOST_PLACES = 100, 300


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """The training inputs stay where they are, and their noise is drawn again."""

    rows: Rows
    truth: Truth
    at: Floats  # the inputs at which predictions are judged
    draws: int = DRAWS

    @cached_property
    def samples(self) -> Floats:
        """The targets of each draw, one a row."""
        x, ids = self.rows.x, self.rows.ids
        return self.truth.curve(x) + np.array([self.truth.noise(FIRST_SEED + k, x, ids) for k in range(self.draws)])

    def __repr__(self) -> str:
        """Names it for the memo."""
        parts = (self.rows.x, self.samples, self.at, self.truth.curve(self.at))
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()


@dataclass(frozen=True, eq=False)
class Split:
    """The expected squared error on a new point, in its three parts, for each of a knob's values."""

    values: Floats
    bias_squared: Floats
    variance: Floats
    noise: float
    is_exact: bool  # otherwise it is estimated from the draws

    @property
    def total(self) -> Floats:
        return self.bias_squared + self.variance + self.noise


def judging_places(train: Rows, test: Rows) -> Floats:
    """Evenly across a single input's training range; with several, the test inputs where there are any."""
    if train.inputs > 1:
        return (test if len(test) else train).x[:MOST_PLACES]
    return train.x.min() + np.ptp(train.x) * (np.arange(PLACES)[:, None] + 0.5) / PLACES


def bootstrap_curves(recipe: Recipe, rows: Rows, x: Floats) -> Floats:
    """Predictions at `x` from fits to rows drawn with replacement, one a row."""

    def curve(draw: int) -> Floats:
        picks = (len(rows) * chance.uniform(draw, "bootstrap", np.arange(len(rows)))).astype(int)
        return fit(recipe, rows[np.sort(picks)]).predict(x)

    return np.array(each(range(DRAWS), curve, "Resampling"))


@remembered
def redrawn_curves(recipe: Recipe, experiment: Experiment) -> Floats:
    """Each draw's predictions, one a row."""
    return _predictions(recipe, experiment, None)[:, 0]


def error_split(recipe: Recipe, knob: Knob, experiment: Experiment) -> Split:
    """With too many values to try, a choice of them from the first to the last."""
    # The knob's own setting does not affect the result, so moving along the curve finds it remembered.
    anywhere = knob.set(recipe, knob.values[0])
    most = MOST_EXACT if _is_linear(anywhere, experiment.rows) else MOST_REFITTED
    shares = np.linspace(0, 1, min(most, len(knob.values)))
    if knob.whole and not knob.log:  # most happens at the small sizes, so none of those is skipped
        chosen = np.arange(len(shares)) + (shares**3 * (len(knob.values) - len(shares))).round().astype(int)
    else:
        chosen = (shares * (len(knob.values) - 1)).round().astype(int)
    return _split(anywhere, knob.path, knob.whole, tuple(knob.values[chosen].tolist()), experiment)


@remembered
def _split(recipe: Recipe, path: str, whole: bool, values: tuple[float, ...], experiment: Experiment) -> Split:
    def at_value(value: float) -> Floats:
        try:
            return _parts(recipe.edited(path, round(value) if whole else value), experiment, None)
        except Refusal:
            return np.full((2, 1), np.nan)

    if path == "penalty.lam" and not recipe.search.follows_penalty:
        bias_squared, variance = _parts(recipe, experiment, np.array(values))
    else:
        bias_squared, variance = np.hstack(each(values, at_value, "Resampling"))
    noise = float(experiment.truth.variance(experiment.at).mean())
    return Split(np.array(values), bias_squared, variance, noise, _is_linear(recipe, experiment.rows))


def _parts(recipe: Recipe, experiment: Experiment, lams: Floats | None) -> Floats:
    """Rows of bias² and of variance, with a column for each of `lams`."""
    rows, truth, at = experiment.rows, experiment.truth, experiment.at
    with np.errstate(all="ignore"):
        if not _is_linear(recipe, rows):
            curves = _predictions(recipe, experiment, lams)
            variance = curves.var(axis=0, ddof=1).mean(axis=1)
            # The mean of a few draws still holds some of their variance, which would pass for bias.
            missed = np.square(curves.mean(axis=0) - truth.curve(at)).mean(axis=1) - variance / len(curves)
            return np.array([missed.clip(min=0), variance])
        design = final_design(recipe, rows)
        sensitivity, curve, spread = design.z_at(at), truth.curve(rows.x) - design.offset, truth.variance(rows.x)
        parts = []
        for smoother in _smoothers(recipe, design, lams):
            missed = design.predict(smoother @ curve, at) - truth.curve(at)
            root = np.asarray(np.linalg.qr((smoother * np.sqrt(spread)).T, mode="r"))
            parts.append([np.square(missed).mean(), np.square(sensitivity @ root.T).sum() / len(at)])
        return np.transpose(parts)


def _predictions(recipe: Recipe, experiment: Experiment, lams: Floats | None) -> Floats:
    """(draws, lams, places)."""
    rows, at = experiment.rows, experiment.at
    shared = None if recipe.is_adaptive else final_design(recipe, rows)
    if shared and _is_linear(recipe, rows):
        targets = experiment.samples - shared.offset
        return shared.predict(np.stack([targets @ one.T for one in _smoothers(recipe, shared, lams)], axis=1), at)

    def cases() -> Iterator[tuple[Design, Floats]]:
        for draw, y in enumerate(experiment.samples):
            checkpoint(draw / experiment.draws, "Resampling")
            yield shared or final_design(recipe, replace(rows, y=y)), y

    curves = []
    for batch in in_batches(cases(), lambda case: case[0].z.size):
        solved = solve_all(recipe, batch, lams)
        curves += [design.predict(found, at) for (design, _), found in zip(batch, solved, strict=True)]
    return np.array(curves)


def _is_linear(recipe: Recipe, rows: Rows) -> bool:
    """Whether the coefficients are a fixed matrix times y, which is also what leave-one-out's formula needs."""
    return has_leave_one_out(recipe, rows) and not sets_its_own_lam(recipe)


def _smoothers(recipe: Recipe, design: Design, lams: Floats | None) -> Iterator[Floats]:
    """That matrix, for each of `lams`."""
    free = design.z[:, : design.free].T / len(design.z)
    if not isinstance(recipe.penalty, Shrinkage):
        yield free
        return
    left, strengths, right = design.decomposition
    for lam in [recipe.penalty.lam] if lams is None else lams:
        checkpoint()
        yield np.vstack([free, right.T * (strengths / (strengths**2 + lam)) @ left.T])
