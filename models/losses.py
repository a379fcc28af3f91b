"""Error functions: what one residual r = y - prediction costs."""

from abc import abstractmethod
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.part import Part, parameter

Box = tuple[float, float, float]


class Loss(Part):
    @abstractmethod
    def __call__(self, r: Floats) -> Floats: ...

    @property
    @abstractmethod
    def box(self) -> Box:
        """(low, high, softness), where loss(r) is the largest a r - softness a^2 / 2 over low <= a <= high."""

    @property
    def score_name(self) -> str:
        return f"mean {self.title} loss"

    def score(self, mean_loss: Floats) -> Floats:
        """What curves and cross-validation report."""
        return mean_loss

    def slope(self, r: Floats) -> Floats:
        low, high, softness = self.box
        return np.clip(r / softness, low, high) if softness else np.where(r > 0, high, np.where(r < 0, low, 0.0))


class Squared(Loss):
    kind: Literal["squared"] = "squared"
    title = "Squared"
    about = "r². Large misses count most. The likeliest fit under Gaussian noise."

    def __call__(self, r: Floats) -> Floats:
        return r**2

    @property
    def box(self) -> Box:
        return -np.inf, np.inf, 0.5

    @property
    def score_name(self) -> str:
        return "RMSE"

    def score(self, mean_loss: Floats) -> Floats:
        return np.sqrt(mean_loss)


class Absolute(Loss):
    kind: Literal["absolute"] = "absolute"
    title = "Absolute"
    about = "|r|. Resists outliers in y, though not far-out x. The likeliest fit under Laplace noise."

    def __call__(self, r: Floats) -> Floats:
        return np.abs(r)

    @property
    def box(self) -> Box:
        return -1.0, 1.0, 0.0

    @property
    def score_name(self) -> str:
        return "MAE"


class Huber(Loss):
    kind: Literal["huber"] = "huber"
    title = "Huber"
    about = "Squared for small residuals, absolute for large ones."

    delta: float = parameter(0.3, "δ", "Where the loss turns from squared to straight, in the units of y.", anchor="y")

    def __call__(self, r: Floats) -> Floats:
        within = np.minimum(np.abs(r), self.delta)
        return within * (2 * np.abs(r) - within)

    @property
    def box(self) -> Box:
        return -2 * self.delta, 2 * self.delta, 0.5


class Quantile(Loss):
    kind: Literal["quantile"] = "quantile"
    title = "Quantile"
    about = "A tilted absolute error. The fit leaves a share τ of the points below it."

    tau: float = parameter(0.8, "τ", "The share of points to leave below the curve.", low=0.01, high=0.99)

    def __call__(self, r: Floats) -> Floats:
        return 2 * r * (self.tau - (r < 0))

    @property
    def box(self) -> Box:
        return 2 * (self.tau - 1), 2 * self.tau, 0.0

    @property
    def score_name(self) -> str:
        return "mean quantile loss"


AnyLoss = Squared | Absolute | Huber | Quantile
