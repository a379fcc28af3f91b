"""Ridge regression for any number of strengths from one singular value decomposition."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from models.arrays import EPSILON, Floats
from models.progress import checkpoint
from models.solvers.batches import COLUMN_NOISE, blocks, triangular_factor

Decomposition = tuple[Floats, Floats, Floats]

# Nearer than this to a leverage of 1, the difference 1 - h has lost too many digits.
LEAST_ROOM = 1e-6
ORTHOGONAL = 1e-6  # unit columns that overlap less than this are taken as they are
_MANY_CELLS = 2_000_000


def thin_svd(z: Floats) -> Decomposition:
    """A tall matrix with no weak direction takes its left vectors from a product, several times sooner."""
    if len(z) > 200 + 4 * z.shape[1] > 200:
        powers, vectors, failed = lapack.dsyevd((z.T @ z).T, overwrite_a=1)
        if not failed and powers[0] > 1e-3 * powers[-1]:  # so well conditioned that squaring loses nothing that matters
            strengths, right = np.sqrt(powers[::-1]), vectors.T[::-1]
        else:
            _, strengths, right = np.linalg.svd(triangular_factor(z))
        if strengths[-1] > 1e-3 * strengths[0]:
            return ((right / strengths[:, None]) @ z.T).T, strengths, right
    if z.size > _MANY_CELLS and len(z) > 40 * z.shape[1]:
        return _svd_by_blocks(z)
    if z.size:  # on a small matrix, NumPy's wrapper costs almost as much as the work
        left, strengths, right, failed = lapack.dgesdd(z, full_matrices=0)
        if not failed:
            return left, strengths, right
    return np.linalg.svd(z, full_matrices=False)


def _svd_by_blocks(z: Floats) -> Decomposition:
    """As accurate as one call, but it can be stopped: a QR of each block, then an SVD of their triangles."""
    width = z.shape[1]
    left, count = np.empty(z.shape, order="F"), min(len(z) // (20 * width), 50)
    runs = [slice(*ends) for ends in pairwise(np.arange(count + 1) * len(z) // count)]
    triangles = []
    for run in runs:
        checkpoint()
        left[run], triangle = linalg.qr(z[run], mode="economic", check_finite=False)
        triangles.append(triangle)
    turns, strengths, right = np.linalg.svd(np.vstack(triangles), full_matrices=False)
    for run, turn in zip(runs, turns.reshape(count, width, width), strict=True):
        checkpoint()
        left[run] = left[run] @ turn
    return left, strengths, right


def decomposed(z: Floats) -> Decomposition:
    """The thin SVD, with singular values that are only round-off set to zero."""
    sizes = np.sqrt(np.vecdot(z.T, z.T))
    if len(z) >= len(sizes) > 0 and np.count_nonzero(sizes) == len(sizes) and _is_orthonormal(z, sizes):
        order = np.argsort(-sizes)
        return (z / sizes)[:, order], sizes[order], np.eye(len(sizes))[order]
    present = [size for size in sizes.tolist() if size]
    graded = max(present, default=0) > 1e4 * min(present, default=np.inf)
    left, strengths, right = _jacobi_svd(z) if graded else thin_svd(z)
    noise = (COLUMN_NOISE if graded else 8 * EPSILON) * (np.abs(right) @ sizes)
    return left, strengths * (strengths > noise), right


def _is_orthonormal(columns: Floats, sizes: Floats) -> bool:
    """Tried on one irregular vector. Whitened features and curvature's modes pass, and need no SVD."""
    if len(sizes) > 1 and abs(columns[:, 0] @ columns[:, 1]) > 1e-3 * sizes[0] * sizes[1]:
        return False
    probe = 1.5 + np.cos(np.arange(columns.shape[1]) ** 2)
    return bool(np.abs(columns @ (probe / sizes) @ columns / sizes - probe).max() < ORTHOGONAL)


def _jacobi_svd(z: Floats) -> Decomposition:
    """The usual SVD loses a small column in the rounding of a large one; this one does not."""
    tall = len(z) >= z.shape[1]
    values, left, right, scaling, *_ = lapack.dgejsv(z if tall else z.T, joba=2, jobr=0, jobp=0)
    return (left if tall else right), values * (scaling[0] / scaling[1]), (right if tall else left).T


def ridge_weights(decomposition: Decomposition, y: Floats, lams: Floats) -> Floats:
    """A row of weights for each of `lams`, for centred columns and a centred `y`."""
    left, strengths, right = decomposition
    return (strengths / (strengths**2 + lams[:, None]) * (y @ left)) @ right


def firm_ridge_weights(z: Floats, y: Floats, lam: float) -> Floats | None:
    """One fit by the quick normal equations. None unless `lam` makes them well conditioned."""
    tall = len(z) >= z.shape[1]
    system = z.T @ z if tall else z @ z.T
    if not 0 < 1e-6 * system.trace() < lam:
        return None
    system.flat[:: len(system) + 1] += lam
    solution = lapack.dposv(system.T, y @ z if tall else y, 1, 1)[1]
    return solution if tall else solution @ z


def loo_residuals(directions: Floats, left_out: Floats, y: Floats) -> Floats:
    return np.hstack(list(loo_by_blocks(directions, left_out, y)))


def loo_by_blocks(directions: Floats, left_out: Floats, y: Floats) -> Iterator[Floats]:
    """r / (1 - h) for each row of `left_out`, a block of points at a time. Both are sums, so that nothing cancels.

    `left_out` holds the share of y along each orthonormal direction that a fit leaves in its residuals.
    NaN for a point that alone decides a weight: without it, its prediction is not defined.
    """
    along = y @ directions
    outside, room = y - directions @ along, 1 - np.vecdot(directions, directions)
    if len(y) == len(along):
        outside[:] = room[:] = 0
    elif len(tight := (room < LEAST_ROOM).nonzero()[0]):
        away = -directions[tight] @ directions.T
        away[np.arange(len(tight)), tight] += 1
        away -= (away @ directions) @ directions.T
        sizes = np.vecdot(away, away)
        room[tight], outside[tight] = np.where(sizes > 1e-26, [sizes, away @ y], 0)
    shares = np.ones((len(left_out), len(along) + 1))
    shares[:, :-1] = left_out
    kept = shares * np.concatenate([along, [1]])
    for block in blocks(len(y), len(left_out)):
        terms = np.concatenate([directions[block].T, outside[None, block]])
        residuals = kept @ terms
        terms *= terms
        terms[-1] = room[block]
        with np.errstate(all="ignore"):
            residuals /= shares @ terms
        yield residuals


def residual_squares(directions: Floats, left_out: Floats, y: Floats) -> Floats:
    """The training rows' sum of squared residuals, for each row of `left_out`."""
    along = y @ directions
    outside = y - directions @ along
    return outside @ outside + np.square(left_out) @ np.square(along)
