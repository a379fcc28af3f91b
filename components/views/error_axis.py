"""Errors on a log axis with a marked floor for zero, against a knob."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from components.views.look import Json, Look, faded, figure_text, padded
from components.views.panel import AxisHandle, Edits
from models.analysis.choosing import Method
from models.analysis.knobs import Knob
from models.analysis.sweep import Sweep
from models.arrays import Floats
from models.recipe import Recipe

TICK_STEPS = (np.arange(1, 10, 0.1), np.arange(1, 10, 0.5), np.arange(1, 10), [1, 2, 5], [1, 3], [1])
FLOOR = "≈ 0"  # the tick that stands for zero
SHORT_NAMES = {"cv": "CV", "loo": "leave-one-out", "validation": "validation"}


@dataclass(frozen=True)
class ErrorAxis:
    low: float
    high: float
    floored: bool  # whether `low` stands for zero

    @classmethod
    def over(cls, curves: list[Floats], zero: float, reach: float = 30) -> Self:
        """It spans `reach` times the errors' typical size either way; wilder ones leave the plot."""
        values = np.concatenate(curves)
        values = values[np.isfinite(values)]
        positive = values[values > zero]
        if not len(positive):
            return cls(1e-3, 1, True)
        typical = max(each[each > zero].min() for each in curves if (each > zero).any())
        shown = positive[positive >= typical / reach]
        floored = len(shown) < len(values)
        return cls(shown.min() / (4 if floored else 1.1), min(shown.max(), typical * reach) * 1.15, floored)

    def placed(self, errors: Floats) -> Floats:
        return np.clip(errors, self.low, self.high * 1e3)

    def axis(self, look: Look, title: str, most_ticks: int = 6, **more: Any) -> Json:
        ticks = log_ticks(self.low * (2 if self.floored else 1), self.high, most_ticks)
        texts = [figure_text(tick) for tick in ticks]
        if self.floored:
            ticks, texts = [self.low, *ticks], [FLOOR, *texts]
        bottom = self.low / (self.high / self.low) ** 0.04
        return look.axis(title, bottom, self.high, log=True, tickvals=ticks, ticktext=texts, **more)


def log_ticks(low: float, high: float, most: int) -> list[float]:
    decades = 10.0 ** np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in TICK_STEPS:
        marks = np.outer(decades, steps).ravel()
        marks = marks[(low <= marks) & (marks <= high)]
        if len(marks) <= most:
            break
    ticks = [float(f"{mark:.2g}") for mark in marks]
    if len(ticks) < 2 and high / low < 10:  # round values are too sparse here
        return sorted({float(f"{low * (high / low) ** share:.2g}") for share in (0.2, 0.8)})
    return ticks[:: math.ceil(len(ticks) / most) or 1]


def knob_axis(look: Look, knob: Knob, **more: Any) -> Json:
    if not knob.log:
        low, high = padded(knob.values, 0.03)
        whole: Json = {"dtick": 1} if len(knob.values) < 8 and np.ptp(knob.values) < 8 else {}
        return look.axis(knob.label, low, high, **whole, **more)
    low, high = 10 ** np.array(padded(np.log10(knob.values), 0.02))
    ticks = log_ticks(low, high, 6)
    texts = [f"10<sup>{figure_text(round(math.log10(t)))}</sup>" if _is_far_power(t) else f"{t:g}" for t in ticks]
    return look.axis(knob.label, low, high, log=True, tickvals=ticks, ticktext=texts, **more)


def on_axis(knob: Knob, value: float) -> float:
    """Annotations on a log axis are placed by the logarithm."""
    return math.log10(value) if knob.log else value


def held_out_traces(look: Look, sweep: Sweep, method: Method, scores: Floats, axis: ErrorAxis) -> list[Json]:
    """The curve that the size or λ is chosen on; k-fold's has a band of one standard error."""
    x, colour = sweep.knob.values, look.validation if method == "validation" else look.cv
    name = SHORT_NAMES[method] if np.isfinite(scores).any() else ""
    spread = sweep.cv_error if method == "cv" else np.full(len(x), np.nan)
    with np.errstate(all="ignore"):
        low, high = axis.placed(scores - spread), axis.placed(scores + spread)
    band = look.band("spread", x, low, high, faded(colour, 0.13))
    gcv = [] if sweep.gcv is None else [look.line("gcv", x, axis.placed(sweep.gcv), look.validation, 2, "GCV", "dot")]
    return [band, *gcv, look.line("held", x, axis.placed(scores), colour, 2.2, name)]


def knob_handle(knob: Knob, recipe: Recipe, swept: Recipe) -> AxisHandle:
    """`swept` differs from `recipe` where the curve previews a penalty; a click then turns it on."""
    if knob.name == "points":
        return AxisHandle("data.split.limit", knob.values.astype(int).tolist())
    edits: Edits = [] if swept == recipe else [("recipe.penalty", swept.penalty.model_dump())]
    owner, name = knob.path.split(".")
    edits += [(f"recipe.{owner}.{other}", value) for other, value in swept.value_at(owner).resets(name).items()]
    values = knob.values.astype(int).tolist() if knob.whole else None
    return AxisHandle(f"recipe.{knob.path}", values, edits, (float(knob.values[0]), float(knob.values[-1])))


def _is_far_power(tick: float) -> bool:
    return f"{tick:e}".startswith("1.000") and not 0.01 <= tick <= 100
