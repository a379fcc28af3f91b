"""An interior point cannot tell near-identical columns apart, and leaves a trace of weight on those that lose."""

import numpy as np

from models.arrays import Floats
from models.solvers.batches import lengths
from models.solvers.programs import Batch

_TRACE = 1e-4  # of the largest weight's effect
_ALIKE = 1 - 1e-6  # the cosine between two columns


def without_traces(batch: Batch, weights: Floats) -> Floats:
    """Each trace goes to the column most like its own, where that leaves the lasso's objective as good."""
    free = batch.free
    reach = lengths(batch.z[..., free:], 1)
    effects = weights[..., free:] * reach[:, None]
    sizes = np.abs(effects)
    strong = sizes > _TRACE * sizes.max(axis=2, keepdims=True, initial=0)
    traces = (sizes > 0) & ~strong & ((batch.lasso > 0) & (batch.ridge == 0))[..., None]
    if not traces.any():
        return weights
    cleaned = weights.copy()
    for problem, strength in np.argwhere(traces.any(axis=2)):
        givers, takers = np.flatnonzero(traces[problem, strength]), np.flatnonzero(strong[problem, strength])
        columns, own = batch.z[problem, :, free:] / reach[problem], cleaned[problem, strength, free:]
        cosines = columns[:, givers].T @ columns[:, takers]
        for giver, row in zip(givers, cosines, strict=True):
            if abs(row[nearest := np.abs(row).argmax()]) > _ALIKE:
                taker = takers[nearest]
                own[taker] += row[nearest] * effects[problem, strength, giver] / reach[problem, taker]
                own[giver] = 0
    (before, after), rounding = batch.objectives(np.stack([weights, cleaned]))
    return np.where((after <= before + rounding[0] + batch.allowance())[..., None], cleaned, weights)
