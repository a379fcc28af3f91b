"""The second derivative of each smooth kind of feature, along its one input and in that input's units."""

from functools import singledispatch

import numpy as np

from models.arrays import Floats
from models.bases.chosen import Chosen
from models.bases.dictionary import Typed
from models.bases.gaussians import Bumps
from models.bases.hidden_layer import Units
from models.bases.polynomial import Powers
from models.bases.sigmoids import Ramps
from models.bases.sines import Waves
from models.bases.splines import NaturalCubics, TruncatedPowers
from models.bases.wavelets import Ricker
from models.errors import Refusal
from models.features import Features, Inputs
from models.formula.derivatives import RULES, second_derivative


@singledispatch
def bends(features: Features, x: Floats) -> Floats:
    """A row for each row of `x`, a column for each feature."""
    raise Refusal("These terms have no second derivative to penalise. Use ridge instead.")


@bends.register
def _straight(features: Inputs, x: Floats) -> Floats:
    return np.zeros((len(x), len(features)))


@bends.register
def _chosen(features: Chosen, x: Floats) -> Floats:
    return bends(features.pool, x)[:, list(features.members)]


@bends.register
def _powers(features: Powers, x: Floats) -> Floats:
    return _of_powers(features.spans[0].mapped(x), features.exponents[:, 0]) / features.spans[0].half ** 2


@bends.register
def _truncated_powers(features: TruncatedPowers, x: Floats) -> Floats:
    hinges = features.hinges(x)
    powers = _of_powers(features.u(x), np.arange(1, features.degree + 1))
    return np.hstack([powers, _of_powers(hinges, np.array(features.degree)) * (hinges > 0)]) / features.span.half**2


@bends.register
def _natural_cubics(features: NaturalCubics, x: Floats) -> Floats:
    hinges = features.hinges(x)
    d = 6 * (hinges[:, :-1] - hinges[:, -1:]) / features.to_last()
    return np.hstack([np.zeros_like(x), d[:, :-1] - d[:, -1:]]) / features.span.half**2


@bends.register
def _bumps(features: Bumps, x: Floats) -> Floats:
    widths = features.widths * features.ranges[0]
    return features(x) * (((x - features.centres.T) / widths) ** 2 - 1) / widths**2


@bends.register
def _ramps(features: Ramps, x: Floats) -> Floats:
    return RULES["logistic"](None, features(x))[1] / features.widths**2


@bends.register
def _units(features: Units, x: Floats) -> Floats:
    return RULES[features.squash](None, features(x))[1] * (features.weights / features.spans[0].half) ** 2


@bends.register
def _waves(features: Waves, x: Floats) -> Floats:
    return -features(x) * np.repeat(2 * np.pi / features.period * np.arange(1, features.count + 1), 2) ** 2


@bends.register
def _ricker(features: Ricker, x: Floats) -> Floats:
    squares = features.offsets(x) ** 2
    return (squares * (6 - squares) - 3) * np.exp(-squares / 2) / features.halves**2


@bends.register
def _typed(features: Typed, x: Floats) -> Floats:
    values = [second_derivative(formula.tree, x[:, 0]) for formula in features.formulas]
    return np.array(values).reshape(len(features), len(x)).T


def _of_powers(u: Floats, powers: np.ndarray) -> Floats:
    return powers * (powers - 1) * u ** np.maximum(powers - 2, 0)
