"""A fit term by term: what each adds to the curve, and each weight beside its error bar and its true value."""

from dataclasses import dataclass

import numpy as np

from models import chance
from models.analysis.inference import Inference
from models.arrays import Floats, Ints
from models.bases.chosen import Chosen
from models.data.source import Truth
from models.design import standardised
from models.features import Features, Inputs, labels_of
from models.fitting import Fit
from models.rows import Rows

MOST_MATCHED = 40  # terms that are searched for an exact spelling of the true curve


@dataclass(frozen=True, eq=False)
class Summands:
    """Over some inputs, fit = level + the sum of the rows of `weighted`."""

    varying: Ints  # the terms that change over those inputs; the others are part of the level
    values: Floats  # a row for each
    weighted: Floats
    level: float


def summands(model: Fit, x: Floats) -> Summands:
    with np.errstate(all="ignore"):
        values = model.features(x).T
        weighted = values * model.weights[1:, None]
        varies = (values != values[:, :1]).any(axis=1)
        level = float(model.weights[0] + weighted[~varies, 0].sum())
    return Summands(np.flatnonzero(varies), values[varies], weighted[varies], level)


@dataclass(frozen=True, eq=False)
class Lifted:
    """The fit over two of its terms, where it is a plane. The other terms' part is taken out of y."""

    model: Fit
    pair: tuple[int, int]  # indices into the weights

    def floor(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.model.features(x)[:, [index - 1 for index in self.pair]]

    def plane(self, floor: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.model.weights[0] + floor @ self.model.weights[list(self.pair)]

    def heights(self, rows: Rows) -> Floats:
        with np.errstate(all="ignore"):
            return self.plane(self.floor(rows.x)) + rows.y - self.model.predict(rows.x)


@dataclass(frozen=True, eq=False)
class WeightTable:
    """A row for the intercept and for each term of the basis, whether or not a selection kept it."""

    labels: list[str]
    kept: Ints  # the row of each of the fit's weights
    weights: Floats
    standard_errors: Floats | None
    truth: Floats | None


def weight_table(model: Fit, truth: Truth | None, *, with_errors: bool, standardise: bool) -> WeightTable:
    """Standardised weights are per standard deviation of their term; the intercept is then the fit's mean."""
    features, rows = model.features, model.rows
    pool = features.pool if isinstance(features, Chosen) else features
    kept = np.append(0, np.add(features.members, 1)) if isinstance(features, Chosen) else np.arange(len(pool) + 1)
    kept, change = kept.astype(int), np.eye(len(pool) + 1)
    if standardise:
        _, centre, spread = standardised(pool(rows.x))
        change[1:, 0], change[1:, 1:] = centre, np.diag(spread)
    root = Inference(model).covariance_root if with_errors else None
    true = true_weights(pool, rows, truth) if truth else None
    with np.errstate(all="ignore"):
        errors = None if root is None else np.hypot.reduce(root @ change[kept], axis=0)
        weights = model.weights @ change[kept]
    labels = ["intercept", *labels_of(pool, rows.names)]
    return WeightTable(labels, kept, weights, errors, None if true is None else true @ change)


def true_weights(features: Features, rows: Rows, truth: Truth) -> Floats | None:
    """The weights with which these features equal the true curve, where there is exactly one such set."""
    if truth.weights is not None and isinstance(features, Inputs) and len(features) == rows.inputs:
        return truth.weights
    if len(features) > MOST_MATCHED:
        return None
    shares = chance.uniform(0, "probes", np.arange(4 * MOST_MATCHED * rows.inputs)).reshape(-1, rows.inputs)
    x = rows.x.min(axis=0) + shares * np.ptp(rows.x, axis=0)
    with np.errstate(all="ignore"):
        columns, curve = np.column_stack([np.ones(len(x)), features(x)]), truth.curve(x)
    if not np.isfinite(columns).all():
        return None
    sizes, tiny = np.abs(columns).max(axis=0).clip(min=1e-300), 1e-13 * np.abs(curve).max()
    weights, _, rank, _ = np.linalg.lstsq(columns / sizes, curve, rcond=1e-7)
    if rank < len(sizes) or np.abs(columns / sizes @ weights - curve).max() > tiny:
        return None
    return np.where(np.abs(weights) > 1e5 * tiny, weights, 0) / sizes
