"""Noise models for the residuals, and the likelihood that they give a fit."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from models.analysis.coordinates import Coordinates
from models.analysis.error_surface import Surface
from models.analysis.scores import without_round_off
from models.arrays import Floats
from models.fitting import Fit
from models.losses import Absolute, Loss, Squared

NoiseKind = Literal["gaussian", "laplace"]
LOSSES: dict[NoiseKind, Loss] = {"gaussian": Squared(), "laplace": Absolute()}


@dataclass(frozen=True)
class Noise:
    kind: NoiseKind
    scale: float  # σ, or b in the density exp(-|r|/b) / 2b

    @classmethod
    def likeliest(cls, kind: NoiseKind, model: Fit) -> Self:
        """The scale is 0 where the fit hits every point."""
        loss = LOSSES[kind]
        return cls(kind, float(loss.score(loss(without_round_off(model.residuals, model.rows.y)).mean())))

    @property
    def loss(self) -> Loss:
        """The error function that is least where this noise is likeliest."""
        return LOSSES[self.kind]

    def log_likelihood(self, total_loss: Floats, count: int) -> Floats:
        """Of `count` residuals, from the sum of their `loss`."""
        if self.kind == "gaussian":
            return -total_loss / self.scale / self.scale / 2 - count * np.log(np.sqrt(2 * np.pi) * self.scale)
        return -total_loss / self.scale - count * np.log(2 * self.scale)

    def density(self, residuals: Floats) -> Floats:
        return np.exp(self.log_likelihood(self.loss(residuals), 1))

    def of_fit(self, model: Fit) -> float:
        return float(self.log_likelihood(self.loss(model.residuals).sum(), len(model.rows)))


def nearest_noise(loss: Loss) -> NoiseKind:
    """Gaussian for a loss that is round at the bottom, Laplace for one with a corner."""
    return "gaussian" if loss.box[2] else "laplace"


@dataclass(frozen=True, eq=False)
class Profile:
    """The error and the log likelihood as one weight moves."""

    places: Floats
    errors: Floats
    log_likelihoods: Floats
    lowest: int  # the index of the least error
    peak: int


def profile(coordinates: Coordinates, index: int, noise: Noise, span: tuple[float, float]) -> Profile:
    error, misfit = Surface.of(coordinates, [index]), Surface.of(coordinates, [index], noise.loss)
    exact = np.concatenate([error.anchor, error.lowest, misfit.lowest])
    places = np.union1d(np.linspace(*span, 121), exact)
    errors, misfits = error(places[:, None]), misfit(places[:, None])

    def least(values: Floats) -> int:
        """On a flat bottom, the place nearest to the fit."""
        ties = np.flatnonzero(values <= values.min() * (1 + 1e-9))
        return int(ties[np.abs(places[ties] - error.anchor).argmin()])

    likelihoods = noise.log_likelihood(misfits, len(coordinates.best.rows))
    return Profile(places, errors, likelihoods, least(errors), least(misfits))


def histogram(residuals: Floats) -> tuple[Floats, Floats]:
    """Densities, and the edges of their bins, of which the middle one is centred on zero."""
    each_side = int(np.clip(np.sqrt(len(residuals)) * 0.8, 2, 20))
    reach = 1.001 * float(np.abs(residuals).max()) or 1.0
    return np.histogram(residuals, np.linspace(-reach, reach, 2 * each_side + 2), density=True)
