"""How a fit to a mystery curve does on the hidden test points, beside what could have been done."""

from dataclasses import dataclass

import numpy as np

from models.analysis.scores import scores_of
from models.bases.smoothing_spline import SmoothingSpline
from models.data.dataset import Data, dataset_of
from models.data.mystery import Mystery
from models.fitting import Fit, fit
from models.penalties import Curvature
from models.recipe import Recipe
from models.rows import Rows

AUTOMATIC = Recipe(basis=SmoothingSpline(), penalty=Curvature(set_by="loo"))


@dataclass(frozen=True)
class Result:
    """Each is an RMSE on the same hidden points."""

    yours: float
    best: float  # the true curve's: what is left is noise, which no fit can predict
    automatic: float  # a smoothing spline's, tuned on the training points alone

    @property
    def share(self) -> float:
        """1 for a fit as good as the truth, and 0 for one that is undefined at some test point."""
        return self.best / self.yours if np.isfinite(self.yours) else 0.0


def result_of(model: Fit, mystery: Mystery) -> Result:
    """The hidden points come straight from the source, so no edit can change the test."""
    dataset = dataset_of(Data(source=mystery.edited("opened", True)))
    train, hidden = dataset.partition.train, dataset.partition.test
    assert dataset.truth
    noise = hidden.y - dataset.truth.curve(hidden.x)
    return Result(_rmse(model, hidden), float(np.sqrt(np.mean(noise**2))), _rmse(fit(AUTOMATIC, train), hidden))


def _rmse(model: Fit, rows: Rows) -> float:
    scores = scores_of(model, rows)
    assert scores
    return scores.rmse
