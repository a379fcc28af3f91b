"""fit(recipe, rows): place the basis, run the search, and solve for the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats
from models.design import Design, design_for
from models.errors import Refusal
from models.features import Digits, Features
from models.formula.spell import readable
from models.losses import Squared
from models.penalties import Shrinkage
from models.progress import checkpoint
from models.recipe import Recipe, obstacles
from models.rows import Rows
from models.searches.base import Stage
from models.solvers.lasso import lasso_weights
from models.solvers.ridge import ridge_weights
from models.solvers.robust import is_unique, robust_weights


@dataclass(frozen=True, eq=False)
class Fit:
    """Every model ends as features and weights."""

    recipe: Recipe
    rows: Rows
    design: Design
    coefficients: Floats  # on the design's z

    @property
    def features(self) -> Features:
        return self.design.features

    @cached_property
    def weights(self) -> Floats:
        """The intercept, then one weight a feature, in the features' own units."""
        return self.design.weights(self.coefficients)

    @cached_property
    def fitted(self) -> Floats:
        return self.design.offset + self.design.z @ self.coefficients

    @property
    def residuals(self) -> Floats:
        return self.rows.y - self.fitted

    @cached_property
    def labels(self) -> list[str]:
        """A short plain-text name for each feature."""
        return labels_of(self.features, self.rows.names)

    @property
    def total_loss(self) -> float:
        return float(self.recipe.loss(self.residuals).sum())

    @property
    def total_penalty(self) -> float:
        penalty = self.recipe.penalty
        if not isinstance(penalty, Shrinkage):
            return 0.0
        return penalty.lam * float(penalty.size(self.coefficients[self.design.free :]))

    @property
    def objective(self) -> float:
        return self.total_loss + self.total_penalty

    @property
    def is_minimum_norm(self) -> bool:
        """Whether the data leave some weights undecided, and no penalty decides them."""
        return not isinstance(self.recipe.penalty, Shrinkage) and self.design.free <= len(self.features)

    @property
    def has_equals(self) -> bool:
        """Whether a loss with straight sides lets other weights reach the same objective."""
        if isinstance(self.recipe.loss, Squared):
            return False
        design, (l1, l2) = self.design, _strengths(self.recipe, None)
        y = self.rows.y - design.offset
        return not is_unique(design.z, y, self.coefficients, self.recipe.loss.box, design.free, l1[0], l2[0])

    def predict(self, x: Floats) -> Floats:
        """NaN or infinite where a term is undefined or overflows."""
        return self.design.predict(self.coefficients, x)


def labels_of(features: Features, names: tuple[str, ...]) -> list[str]:
    templates = [term.short or term.formula for term in features.terms(Digits())]
    if len(names) == 1:  # "knot 2(x1)" need not say which input
        templates = [each.removesuffix("(x1)") if each[-5:-4].isdigit() and " " in each else each for each in templates]
    return [readable(each, names) for each in templates]


def fit(recipe: Recipe, rows: Rows) -> Fit:
    return fit_features(recipe, stages(recipe, rows)[-1].features, rows)


def stages(recipe: Recipe, rows: Rows) -> Sequence[Stage]:
    """The features along the way of the recipe's search; `fit_features` turns any of them into a fit."""
    if reasons := obstacles(recipe, rows):
        raise Refusal(reasons[0])
    return recipe.search.stages(recipe, rows)


def fit_features(recipe: Recipe, features: Features, rows: Rows) -> Fit:
    checkpoint()
    design = design_for(recipe, features, rows.x)
    return Fit(recipe, rows, design, solve(recipe, design, rows.y)[0])


def fit_by_hand(best: Fit, weights: Floats) -> Fit:
    """The same features with chosen weights, so that they get the same statistics as the best fit."""
    features, x = best.features, best.rows.x
    values, nothing = features(x), np.zeros(len(features))
    z = np.column_stack([np.ones(len(x)), values])
    design = Design(features, None, nothing, np.eye(len(features)), nothing, z, 0.0, len(weights))
    return Fit(best.recipe, best.rows, design, weights)


def solve(recipe: Recipe, design: Design, y: Floats, lams: Floats | None = None) -> Floats:
    """A row of coefficients for each of `lams`, which default to the recipe's own."""
    z, y, free = design.z, y - design.offset, design.free
    l1, l2 = _strengths(recipe, lams)
    if not isinstance(recipe.loss, Squared):
        root = np.sqrt(len(y)) if free == z.shape[1] else 1.0
        return robust_weights([(z / root, y)], recipe.loss.box, free, l1, l2)[0] / root
    # The free columns are orthogonal to all others, so they are solved on their own.
    level = y.mean()
    unpenalised = np.append(level, (y - level) @ z[:, 1:free] / len(y))
    shrunk = np.empty((len(l1), 0))
    if free < z.shape[1]:
        rest = y - z[:, :free] @ unpenalised
        shrunk = lasso_weights([(z[:, free:], rest)], l1, l2)[0] if l1.any() else ridge_weights(z[:, free:], rest, l2)
    return np.hstack([np.tile(unpenalised, (len(l1), 1)), shrunk])


def _strengths(recipe: Recipe, lams: Floats | None) -> tuple[Floats, Floats]:
    if not isinstance(recipe.penalty, Shrinkage):
        return np.zeros(1), np.zeros(1)
    return recipe.penalty.strengths(np.array([recipe.penalty.lam]) if lams is None else lams)
