"""One knob swept through its values, as a scene for each."""

import numpy as np

from components.context import Context
from components.views.look import Json, figure_text
from models.analysis.knobs import Knob, KnobName, as_swept, knob, knob_names
from models.arrays import Floats
from models.bases.base import Bounded
from models.errors import Refusal
from models.part import Part
from models.recipe import Recipe

MOST_FIGURES = 40
USUAL_FIGURES = 10


class Series(Part):
    """As typed, so an empty box is None. `_spaced` explains what is wrong in the dialog's own words."""

    knob: KnobName
    first: Bounded | None
    last: Bounded | None
    count: Bounded | None


def offered_series(context: Context) -> list[Json]:
    """Each knob of this model, with a range worth showing."""
    offers = []
    for name in [] if context.no_fit else knob_names(context.recipe):
        swept = _knob(context, name)
        first, last = _rounded(swept, swept.values[0]), _rounded(swept, swept.values[-1])
        if name == "size" and not swept.log:
            last = min(last, max(first + USUAL_FIGURES - 1, swept.current))
        count = last - first + 1 if swept.whole and last - first < 2 * USUAL_FIGURES else USUAL_FIGURES
        if first < last:
            offers.append({"knob": name, "label": swept.label, "first": first, "last": last, "count": count})
    return offers


def scenes_along(context: Context, series: Series) -> tuple[list[Context], list[str]]:
    """A scene for each value, and a heading that names it."""
    if series.knob not in knob_names(context.recipe):
        raise Refusal("This model has no such setting to sweep.")
    swept = _knob(context, series.knob)
    start = context.scene.edited("display.stage", None).edited("display.by_hand", None)
    recipe = as_swept(context.recipe, swept.name)
    values = list(dict.fromkeys(_rounded(swept, each) for each in _spaced(swept, series, recipe)))
    if swept.name == "points":
        scenes = [start.edited("data.split.limit", value) for value in values]
    else:
        scenes = [start.edited("recipe", swept.set(recipe, value)) for value in values]
    headings = [f"{swept.label} = {value if swept.whole else figure_text(value)}" for value in values]
    return [context.with_scene(scene) for scene in scenes], headings


def _knob(context: Context, name: KnobName) -> Knob:
    return knob(as_swept(context.recipe, name), name, context.data)


def _spaced(swept: Knob, series: Series, recipe: Recipe) -> Floats:
    first, last, count = series.first, series.last, series.count
    if first is None or last is None or count is None:
        raise Refusal("Fill in the first value, the last value and the number of figures.")
    if not 2 <= count <= MOST_FIGURES:
        raise Refusal(f"A sweep has from 2 to {MOST_FIGURES} figures.")
    if first == last:
        raise Refusal("The first and last values must differ.")
    if not swept.whole and min(first, last) <= 0:
        raise Refusal(f"{swept.label} must be above 0.")
    low, high = _limits(swept, recipe)
    if not low <= min(first, last) <= max(first, last) <= high:
        raise Refusal(f"{swept.label} can run from {low:,.7g} to {high:,.7g}.")
    every_one = swept.whole and abs(last - first) < count
    by_ratio = swept.log and not every_one and min(first, last) > 0
    return np.geomspace(first, last, int(count)) if by_ratio else np.linspace(first, last, int(count))


def _limits(swept: Knob, recipe: Recipe) -> tuple[float, float]:
    if swept.name == "points":
        return 1, swept.values[-1]
    owner, name = swept.path.split(".")
    hints = recipe.value_at(owner).hints(name)
    return hints["low"], hints["high"]


def _rounded(swept: Knob, value: float) -> float:
    return round(value) if swept.whole else float(f"{value:.3g}")
