"""Which rows train, which validate and which test."""

import re

import numpy as np

from models import chance
from models.arrays import Ints
from models.data.table import Column
from models.errors import Refusal
from models.part import Part, parameter, seed_parameter
from models.rows import Partition, Rows

ROLES = ("train", "test", "validation", "spare")
TRAIN, TEST, VALIDATION, SPARE = range(4)
REMOVED, LEFT_OUT = -1, -2  # by the user; for a gap
LEFT_OUT_WORD = "left out"

_ROLE_WORDS = {
    **dict.fromkeys(("train", "training", "spare"), TRAIN),
    **dict.fromkeys(("test", "testing", "holdout"), TEST),
    **dict.fromkeys(("val", "valid", "validation", "dev"), VALIDATION),
    LEFT_OUT_WORD: LEFT_OUT,
}
_YES, _NO = ("1", "t", "true", "yes", "y"), ("0", "f", "false", "no", "n")
_FLAG_NAME = re.compile(r"(?:is|in)?[ _.]?(?:train|test|hold[ _.]?out)(?:ing)?(?:[ _.]?set)?", re.IGNORECASE)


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
    meanings = _ROLE_WORDS | dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, no)
    if column.levels:
        odd = [level for level in column.levels if level.lower() not in meanings]
    else:
        values = column.values
        odd = [f"{value:g}" for value in values[(values != 0) & (values != 1) & ~np.isnan(values)][:1]]
    if odd or column.kind == "text":
        found = f"“{odd[0]}”" if odd else "free text"
        raise Refusal(f"“{column.name}” cannot split the rows: it holds {found}. Use train/test, true/false or 1/0.")
    by_code = [meanings[word.lower()] for word in column.levels or ("0", "1")]
    return np.array([*by_code, LEFT_OUT])[np.nan_to_num(column.values, nan=-1).astype(int)]


def can_split(column: Column) -> bool:
    try:
        return bool((roles_in(column) == TRAIN).any())
    except Refusal:
        return False


def is_meant_to_split(column: Column) -> bool:
    """Its cells name roles, or its name does. Any other column of yes and no is more likely an input."""
    spelled = any(level.lower() in _ROLE_WORDS for level in column.levels)
    return (spelled or bool(_FLAG_NAME.fullmatch(column.name))) and can_split(column)
