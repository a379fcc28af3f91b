"""Forward, backward and best-subset selection side by side, and the size that F-tests choose."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from models.arrays import Floats
from models.errors import Refusal
from models.progress import each
from models.recipe import Recipe, obstacles
from models.rows import Rows
from models.searches.base import AllTerms
from models.searches.selection import Backward, BestSubset, Forward, Selecting, choices
from models.solvers.best_subset import BestSubsets
from models.solvers.stepwise import Members
from models.solvers.subset_records import PERFECT

F_TEST_CAVEAT = "Each term was picked for looking good, so these p-values are optimistic."


@dataclass(frozen=True, eq=False)
class Method:
    """Sequences are indexed by size, from 0 to the rank."""

    kind: str  # of the search
    title: str
    members: tuple[Members, ...]  # indices into the comparison's labels
    rss: Floats
    redundant: Members
    p_values: Floats  # of the step up from the size below; NaN at 0, and where no noise is left to judge by
    f_test_size: int
    proven: tuple[bool, ...] | None  # None for a greedy method, which proves nothing
    never_tried: int | None  # of the 2^p subsets


@dataclass(frozen=True, eq=False)
class Comparison:
    labels: list[str]
    methods: list[Method]
    missing: str | None  # why best subset is not among them


def compare_subsets(recipe: Recipe, rows: Rows, level: float = 0.05) -> Comparison:
    """Over the terms of the recipe's basis, whatever its own search. `level` is that of each F-test."""
    if reasons := obstacles(Recipe(basis=recipe.basis, search=AllTerms()), rows):
        raise Refusal(reasons[0])
    missing = BestSubset().obstacle(recipe, rows)
    searches: list[Selecting] = [Forward(), Backward()] if missing else [Forward(), Backward(), BestSubset()]
    found = each(searches, lambda search: choices(search.kind, recipe.basis, rows))
    methods = []
    for search, selection in zip(searches, (one.selection for one in found), strict=True):
        p_values = step_p_values(selection.rss, len(rows))
        size = f_test_size(p_values, level, downward=isinstance(search, Backward))
        proof = (selection.proven, selection.never_tried) if isinstance(selection, BestSubsets) else (None, None)
        chosen = (selection.members, selection.rss, selection.redundant)
        methods.append(Method(search.kind, search.title, *chosen, p_values, size, *proof))
    return Comparison(found[0].labels, methods, missing)


def step_p_values(rss: Floats, count: int) -> Floats:
    """F = (RSS[k-1] - RSS[k]) / (RSS[k] / (N - k - 1)), on 1 and N - k - 1 degrees of freedom."""
    rss = np.maximum(rss, 1e3 * PERFECT * rss[0])  # a fall from round-off to less round-off is no gain
    spare = count - 1.0 - np.arange(1, len(rss))
    with np.errstate(all="ignore"):
        ratios = np.maximum(-np.diff(rss), 0) * spare / rss[1:]
        return np.append(np.nan, np.where(spare > 0, fdtrc(1, spare, ratios), np.nan))


def f_test_size(p_values: Floats, level: float, downward: bool = False) -> int:
    """Going up, stop before the first step that is not significant; going down, at the first that is."""
    significant = p_values[1:] < level
    if downward:
        return int(np.flatnonzero(significant).max(initial=-1)) + 1
    return int(np.append(significant, False).argmin())
