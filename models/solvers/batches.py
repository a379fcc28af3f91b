"""Linear algebra on stacks of small problems, whose first axis counts the problems."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.linalg import lapack

from models.arrays import EPSILON, Floats

Problem = tuple[Floats, Floats]

# A column is known only to this share of its length. A ridge of that size keeps rounding from being fitted.
COLUMN_NOISE = 1e-13
TINY = 1e-150


def stacked(arrays: Sequence[Floats]) -> Floats:
    """The arrays in one block, padded with zeros to a common shape."""
    if len(arrays) == 1:
        return arrays[0][None]
    block = np.zeros((len(arrays), *map(max, zip(*(array.shape for array in arrays), strict=True))))
    for layer, array in zip(block, arrays, strict=True):
        layer[tuple(map(slice, array.shape))] = array
    return block


def lengths(vectors: Floats, axis: int) -> Floats:
    """Euclidean lengths that survive huge entries, with 1 for a zero vector so that it can be divided by."""
    largest = np.abs(vectors).max(axis=axis, keepdims=True, initial=0.0)
    empty = largest == 0
    largest[empty] = 1.0
    unit = vectors / largest
    return (largest * np.sqrt((unit * unit).sum(axis=axis, keepdims=True) + empty)).squeeze(axis)


def triangular_factor(matrix: Floats) -> Floats:
    """R of a QR factorisation. A tall matrix is taken in blocks that fit the cache."""
    rows, columns = matrix.shape
    block = max(4 * columns, 32_000 // max(columns, 1))
    if rows > 2 * block:
        return triangular_factor(
            np.vstack([triangular_factor(matrix[at : at + block]) for at in range(0, rows, block)])
        )
    if matrix.size == 0:
        return matrix[:columns]
    return np.triu(lapack.dgeqrf(matrix, lwork=64 * columns)[0][:columns])


def compressed(z: Floats, y: Floats) -> Problem:
    """A problem with the same sums of squares and at most one more row than columns."""
    if len(y) <= z.shape[1] + 1:
        return z, y
    factor = triangular_factor(np.column_stack([z, y]))
    return factor[:, :-1], factor[:, -1]


def diagonals(matrices: Floats) -> Floats:
    """A view that can be written to."""
    return np.einsum("bii->bi", matrices)


def definite_solver(matrices: Floats) -> Callable[[Floats], Floats]:
    """Solves with each symmetric matrix, which is overwritten. A nudge to the diagonal outweighs its rounding."""
    count, size, _ = matrices.shape
    diagonal = diagonals(matrices)
    diagonal *= 1 + (8 + size) * EPSILON
    diagonal += TINY
    if size < 12 and count > 4:
        return lambda sides: np.linalg.solve(matrices, sides[..., None])[..., 0]
    factors = [lapack.dpotrf(matrix.T, 1, 0, 1) for matrix in matrices]
    return lambda sides: np.array(
        [
            np.zeros(size) if failed else lapack.dpotrs(factor, side, 1)[0]
            for (factor, failed), side in zip(factors, sides, strict=True)
        ]
    )
