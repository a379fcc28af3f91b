"""Ridge regression for any number of strengths from one singular value decomposition."""

import numpy as np

from models.arrays import EPSILON, Floats


def decomposed(z: Floats) -> tuple[Floats, Floats, Floats]:
    """The thin SVD, with singular values that are only round-off set to zero."""
    left, strengths, right = np.linalg.svd(z, full_matrices=False)
    noise = 8 * EPSILON * (np.abs(right) @ np.linalg.norm(z, axis=0))
    return left, np.where(strengths > noise, strengths, 0.0), right


def ridge_weights(z: Floats, y: Floats, lams: Floats) -> Floats:
    """A row of weights for each of `lams`; `z` and `y` are centred."""
    left, strengths, right = decomposed(z)
    return (strengths / (strengths**2 + lams[:, None]) * (y @ left)) @ right
