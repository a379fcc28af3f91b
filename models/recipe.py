"""A recipe is everything about a model that is chosen before the data are seen."""

from typing import Literal

from pydantic import Field

from models.bases import AnyBasis
from models.bases.polynomial import Polynomial
from models.losses import AnyLoss, Squared
from models.part import Part, parameter
from models.penalties import AnyPenalty, Curvature, NoPenalty
from models.rows import Rows
from models.searches import AnySearch
from models.searches.base import AllTerms

Scaling = Literal["none", "standardised", "whitened"]


class Recipe(Part):
    basis: AnyBasis = Field(Polynomial(), discriminator="kind")
    search: AnySearch = Field(AllTerms(), discriminator="kind")
    loss: AnyLoss = Field(Squared(), discriminator="kind")
    penalty: AnyPenalty = Field(NoPenalty(), discriminator="kind")
    scaling: Scaling = parameter(
        "standardised",
        "Scaling",
        "What the penalty sees: the features as they are, each with unit spread, or also uncorrelated.",
        options={"none": "None", "standardised": "Standardised", "whitened": "Whitened"},
        folded=True,
    )

    @property
    def is_adaptive(self) -> bool:
        """Whether the features depend on y, which voids the formulas for leave-one-out and error bars."""
        return self.basis.is_adaptive or not isinstance(self.search, AllTerms)


def obstacles(recipe: Recipe, rows: Rows) -> list[str]:
    """Why the recipe cannot be fitted to these rows: each is a fact of mathematics or a limit of size, with a fix."""
    if not len(rows):
        return ["There are no training points yet. Add one to get a fit."]
    found = [recipe.basis.obstacle(rows), recipe.search.obstacle(recipe, rows)]
    if isinstance(recipe.penalty, Curvature):
        found.append(recipe.penalty.obstacle(recipe.basis, rows))
    return [reason for reason in found if reason]
