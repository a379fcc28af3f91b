"""Searches that keep some of a basis's terms. They choose by least squares, whatever then fits the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import Basis
from models.bases.chosen import Chosen
from models.bases.mars import Mars
from models.errors import Refusal
from models.features import Features, labels_of
from models.memo import remembered
from models.part import parameter
from models.rows import Rows
from models.searches.base import Search, Stage
from models.solvers.best_subset import MAX_COLUMNS, BestSubsets, best_subsets
from models.solvers.stepwise import Members, Selection, backward, forward

if TYPE_CHECKING:
    from models.recipe import Recipe

MOST_NAMED = 6
SOLVERS = {"forward": forward, "backward": backward, "best_subset": best_subsets}


@dataclass(frozen=True, eq=False)
class Choices:
    """One search's subset at every size."""

    pool: Features
    labels: list[str]
    selection: Selection

    def stage(self, size: int, note: str) -> Stage:
        members = self.selection.members[size]
        # The whole pool keeps its twin, and with it the accuracy of a plain fit.
        return Stage(self.pool if size == len(self.pool) else Chosen(self.pool, members), note, size)

    def named(self, members: Members) -> str:
        more = f" and {len(members) - MOST_NAMED} more" if len(members) > MOST_NAMED else ""
        return ", ".join(self.labels[index] for index in members[:MOST_NAMED]) + more

    def step_to(self, size: int) -> str:
        """The term that this size has and the one below lacks."""
        return self.named(tuple(set(self.selection.members[size]) - set(self.selection.members[size - 1])))


@remembered
def choices(kind: str, basis: Basis, rows: Rows) -> Choices:
    """The size is not among the arguments, so one search serves a whole sweep."""
    from models.design import check_size  # design imports the recipe, which imports the searches

    pool = basis.place(rows)
    check_size(len(pool), len(rows))
    with np.errstate(all="ignore"):
        values = pool(rows.x)
    if not np.isfinite(values).all():
        raise Refusal("Some terms overflow on these inputs. Map x to [−1, 1], or use lower powers.")
    return Choices(pool, labels_of(pool, rows.names), SOLVERS[kind](values, rows.y))


def size_parameter(high: int) -> Any:
    return parameter(3, "Terms kept", "How many terms to keep, besides the constant.", low=0, high=high)


class Selecting(Search):
    size_name = "size"

    kind: str
    size: int

    def stages(self, recipe: "Recipe", rows: Rows) -> Sequence[Stage]:
        found = choices(self.kind, recipe.basis, rows)
        rank, redundant = found.selection.rank, found.selection.redundant
        *way, last = self.way(found, min(self.size, rank))
        notes = [last.note]
        if self.size > rank:
            notes.append(f"No more than {rank} can be kept.")
        if redundant:
            notes.append(f"Redundant on these points, given the other terms: {found.named(redundant)}.")
        return [*way, Stage(last.features, " ".join(notes))]

    def way(self, found: Choices, size: int) -> list[Stage]:
        steps = (found.stage(each, self.note(found, each)) for each in range(1, size + 1))
        return [found.stage(0, "Start with the constant."), *steps]

    def note(self, found: Choices, size: int) -> str:
        return f"Added {found.step_to(size)}."

    def sizes(self, recipe: "Recipe", rows: Rows) -> Floats:
        return np.arange(min(len(recipe.basis.place(rows)), len(rows) - 1, self.hints("size")["high"]) + 1.0)


class Forward(Selecting):
    kind: Literal["forward"] = "forward"
    title = "Forward stepwise"
    about = "Start with the constant, and keep adding the term that lowers the squared error most."

    size: int = size_parameter(100)


class Backward(Selecting):
    kind: Literal["backward"] = "backward"
    title = "Backward stepwise"
    about = "Start with every term, and keep removing the one that raises the squared error least."

    size: int = size_parameter(100)

    def way(self, found: Choices, size: int) -> list[Stage]:
        rank = found.selection.rank
        start = "every term that is not redundant" if found.selection.redundant else "every term"
        steps = (found.stage(each - 1, f"Removed {found.step_to(each)}.") for each in range(rank, size, -1))
        return [found.stage(rank, f"Start with {start}."), *steps]


class BestSubset(Selecting):
    kind: Literal["best_subset"] = "best_subset"
    title = "Best subset"
    about = "The subset of this size with the least squared error. Bounds rule out most subsets without trying them."

    size: int = size_parameter(MAX_COLUMNS)

    def note(self, found: Choices, size: int) -> str:
        best = found.selection
        assert isinstance(best, BestSubsets)
        members = found.named(best.members[size])
        if not best.proven[size]:
            return f"Size {size}, best found, not proven: {members}. The search ran out of its budget."
        spared = f" Of {2 ** len(found.pool):,} subsets of all sizes, {best.never_tried:,} were never tried."
        return f"Best of size {size}: {members}." + spared * bool(best.never_tried)

    def obstacle(self, recipe: "Recipe", rows: Rows) -> str | None:
        basis = recipe.basis
        try:
            if isinstance(basis, Mars):  # placing it is a search of its own, too slow to ask of every option
                count = basis.max_terms - 1
            else:
                count = 0 if basis.obstacle(rows) else len(basis.place(rows))
        except Refusal:
            return None  # the fit reports the basis's own fault
        if count > MAX_COLUMNS:
            return f"Best subset takes up to {MAX_COLUMNS} terms, and this basis has {count:,}. Use forward stepwise."
        return None
