"""Is this fit too stiff, about right or overfitting? Judged against its neighbours, on held-out training points."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.analysis.choosing import METHOD_NAMES, Choosing, best_index, judged
from models.analysis.knobs import Knob, KnobName, as_swept, knob_names
from models.analysis.scores import zero_level
from models.analysis.sweep import Sweep, sweep
from models.bases.splines import NaturalSpline
from models.errors import Refusal
from models.penalties import Shrinkage
from models.recipe import Recipe
from models.rows import Partition

CLEARLY = 1.1  # a rival must cut the error by this factor to be worth a change
FEWEST_POINTS = 4
FEW_INPUTS = 5

Sweeper = Callable[[Recipe, KnobName], Sweep]


@dataclass(frozen=True)
class Verdict:
    kind: Literal["stiff", "right", "overfit", "unknown"]
    sentence: str


def verdict_on(recipe: Recipe, data: Partition, choosing: Choosing, sweep_of: Sweeper) -> Verdict:
    """`sweep_of` lets the caller share sweeps that it has already made."""
    rows = data.train
    if len(rows) < FEWEST_POINTS:
        return Verdict("unknown", "There are too few training points to judge this fit. Add some more.")
    own = [name for name in knob_names(recipe) if name in ("size", "width")][:1]
    penalised = isinstance(recipe.penalty, Shrinkage)
    knobs: list[KnobName] = ["lam", *own] if penalised or not own else [*own]
    first = sweep_of(as_swept(recipe, knobs[0]), knobs[0])
    itself = first
    if (
        not (penalised or own)
        or getattr(recipe.basis, "positions", None)
        or first.knob.current not in first.knob.values
    ):
        as_it_is = Knob("points", "", "", np.array([len(rows)]), len(rows), log=False)
        itself = sweep(recipe, as_it_is, data, choosing.folds, choosing.method == "loo")
    method, scores = judged(itself, choosing.method)
    here = int(np.abs(itself.knob.values - itself.knob.current).argmin())
    error, train, name = scores[here], itself.train[here], recipe.loss.score_name
    if not np.isfinite(error):
        return Verdict("unknown", "This fit cannot be judged: it has no finite error on held-out points.")
    if error <= 100 * zero_level(rows.y):
        return Verdict("right", "The points lie exactly on a curve of this kind, so even held-out ones are hit.")

    def advice(rivals: Sweep, rival: str = "") -> tuple[float, Verdict] | None:
        best = best_index(rivals, choosing.edited("one_standard_error", False))
        if best is None or not (lower := judged(rivals, method)[1][best]) * CLEARLY < error:
            return None
        change = rival or "ridge with " * (rivals.knob.name == "lam" and not penalised) + _setting(rivals.knob, best)
        gain = f"{change} would cut the {METHOD_NAMES[method]} {name} from {error:.3g} to {lower:.3g}"
        if rivals.train[best] < train:
            return lower, Verdict("stiff", f"Too stiff: it misses a pattern in the points, and {gain}.")
        return lower, Verdict("overfit", f"Overfitting: it follows the noise, and {gain}.")

    options = [advice(first), *(advice(sweep_of(recipe, each)) for each in knobs[1:])]
    if not any(options) and not own and rows.inputs <= FEW_INPUTS:
        with contextlib.suppress(Refusal):
            bendy = Recipe(basis=NaturalSpline(), loss=recipe.loss)
            options.append(advice(sweep_of(bendy, "size"), "a natural spline"))
    if found := [each for each in options if each]:
        return min(found, key=lambda each: each[0])[1]
    tried = " or ".join({"lam": "λ"}.get(each, each) for each in knobs)
    near = f"no other {tried} clearly beats its {METHOD_NAMES[method]} {name} of {error:.3g}"
    return Verdict("right", f"About right for this basis: {near}.")


def _setting(knob: Knob, index: int) -> str:
    label = knob.label
    return f"{label if label == 'λ' else label.lower()} = {knob.values[index]:.{6 if knob.whole else 2}g}"
