"""Every basis, loss, penalty and scaling, and the data to try them on."""

from itertools import product

import numpy as np
import pytest

from models.recipe import Recipe
from models.rows import Partition, Rows

BASES = {
    "constant": {},
    "linear": {},
    "polynomial": {"degree": 5},
    "gaussians": {"count": 9, "width": 2.0},
    "sigmoids": {},
    "sines": {"count": 3, "period": 1.7},
    "wavelets": {},
    "steps": {},
    "spline": {},
    "natural_spline": {},
    "radial": {"width": 0.05},
    "hidden_layer": {"count": 30, "steepness": 12.0},
    "dictionary": {"text": "x1, 2x1, sin(3x1), x1^2, [x1>0.5]"},
}
LOSSES = {"squared": {}, "absolute": {}, "huber": {"delta": 0.4}, "quantile": {"tau": 0.73}}
PENALTIES = {"none": {}, "ridge": {"lam": 0.03}, "lasso": {"lam": 0.07}, "elastic_net": {"lam": 0.05, "mix": 0.6}}
SCALINGS = ["standardised", "none", "whitened"]


def recipe_of(basis, loss="squared", penalty="none", scaling="standardised", **changes):
    return Recipe(
        basis={"kind": basis, **BASES[basis], **changes},
        loss={"kind": loss, **LOSSES[loss]},
        penalty={"kind": penalty, **PENALTIES[penalty]},
        scaling=scaling,
    )


COMBINATIONS = list(product(BASES, LOSSES, PENALTIES, SCALINGS))
every_combination = pytest.mark.parametrize("names", COMBINATIONS, ids="-".join)


def sample(count=21, seed=0, inputs=1):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=(count, inputs))
    return Rows.of(x, np.sin(6 * x[:, 0]) + x[:, -1] + 0.3 * rng.normal(size=count))


def partition(train):
    test, validation = (sample(count, count, train.inputs) for count in (7, 4))
    return Partition(train, test, validation, train[:0])


def _awkward():
    rows, several = sample(12, 1), sample(15, 2, inputs=2)
    x, y = rows.x[:, 0], rows.y
    return {
        "one point": rows[:1],
        "more weights than rows": rows[:3],
        "equal x": Rows.of(0 * x + 0.3, y),
        "flat y": Rows.of(x, 0 * y + 2),
        "ties": Rows.of(np.round(3 * x) / 3, np.round(y)),
        "outlier in y": Rows.of(x, np.append(y[1:], 1e6)),
        "far x": Rows.of(np.append(x[1:], 300), y),
        "years": Rows.of(2000 + 20 * x, 1e4 * y),
        "tiny units": Rows.of(1e-6 * x, 1e-6 * y),
        "duplicate inputs": Rows.of(np.column_stack([several.x, several.x[:, 0], several.y > 0]), several.y),
    }


AWKWARD = _awkward()
