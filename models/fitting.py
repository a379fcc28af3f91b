"""fit(recipe, rows): place the basis, run the search, and solve for the weights."""

from collections.abc import Sequence

import numpy as np

from models.arrays import Floats
from models.bases.smoothing_spline import DataCubics
from models.design import Design, design_for
from models.errors import Refusal
from models.features import Features, labels_of
from models.lazy import cached_property
from models.losses import Squared
from models.penalties import Shrinkage
from models.progress import checkpoint
from models.recipe import Recipe, obstacles
from models.rows import Rows
from models.searches.base import Stage
from models.smoothing import banded_smoother, settled, settled_by
from models.solvers.banded_spline import BandedSmoother
from models.solvers.uniqueness import is_unique
from models.solving import solve, strengths_of


class Fit:
    """Every model ends as features and weights."""

    def __init__(self, recipe: Recipe, rows: Rows, design: Design, coefficients: Floats) -> None:
        self.recipe, self.rows, self.features = recipe, rows, design.features
        self._solution = design, coefficients

    @property
    def design(self) -> Design:
        return self._solution[0]

    @property
    def coefficients(self) -> Floats:
        """On the design's z."""
        return self._solution[1]

    @cached_property
    def weights(self) -> Floats:
        """The intercept, then one weight a feature, in the features' own units."""
        return self.design.weights(self.coefficients)

    @property
    def spellings(self) -> list[tuple[Features, Floats]]:
        """The ways to print it, best first, each as features and their weights."""
        twin = self.design.twin
        if not twin or not twin.spellings:
            return [(self.features, self.weights)]
        on_columns = self.design.on_columns(self.coefficients)
        return [(features, to_weights @ on_columns) for features, to_weights in twin.spellings]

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
        design, (l1, l2) = self.design, strengths_of(self.recipe, None)
        y = self.rows.y - design.offset
        return not is_unique(design.z, y, self.coefficients, self.recipe.loss.box, design.free, l1[0], l2[0])

    def predict(self, x: Floats) -> Floats:
        """NaN or infinite where a term is undefined or overflows."""
        return self.design.predict(self.coefficients, x)


class SplineFit(Fit):
    """A smoothing spline from the banded solver. Its design costs the cube of its knots, so it waits for a view."""

    features: DataCubics

    def __init__(self, recipe: Recipe, rows: Rows, features: DataCubics, smoother: BandedSmoother) -> None:
        self.recipe, self.rows, self.features = settled_by(recipe, smoother), rows, features
        self._smoother, self._lam = smoother, self.recipe.value_at("penalty.lam")
        self._curve = smoother.curve(self._lam)

    @cached_property
    def _solution(self) -> tuple[Design, Floats]:
        design = design_for(self.recipe, self.features, self.rows.x)
        return design, solve(self.recipe, design, self.rows.y)[0]

    @cached_property
    def weights(self) -> Floats:
        return self.features.weights_of(self._curve)

    @property
    def spellings(self) -> list[tuple[Features, Floats]]:
        return [self.features.as_cubes(self.weights)]

    @cached_property
    def fitted(self) -> Floats:
        return self.predict(self.rows.x)

    @property
    def total_penalty(self) -> float:
        return self._lam * self._curve.roughness

    @property
    def df(self) -> float:
        return 2 + self._smoother.penalised_df(self._lam)

    def predict(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._curve(x[:, 0])


def fit(recipe: Recipe, rows: Rows) -> Fit:
    return fit_features(recipe, stages(recipe, rows)[-1].features, rows)


def stages(recipe: Recipe, rows: Rows) -> Sequence[Stage]:
    """The features along the way of the recipe's search; `fit_features` turns any of them into a fit."""
    if reasons := obstacles(recipe, rows):
        raise Refusal(reasons[0])
    return recipe.search.stages(recipe, rows)


def final_design(recipe: Recipe, rows: Rows) -> Design:
    """That of `fit`, for work that does its own solving."""
    return design_for(recipe, stages(recipe, rows)[-1].features, rows.x)


def fit_features(recipe: Recipe, features: Features, rows: Rows) -> Fit:
    checkpoint()
    if isinstance(features, DataCubics) and (smoother := banded_smoother(recipe, features, rows)):
        return SplineFit(recipe, rows, features, smoother)
    design = design_for(recipe, features, rows.x)
    recipe = settled(recipe, design, rows.y)
    return Fit(recipe, rows, design, solve(recipe, design, rows.y)[0])


def fit_by_hand(best: Fit, weights: Floats) -> Fit:
    """The same features with chosen weights, so that they get the same statistics as the best fit."""
    features, x = best.features, best.rows.x
    values, nothing = features(x), np.zeros(len(features))
    z = np.column_stack([np.ones(len(x)), values])
    design = Design(features, None, nothing, np.eye(len(features)), nothing, z, 0.0, len(weights))
    return Fit(best.recipe, best.rows, design, weights)
