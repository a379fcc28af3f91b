"""A search chooses or moves a basis's features before the weights are fitted."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from models.arrays import Floats
from models.features import Features
from models.part import Part
from models.rows import Rows

if TYPE_CHECKING:
    from models.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Stage:
    """The features at one moment of a search. Stages are small and can be pickled."""

    features: Features
    note: str = ""  # what just happened, as plain text
    size: int | None = None  # where it lies on the search's own error curve


class Search(Part):
    size_name: ClassVar[str | None] = None  # when set, it replaces the basis's as the model's size
    follows_penalty: ClassVar[bool] = False  # whether the features that it finds depend on λ

    @abstractmethod
    def stages(self, recipe: "Recipe", rows: Rows) -> Sequence[Stage]:
        """The way to the result, which is the last stage."""

    def sizes(self, recipe: "Recipe", rows: Rows) -> Floats:
        """The values of its size that are worth sweeping."""
        return np.empty(0)

    def obstacle(self, recipe: "Recipe", rows: Rows) -> str | None:
        """Why this search cannot run, and what to do instead."""
        return None


class AllTerms(Search):
    kind: Literal["all"] = "all"
    title = "All terms"
    about = "Use the basis as it is."

    def stages(self, recipe: "Recipe", rows: Rows) -> Sequence[Stage]:
        return [Stage(*step) for step in recipe.basis.steps(rows)]
