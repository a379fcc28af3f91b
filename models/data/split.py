"""Which rows train, which validate and which test."""

import numpy as np

from models import chance
from models.arrays import Ints
from models.part import Part, parameter, seed_parameter
from models.rows import Partition, Rows

ROLES = ("train", "test", "validation", "spare")
TRAIN, TEST, VALIDATION, SPARE = range(4)


class Split(Part):
    test_share: float = parameter(0.25, "Test share", "The share of rows kept back for testing.", low=0, high=0.9)
    validation_share: float = parameter(
        0.0,
        "Validation share",
        "The share of the remaining rows kept back for choosing the model.",
        low=0,
        high=0.9,
        folded=True,
    )
    seed: int = seed_parameter("Deal the rows out again.")
    limit: int | None = parameter(
        None, "Training points used", "Fit to only this many of the training points.", low=1, high=10**6, folded=True
    )


def dealt(ids: Ints, share: float, seed: int, purpose: str) -> Ints:
    """The places of a random `share` of `ids`, always leaving one."""
    count = min(round(share * len(ids)), len(ids) - 1)
    if count <= 0:
        return np.empty(0, int)
    return np.argpartition(chance.uniform(seed, purpose, ids), count)[:count]


def joining_order(ids: Ints) -> Ints:
    """The order in which points join as their number grows: those placed by hand first, then at random."""
    return np.argsort(chance.uniform(0, "joining", ids) - (ids < 0))


def first_points(data: Partition, count: int) -> Rows:
    train, spare = data.train, data.spare
    ids = np.append(train.ids, spare.ids)
    pool = Rows(np.vstack([train.x, spare.x]), np.append(train.y, spare.y), ids, train.names)
    return pool[np.sort(joining_order(ids)[:count])]
