"""One knob swept through its values, as a scene for each."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from components.context import Context
from components.views.look import Json, figure_text
from models.analysis.knobs import Knob, KnobName, knob, knob_names, with_penalty
from models.arrays import Floats
from models.bases.base import Bounded
from models.errors import Refusal
from models.part import Part

MOST_FIGURES = 40
USUAL_FIGURES = 10


class Series(Part):
    knob: KnobName
    first: Annotated[Bounded, Field(ge=0)]
    last: Annotated[Bounded, Field(ge=0)]
    count: int = Field(ge=2, le=MOST_FIGURES)

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if self.first == self.last:
            raise ValueError("the first and last values must differ")
        return self


def offered_series(context: Context) -> list[Json]:
    """Each knob of this model, with a range worth showing."""
    offers = []
    for name in [] if context.no_fit else knob_names(context.recipe):
        swept = _knob(context, name)
        values = swept.values
        if name == "size" and not swept.log and len(values) <= 2 * USUAL_FIGURES:
            values = values[values <= max(values[0] + USUAL_FIGURES - 1, swept.current)]
        if len(values) > 1:
            ends = {"first": _rounded(swept, values[0]), "last": _rounded(swept, values[-1])}
            count = len(values) if len(values) <= 2 * USUAL_FIGURES else USUAL_FIGURES
            offers.append({"knob": name, "label": swept.label, "count": count, **ends})
    return offers


def scenes_along(context: Context, series: Series) -> tuple[list[Context], list[str]]:
    """A scene for each value, and a heading that names it."""
    if series.knob not in knob_names(context.recipe):
        raise Refusal("This model has no such setting to sweep.")
    swept = _knob(context, series.knob)
    start = context.scene.edited("display.stage", None).edited("display.by_hand", None)
    recipe = with_penalty(context.recipe) if swept.name == "lam" else context.recipe
    values = list(dict.fromkeys(_rounded(swept, each) for each in _spaced(swept, series)))
    if swept.name == "points":
        if not 1 <= min(values) <= max(values) <= swept.values[-1]:
            raise Refusal(f"There are from 1 to {swept.values[-1]:,.0f} training points to use.")
        scenes = [start.edited("data.split.limit", value) for value in values]
    else:
        scenes = [start.edited("recipe", swept.set(recipe, value)) for value in values]
    headings = [f"{swept.label} = {value if swept.whole else figure_text(value)}" for value in values]
    return [context.with_scene(scene) for scene in scenes], headings


def _knob(context: Context, name: KnobName) -> Knob:
    return knob(with_penalty(context.recipe) if name == "lam" else context.recipe, name, context.data)


def _spaced(swept: Knob, series: Series) -> Floats:
    if not swept.whole and min(series.first, series.last) <= 0:
        raise Refusal(f"{swept.label} must be above 0.")
    every_one = swept.whole and abs(series.last - series.first) < series.count
    by_ratio = swept.log and not every_one and min(series.first, series.last) > 0
    return (np.geomspace if by_ratio else np.linspace)(series.first, series.last, series.count)


def _rounded(swept: Knob, value: float) -> float:
    return round(value) if swept.whole else float(f"{value:.3g}")
