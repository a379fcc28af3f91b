"""Which rows train, which validate and which test."""

import numpy as np

from models import chance
from models.arrays import Ints
from models.data.table import Column
from models.errors import Refusal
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


def roles_in(column: Column) -> Ints:
    """The roles that a column spells out. A yes marks training rows, unless the column's name says that it tests."""
    flipped = "test" in column.name.lower() or "hold" in column.name.lower()
    yes, no = (TEST, TRAIN) if flipped else (TRAIN, TEST)
    meanings = dict.fromkeys(("1", "t", "true", "yes", "y"), yes) | dict.fromkeys(("0", "f", "false", "no", "n"), no)
    meanings |= {"train": TRAIN, "training": TRAIN, "test": TEST, "testing": TEST, "holdout": TEST}
    meanings |= dict.fromkeys(("val", "valid", "validation", "dev"), VALIDATION)
    codes, places = np.unique(column.values, return_inverse=True)
    words = [column.levels[int(code)] if column.levels and code >= 0 else f"{code:g}" for code in codes[:10]]
    if odd := [word for word in words if word.lower() not in meanings]:
        found = "a gap" if odd[0] == "nan" else f"“{odd[0]}”"
        raise Refusal(f"“{column.name}” cannot split the rows: it holds {found}. Use train/test, true/false or 1/0.")
    return np.array([meanings[word.lower()] for word in words], int)[places]
