"""A trial is one training set and the rows it is scored on. Every fast sweep turns trials into outcomes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from models.analysis.folds import held_out
from models.arrays import Flags, Floats
from models.design import Design
from models.features import Features
from models.lazy import cached_property
from models.losses import Loss, Squared
from models.rows import Partition, Rows
from models.solvers.batches import blocks
from models.solvers.lasso import Knots


@dataclass(frozen=True, eq=False)
class Trial:
    """All the training rows, or all but one fold. Rows are copied only when asked for, since they may be many."""

    data: Partition
    held: Flags | None = None

    @classmethod
    def all_of(cls, data: Partition, folds: int) -> list[Self]:
        """The whole training set, then the folds."""
        return [cls(data), *(cls(data, held) for held in held_out(data.train.ids, folds))]

    @property
    def train(self) -> Rows:
        return self.data.train if self.held is None else self.data.train[(~self.held).nonzero()[0]]

    @cached_property
    def scored(self) -> list[Rows]:
        if self.held is None:
            return [self.data.test, self.data.validation]
        return [self.data.train[self.held.nonzero()[0]]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """Mean losses, one for each value of the knob. Only the whole training set gets more than `scored`."""

    scored: list[Floats]
    weight_counts: Floats  # NaN where the fit was refused
    train: Floats | None = None
    loo: Floats | None = None

    @classmethod
    def joined(cls, parts: Sequence["Outcome | None"]) -> Self:
        """One trial's outcomes at single values, side by side. None stands for a refusal."""
        table = np.full((5, len(parts)), np.nan)
        for column, part in zip(table.T, parts, strict=True):
            if part:
                rows = (part.scored[0], part.scored[-1], part.weight_counts, part.train, part.loo)
                column[:] = [np.nan if row is None else row[0] for row in rows]
        return cls(list(table[:2]), *table[2:])


@dataclass(frozen=True, eq=False)
class Shrunk:
    """The whole training set's penalised weights along λ, which for the lasso includes its knots."""

    features: Features
    lams: Floats
    weights: Floats

    def with_knots(self, knots: Knots) -> Self:
        within = knots.lams < self.lams[-1]
        lams, first = np.unique(np.append(self.lams, knots.lams[within]), return_index=True)
        return type(self)(self.features, lams, np.vstack([self.weights, knots.weights[within]])[first])


def summed_loss(loss: Loss, residuals: Floats) -> Floats:
    """Over the last axis."""
    return np.vecdot(residuals, residuals) if isinstance(loss, Squared) else loss(residuals).sum(axis=-1)


def mean_losses(loss: Loss, y: Floats, models: int, predict: Callable[[slice], Floats]) -> Floats:
    """For several models, whose predictions are asked for a block of rows at a time. NaN with no rows."""
    if not len(y):
        return np.full(models, np.nan)
    total = np.zeros(models)
    with np.errstate(all="ignore"):
        for block in blocks(len(y), min(models, 32)):
            total += summed_loss(loss, y[block] - predict(block))
        return total / len(y)


def scored_by(loss: Loss, trial: Trial, design: Design, coefficients: Floats) -> list[Floats]:
    """The mean losses on each of the trial's scored sets, for a row of coefficients a model."""

    def score(held: Rows) -> Floats:
        return mean_losses(loss, held.y, len(coefficients), lambda block: design.predict(coefficients, held.x[block]))

    return [score(held) for held in trial.scored]
