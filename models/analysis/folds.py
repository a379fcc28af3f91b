"""Which fold each training point belongs to, and how the folds' errors are summed up."""

import numpy as np

from models import chance
from models.arrays import Flags, Floats, Ints
from models.losses import Loss


def fold_of(ids: Ints, folds: int) -> Ints:
    """It depends on the id alone, so other points come and go freely. Each run of ids is dealt round evenly."""
    return (ids + (folds * chance.uniform(0, "folds", ids // folds)).astype(int)) % folds


def held_out(ids: Ints, folds: int) -> list[Flags]:
    """A mask for each fold that has points. With no more points than folds, each point is a fold."""
    if folds < 2:
        return []
    fold = ids.argsort().argsort() if len(ids) <= folds else fold_of(ids, folds)
    masks = list(fold == np.bincount(fold).nonzero()[0][:, None])
    return masks if len(masks) > 1 else []


def pooled(loss: Loss, means: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The score over all held-out points, and its standard error, from a row of mean losses for each fold."""
    with np.errstate(all="ignore"):
        shares = sizes / sizes.sum()
        mean = shares @ means
        error = np.sqrt(shares @ (means - mean) ** 2 / (len(sizes) - 1))
        return loss.score(mean), loss.score(mean + error) - loss.score(mean)
