"""Made-up data with a known truth. A point depends on its id alone, so raising N keeps the points there were."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np

from models import chance
from models.arrays import Floats, Ints
from models.data.source import Source, Supply, Truth
from models.data.split import TEST, TRAIN
from models.data.table import Column, Table
from models.design import check_size
from models.part import parameter, seed_parameter

FIRST_TEST_ID = 1_000_000
OUTLIER_SHARE, OUTLIER_SIZE = 0.1, 6.0

CURVES: dict[str, tuple[str, str, Callable[[Floats], Floats]]] = {
    "sine": ("Sine", "sin 2πx", lambda x: np.sin(2 * np.pi * x)),
    "line": ("Line", "2x − 1", lambda x: 2 * x - 1),
    "step": ("Step", "A jump from −1 to 1 at x = ½", lambda x: np.where(x < 0.5, -1.0, 1.0)),
    "runge": ("Runge", "A narrow hill that defeats polynomials", lambda x: 2 / (1 + 25 * (2 * x - 1) ** 2) - 1),
    "kink": ("Kink", "Two straight pieces that meet at x = 0.6", lambda x: np.abs(x - 0.6) / 0.3 - 1),
    "chirp": ("Chirp", "A wave that speeds up: sin 6πx²", lambda x: np.sin(6 * np.pi * x**2)),
}


def count_parameter(default: int) -> Any:
    return parameter(default, "Points, N", "How many training points are drawn.", low=1, high=100_000, log=True)


def noise_parameter(default: float) -> Any:
    return parameter(default, "Noise, σ", "The standard deviation of the noise added to y.", low=0, high=2)


class Generator(Source):
    count: int = count_parameter(10)
    noise: float = noise_parameter(0.25)
    seed: int = seed_parameter("Draw a fresh sample.")
    test_count: int = parameter(
        30, "Test points", "How many further points are drawn for testing.", low=0, high=2000, log=True, folded=True
    )

    def ids(self) -> Ints:
        return np.append(np.arange(self.count), FIRST_TEST_ID + np.arange(self.test_count))

    def drawn(self, x: Floats, names: tuple[str, ...], truths: dict[str, Truth]) -> Supply:
        ids = self.ids()
        columns = dict(zip(names, x.T, strict=True))
        columns |= {name: truth.curve(x) + truth.noise(self.seed, x, ids) for name, truth in truths.items()}
        table = Table(tuple(Column(name, "number", values) for name, values in columns.items()))
        return Supply(table, names, tuple(truths), ids, np.where(ids < FIRST_TEST_ID, TRAIN, TEST), truths)

    def gaussian_noise(self, seed: int, x: Floats, ids: Ints, purpose: str = "noise") -> Floats:
        return self.noise * chance.normal(seed, purpose, ids)

    def variance(self, x: Floats) -> Floats:
        return np.full(len(x), self.noise**2)


class Sample(Generator):
    kind: Literal["sample"] = "sample"
    curve: Literal["sine", "line", "step", "runge", "kink", "chirp"] = "sine"
    noise_shape: Literal["gaussian", "laplace", "outliers", "uneven"] = parameter(
        "gaussian",
        "Kind of noise",
        "Laplace noise has heavier tails. With outliers, one point in ten is six times as noisy. "
        "Uneven noise grows with x.",
        options={"gaussian": "Gaussian", "laplace": "Laplace", "outliers": "With outliers", "uneven": "Uneven"},
        folded=True,
    )
    spacing: Literal["even", "random", "gapped"] = parameter(
        "even",
        "Spacing of x",
        "Where the training points lie. Gapped leaves the middle empty.",
        options={"even": "Even", "random": "Random", "gapped": "Gapped"},
        folded=True,
    )

    def supply(self) -> Supply:
        x = chance.uniform(self.seed, "x", self.ids())
        train = x[: self.count]
        if self.spacing == "even":
            train[:] = np.linspace(0, 1, self.count) if self.count > 1 else 0.5
        elif self.spacing == "gapped":
            train[:] = 0.65 * train + 0.35 * (train > 0.5)
        truth = Truth(lambda at: CURVES[self.curve][2](at[:, 0]), self._noise, self.variance)
        return self.drawn(x[:, None], ("x",), {"y": truth})

    def _noise(self, seed: int, x: Floats, ids: Ints) -> Floats:
        if self.noise_shape == "laplace":
            centred = 2 * chance.uniform(seed, "noise", ids) - 1
            return -self.noise / np.sqrt(2) * np.sign(centred) * np.log1p(-np.abs(centred))
        noise = self.gaussian_noise(seed, x, ids)
        if self.noise_shape == "outliers":
            return noise * np.where(chance.uniform(seed, "outlier", ids) < OUTLIER_SHARE, OUTLIER_SIZE, 1)
        return noise * self._unevenness(x)

    def _unevenness(self, x: Floats) -> Floats:
        return 0.1 + 1.8 * np.abs(x[:, 0]) if self.noise_shape == "uneven" else np.ones(len(x))

    def variance(self, x: Floats) -> Floats:
        inflated = 1 + OUTLIER_SHARE * (OUTLIER_SIZE**2 - 1) * (self.noise_shape == "outliers")
        return inflated * (self.noise * self._unevenness(x)) ** 2


class ManyInputs(Generator):
    kind: Literal["many_inputs"] = "many_inputs"
    title = "Many inputs"
    about = "y is a weighted sum of a few inputs, and the others are useless."

    count: int = count_parameter(30)
    noise: float = noise_parameter(1.0)
    useless: int = parameter(5, "Useless inputs", "Inputs whose true weight is zero.", low=0, high=200, log=True)
    useful: int = parameter(3, "Useful inputs", "Inputs that y really depends on.", low=1, high=10, folded=True)
    correlation: float = parameter(0.0, "Correlation", "How alike any two inputs are.", low=0, high=0.99, folded=True)
    units: float = parameter(
        1.0,
        "Units of x1",
        "Multiply x1 by this, as a change of units would.",
        low=1e-3,
        high=1e3,
        log=True,
        folded=True,
    )

    def supply(self) -> Supply:
        ids, inputs = self.ids(), self.useful + self.useless
        check_size(inputs, len(ids))
        own, shared = chance.normal_matrix(self.seed, "x", ids, inputs), chance.normal(self.seed, "shared", ids)
        x = np.sqrt(1 - self.correlation) * own + np.sqrt(self.correlation) * shared[:, None]
        weights = np.append(2 * (-0.7) ** np.arange(self.useful), np.zeros(self.useless))
        x[:, 0] *= self.units
        weights[0] /= self.units
        truth = Truth(lambda at: 1 + at @ weights, self.gaussian_noise, self.variance, np.append(1, weights))
        return self.drawn(x, tuple(f"x{i + 1}" for i in range(inputs)), {"y": truth})


class TwoOutputs(Generator):
    kind: Literal["two_outputs"] = "two_outputs"
    title = "Two outputs"
    about = "Two targets of one input, whose noise is correlated."

    count: int = count_parameter(25)
    correlation: float = parameter(0.8, "Noise correlation", "How alike the two targets' noise is.", low=-1, high=1)

    def supply(self) -> Supply:
        own = partial(self.gaussian_noise, purpose="second noise")

        def second_noise(seed: int, x: Floats, ids: Ints) -> Floats:
            shared = self.correlation * self.gaussian_noise(seed, x, ids)
            return shared + np.sqrt(1 - self.correlation**2) * own(seed, x, ids)

        truths = {
            "y1": Truth(lambda at: 2 * at[:, 0] - 1, self.gaussian_noise, self.variance, np.array([-1.0, 2.0])),
            "y2": Truth(lambda at: 0.5 - at[:, 0], second_noise, self.variance, np.array([0.5, -1.0])),
        }
        return self.drawn(chance.uniform(self.seed, "x", self.ids())[:, None], ("x",), truths)
