"""From features to the columns that a solver works on, and from its answer back to weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from models.arrays import EPSILON, Floats
from models.bases.base import MAX_FEATURES
from models.bases.roughness import roughness_root
from models.errors import Refusal
from models.features import Features, Twin
from models.lazy import cached_property
from models.part import LARGEST
from models.penalties import Curvature, Shrinkage
from models.progress import checkpoint
from models.recipe import Recipe, Scaling
from models.solvers.batches import tabulated
from models.solvers.modes import penalty_modes
from models.solvers.ridge import Decomposition, decomposed, thin_svd

MAX_CELLS = 30_000_000  # rows x features
RANK_TOLERANCE = 1e-12  # directions this much weaker than the strongest are round-off


@dataclass(frozen=True, eq=False)
class Design:
    """The model c0 + (columns(x) - centre) @ (origin + transform @ c[1:]), with coefficients c on `z`.

    With no penalty, z's columns are orthogonal with mean square 1, and there are as many as the rank.
    With one, they are the scaled features, and the penalty falls on c[free:].
    """

    features: Features
    twin: Twin | None  # stands in for the features as the columns
    centre: Floats
    transform: Floats
    origin: Floats  # the weights that the penalty pulls toward
    z: Floats  # on the training rows, the constant first
    offset: Floats | float  # what `origin` predicts on the training rows
    free: int
    drift: Floats | float = 0.0  # the rest of the columns' means, too small for `centre` to hold

    @property
    def columns(self) -> Callable[[Floats], Floats]:
        return self.twin.columns if self.twin else self.features

    @cached_property
    def decomposition(self) -> Decomposition:
        """Of the penalised columns. It serves the ridge at every λ, its degrees of freedom and leave-one-out."""
        return decomposed(self.z[:, self.free :])

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        """Orthonormal directions, and their powers: ridge keeps the share power / (power + λ) of y along each."""
        left, strengths, _ = self.decomposition
        used = strengths.nonzero()[0][: len(self.z) - self.free]
        directions = np.concatenate([self.z[:, : self.free].T / math.sqrt(len(self.z)), left.T[used]]).T
        return directions, np.concatenate([[np.inf] * self.free, strengths[used] ** 2])

    def z_at(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return _with_constant(self._centred(x) @ self.transform)

    def predict(self, coefficients: Floats, x: Floats) -> Floats:
        """`coefficients` may hold one model, or one a row; the result then has a row for each too."""
        with np.errstate(all="ignore"):
            return coefficients[..., :1] + self._slopes(coefficients) @ self._centred(x).T

    def on_columns(self, coefficients: Floats) -> Floats:
        """The intercept and the weights on `columns`."""
        slopes = self._slopes(coefficients)
        return np.concatenate([coefficients[..., :1] - (slopes @ self.centre)[..., None], slopes], axis=-1)

    def weights(self, coefficients: Floats) -> Floats:
        """The intercept and the weights on the features, in the features' own units."""
        on_columns = self.on_columns(coefficients)
        with np.errstate(all="ignore"):
            return on_columns @ self.twin.to_weights.T if self.twin else on_columns

    def _centred(self, x: Floats) -> Floats:
        return self.columns(x) - self.centre - self.drift

    def _slopes(self, coefficients: Floats) -> Floats:
        return self.origin + coefficients[..., 1:] @ self.transform.T


def design_for(recipe: Recipe, features: Features, x: Floats) -> Design:
    check_size(len(features), len(x))
    if not len(features):
        return Design(features, None, np.empty(0), np.empty((0, 0)), np.empty(0), np.ones((len(x), 1)), 0.0, 1)
    with np.errstate(all="ignore"):  # overflow is caught by value, with a message
        if isinstance(recipe.penalty, Curvature):
            return _curved(features, x)
        if isinstance(recipe.penalty, Shrinkage):
            return _scaled(features, x, recipe.scaling, recipe.penalty.toward)
        return _orthogonal(features, x, recipe.scaling)


def check_size(features: int, rows: int) -> None:
    if features > MAX_FEATURES:
        raise Refusal(f"This model has {features:,} terms, and the limit is {MAX_FEATURES:,}. Make it smaller.")
    if features * rows > MAX_CELLS:
        raise Refusal(f"{rows:,} rows × {features:,} terms is over the limit of {MAX_CELLS:,}. Use fewer of either.")


def standardised(values: Floats) -> tuple[Floats, Floats, Floats]:
    """(z, centre, spread). A column that does not vary becomes zeros, with spread 1."""
    return _standardised(values)[:3]


def _standardised(values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The same, and the drift."""
    checkpoint()
    values = np.asfortranarray(values)  # sums down a column are several times quicker, and more accurate
    checkpoint()
    largest = np.maximum(values.max(axis=0), -values.min(axis=0))
    if not all(map(math.isfinite, largest.tolist())):
        raise Refusal("Some terms overflow on these inputs. Map x to [−1, 1], or use lower powers.")
    unit = largest + (largest == 0)  # dividing first keeps the squares from overflowing
    centre = values.sum(axis=0) / len(values)
    z = values - centre
    drift = z.sum(axis=0) / len(z)  # left in, the centre's own rounding would pass for a second constant
    z -= drift
    z /= unit
    spread = np.sqrt(np.vecdot(z.T, z.T) / len(z))
    varies = (spread > 16 * EPSILON) & (largest > 1 / LARGEST)
    z *= varies / np.where(varies, spread, 1)
    return z, centre, np.where(varies, spread * unit, 1.0), drift


def _values(features: Features, x: Floats) -> Floats:
    return tabulated(features, x, len(features))


def _scaled(features: Features, x: Floats, scaling: Scaling, toward: tuple[float, ...]) -> Design:
    z, centre, spread, drift = _standardised(_values(features, x))
    origin, transform = np.zeros(len(spread)), np.diag(1 / spread)
    offset: Floats | float = 0.0
    if any(toward[: len(origin)]):
        origin[: len(toward)] = toward[: len(origin)]
        offset = z @ (origin * spread)
    if scaling == "none":
        if spread.max(initial=0) > LARGEST:
            raise Refusal("Some terms are too large to penalise unscaled. Standardise them, or map x to [−1, 1].")
        z, transform = z * spread, np.eye(len(features))
    elif scaling == "whitened":
        # The symmetric root: of all whitenings, its columns stay closest to the features that name them.
        left, strengths, right = _strong_directions(z, centre / spread)
        z, transform = left @ right, (right.T / strengths) @ right / spread[:, None]
    return Design(features, None, centre, transform, origin, _with_constant(z), offset, 1, drift)


def _curved(features: Features, x: Floats) -> Design:
    """The straight line, where the features hold one, and then modes of rising roughness."""
    twin = features.twin(x)
    z, centre, spread, drift = _standardised(twin.training if twin else _values(features, x))
    # A column that is flat on the points can still straighten the curve between them.
    modes, lines = penalty_modes(z, roughness_root(features, twin, x) / spread)
    transform, origin = modes / spread[:, None], np.zeros(len(features))
    checkpoint()
    return Design(features, twin, centre, transform, origin, _with_constant((modes.T @ z.T).T), 0.0, 1 + lines, drift)


def _orthogonal(features: Features, x: Floats, scaling: Scaling) -> Design:
    twin = features.twin(x)
    if twin is None or twin.rank is None:
        z, centre, spread, drift = _standardised(twin.training if twin else _values(features, x))
        left, strengths, right = _strong_directions(z, centre / spread)
    else:
        centre, spread, drift = np.zeros(len(features)), np.ones(len(features)), np.zeros(len(features))
        left, strengths, right = twin.training[:, : twin.rank], np.ones(twin.rank), np.eye(twin.rank, len(features))
    transform: Floats = right.T / strengths / spread[:, None]
    if 0 < len(strengths) < len(features) and (twin or scaling == "none"):
        # Many weights fit equally well. Take those of least norm, measured as a penalty would measure them.
        units: Floats = np.ones(len(features)) if scaling == "none" else standardised(_values(features, x))[2]
        measure = units[:, None] * twin.to_weights[1:, 1:] if twin else np.diag(units)
        transform = _least_norm(transform, linalg.null_space(right) / spread[:, None], measure)
    origin = np.zeros(len(features))
    return Design(features, twin, centre, transform, origin, _with_constant(left), 0.0, 1 + len(strengths), drift)


def _least_norm(transform: Floats, idle: Floats, measure: Floats) -> Floats:
    """Add to each column of `transform` the mix of `idle` directions that makes `measure @ column` shortest."""
    effect, target = measure @ idle, measure @ transform
    if not (np.isfinite(effect).all() and np.isfinite(target).all()):
        raise Refusal("Some terms overflow on these inputs. Map x to [−1, 1], or use lower powers.")
    sizes = np.abs(effect).max(axis=0).clip(min=1 / LARGEST)
    return transform - (idle / sizes) @ np.linalg.lstsq(effect / sizes, target, rcond=EPSILON)[0]


def _strong_directions(z: Floats, offsets: Floats) -> tuple[Floats, Floats, Floats]:
    """z = left @ diag(strengths) @ right, to within round-off; left's columns have mean square 1.

    A column that lay `offsets` of its spread from zero, as timestamps do, has that many times the round-off.
    """
    checkpoint()
    left, strengths, right = thin_svd(z)
    checkpoint()
    root = np.sqrt(len(z))
    noise = EPSILON * root * (np.abs(right) @ (np.abs(offsets) * z.any(axis=0)))
    kept = np.flatnonzero(strengths > np.maximum(noise, RANK_TOLERANCE * strengths.max(initial=0)))[: len(z) - 1]
    return (left if len(kept) == len(right) else left[:, kept]) * root, strengths[kept] / root, right[kept]


def _with_constant(z: Floats) -> Floats:
    full = np.empty((len(z), 1 + z.shape[1]), order="F")
    full[:, 0], full[:, 1:] = 1, z
    return full
