"""The settings that can be swept, and the values to try, anchored on the data."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import MAX_FEATURES, Span
from models.bases.polynomial import Polynomial
from models.design import MAX_CELLS, Design
from models.errors import Refusal
from models.fitting import Fit, final_design, fit, stages
from models.losses import Quantile, Squared
from models.penalties import Curvature, ElasticNet, Ridge, Shrinkage
from models.recipe import Recipe
from models.rows import Partition, Rows
from models.smoothing import sets_its_own_lam

KnobName = Literal["size", "lam", "width", "points"]

# How many values a sweep takes: fewer where each costs more, so that the panels keep up with the hand.
SHARED_SIZES = 30  # one design serves them all
PLACED_SIZES = 12  # each has its own design or program
CURVED_SIZES = 6  # and its own modes of roughness; the penalty leaves the size little to decide
LAMS = 41  # one factorisation or path serves them all
SOLVED_LAMS = 21  # each is solved by iteration
DEAR_LAMS = 11  # each repeats a search, or is a large program
LARGE = 100_000  # rows x features


@dataclass(frozen=True, eq=False)
class Knob:
    name: KnobName
    path: str  # of the parameter within the recipe; empty for the number of training points
    label: str
    values: Floats  # rising; whole numbers for a size
    current: float
    log: bool

    @property
    def whole(self) -> bool:
        return self.name in ("size", "points")

    def set(self, recipe: Recipe, value: float) -> Recipe:
        return recipe.edited(self.path, round(value) if self.whole else float(value)) if self.path else recipe


def size_path(recipe: Recipe) -> str | None:
    if recipe.search.size_name:
        return f"search.{recipe.search.size_name}"
    return recipe.basis.size_name and f"basis.{recipe.basis.size_name}"


def knob_names(recipe: Recipe) -> list[KnobName]:
    has: dict[KnobName, object] = {"size": size_path(recipe), "width": hasattr(recipe.basis, "width")}
    return [*(name for name, present in has.items() if present), "lam", "points"]


def as_swept(recipe: Recipe, name: KnobName) -> Recipe:
    """The recipe that a knob turns: along λ with no penalty on, ridge is previewed."""
    return recipe if name != "lam" or isinstance(recipe.penalty, Shrinkage) else recipe.edited("penalty", Ridge())


def knob(recipe: Recipe, name: KnobName, data: Partition) -> Knob:
    """For "lam", the recipe must have a penalty."""
    if name == "points":
        pool = len(data.train) + len(data.spare)
        steps = _whole_steps(min(2, pool), pool, SHARED_SIZES)
        return Knob(name, "", "Training points", steps, len(data.train), pool > 60)
    if name == "lam":
        low, high = lam_range(recipe, data.train)
        current = (fit(recipe, data.train).recipe if sets_its_own_lam(recipe) else recipe).value_at("penalty.lam")
        count = _lam_count(recipe, data.train)
        return Knob(name, "penalty.lam", "λ", np.geomspace(min(low, current), max(high, current), count), current, True)
    path = "basis.width" if name == "width" else size_path(recipe)
    assert path is not None
    owner, field = path.split(".")
    part, current = recipe.value_at(owner), recipe.value_at(path)
    hints, label = part.hints(field), type(part).model_fields[field].title
    if name == "width":
        widths = np.geomspace(hints["low"], hints["high"], _size_count(recipe))
        return Knob(name, path, label, np.union1d(widths, current), current, True)
    if owner == "search":
        return Knob(name, path, label, np.union1d(recipe.search.sizes(recipe, data.train), current), current, False)
    top = max(current, _largest_useful(recipe, path, hints["low"], hints["high"], hints["log"], data.train))
    values = np.union1d(_whole_steps(hints["low"], top, _size_count(recipe)), current)
    if hints["log"] and hints["low"] <= len(data.train) - 1 <= top:
        values = np.union1d(values, len(data.train) - 1)  # the interpolation point, where test error peaks
    return Knob(name, path, label, values, current, hints["log"] and hints["low"] > 0)


def lam_range(recipe: Recipe, rows: Rows) -> tuple[float, float]:
    """Powers of ten: from where the penalty barely acts to where it has flattened the fit."""
    return lam_range_of(recipe, final_design(recipe, rows), rows.y)


def lam_range_of(recipe: Recipe, design: Design, y: Floats) -> tuple[float, float]:
    assert isinstance(recipe.penalty, Shrinkage)
    loss, share, z = recipe.loss, recipe.penalty.absolute_share, design.z[:, design.free :]
    y = y - design.offset
    r = y - (y.mean() if isinstance(loss, Squared) else np.quantile(y, loss.tau if isinstance(loss, Quantile) else 0.5))
    pull = loss.slope(r)
    powers = np.linalg.eigvalsh(z.T @ z if len(z) > z.shape[1] else z @ z.T)
    if not (powers.max(initial=0) > 0 and r @ r > 0):
        return 1e-3, 1e3
    weakest = powers[powers > 1e-13 * powers[-1]][0] / powers[-1]
    stiffness = powers[-1] * (pull @ r) / (2 * r @ r)  # the loss's curvature along the strongest direction
    low, high = stiffness * np.clip(weakest / 100, 1e-12, 1e-4), stiffness * 100
    if share and (all_zero := np.abs(pull @ z).max() / share):
        sparse_low = all_zero * np.clip(math.sqrt(weakest) / 100, 1e-7, 1e-3)
        low, high = (sparse_low, all_zero) if share == 1 else (min(low, sparse_low), all_zero)
    return _decades(low, high)


def anchored_range(anchor: Literal["x", "y"], rows: Rows) -> tuple[float, float]:
    """Powers of ten around the range of the first input, or of the target."""
    length = Span.of(rows.y if anchor == "y" else rows.x[:, 0]).length if len(rows) else 1.0
    return _decades(length / 100, length * (1 if anchor == "y" else 4))


def _decades(low: float, high: float) -> tuple[float, float]:
    first, last = np.clip(np.log10([max(low, 1e-300), max(high, 1e-300)]), -98, 98)
    return float(f"1e{math.floor(first)}"), float(f"1e{math.floor(last) + 1}")


def _lam_count(recipe: Recipe, rows: Rows) -> int:
    if recipe.search.follows_penalty:
        return DEAR_LAMS
    if isinstance(recipe.loss, Squared):
        return SOLVED_LAMS if isinstance(recipe.penalty, ElasticNet) else LAMS
    return DEAR_LAMS if len(rows) * len(stages(recipe, rows)[-1].features) > LARGE else SOLVED_LAMS


def _size_count(recipe: Recipe) -> int:
    """Widths cost what sizes do."""
    if isinstance(recipe.penalty, Curvature):
        return CURVED_SIZES
    shared = recipe.basis.nested and isinstance(recipe.loss, Squared) and isinstance(recipe.penalty, Ridge)
    return SHARED_SIZES if shared or isinstance(recipe.basis, Polynomial) else PLACED_SIZES


def _whole_steps(low: int, high: int, count: int) -> Floats:
    """Single steps at first, where each one shows, and then growing ones."""
    if high - low < count:
        return np.arange(low, high + 1.0)
    return low + np.maximum(np.geomspace(1, high - low + 1, count).round() - 1, np.arange(count))


def _largest_useful(recipe: Recipe, path: str, low: int, high: int, log: bool, rows: Rows) -> int:
    """Some way past the size at which there are as many weights as points, within the limits of size."""

    def terms(size: int) -> float:
        basis = recipe.edited(path, size).basis
        try:
            return math.inf if basis.obstacle(rows) else len(basis.place(sample))
        except Refusal:
            return math.inf

    sample = rows[:: 1 + len(rows) // 500]
    cells = MAX_CELLS // 5 if log else MAX_CELLS  # on so many rows, hundreds of units still would not interpolate
    most = min(MAX_FEATURES, cells // len(rows), max(12, _terms_a_point(recipe, log) * len(rows)))
    if terms(high) <= most:
        return high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if terms(middle) <= most else (low, middle)
    return low


def _terms_a_point(recipe: Recipe, log: bool) -> float:
    if isinstance(recipe.penalty, Curvature):  # a smoother has no second descent to show
        return 1
    if not log:
        return 1.5
    return 30 if isinstance(recipe.loss, Squared) else 8  # wide programs are dear


def hand_ranges(best: Fit) -> Floats:
    """For each weight, a round number that its slider reaches either side of zero, well past the best value."""
    spreads = np.append(1.0, np.ptp(best.features(best.rows.x[:: 1 + len(best.rows) // 1000]), axis=0))
    plausible = Span.of(best.rows.y).length / np.where(spreads > 0, spreads, 1)
    reach = np.maximum(1.5 * np.abs(np.nan_to_num(best.weights)), plausible).clip(1e-98, 1e98)
    unit = 10 ** np.floor(np.log10(reach))
    return unit * np.array([2, 4, 10])[np.searchsorted([2, 4], reach / unit)]
