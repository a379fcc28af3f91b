"""Linear algebra on stacks of small problems, whose first axis counts the problems."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from scipy.linalg import lapack

from models.arrays import EPSILON, Flags, Floats
from models.progress import checkpoint

Problem = tuple[Floats, Floats]
Item = TypeVar("Item")

# A column is known only to this share of its length. A ridge of that size keeps rounding from being fitted.
COLUMN_NOISE = 1e-13
TINY = 1e-150

_CACHE_CELLS = 64_000
_BATCH_CELLS = 2_000_000
_GROUP_CELLS = 8000  # the NumPy calls of one more group cost about as much as this much padding
_LARGEST_BAND = 40  # beyond this size, copying a factor costs more than a call of its own


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows that fit the cache."""
    size = max(64, _CACHE_CELLS // max(columns, 1))
    return (slice(start, start + size) for start in range(0, rows, size))


def tabulated(columns: Callable[[Floats], Floats], x: Floats, width: int) -> Floats:
    """`columns(x)`. A large table is filled in blocks, which stay in the cache and let the work be stopped."""
    if len(x) * width <= 4 * _CACHE_CELLS:
        return columns(x)
    table = np.empty((len(x), width), order="F")
    for block in blocks(len(x), width):
        checkpoint()
        table[block] = columns(x[block])
    return table


def in_batches(items: Iterable[Item], cells: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Small items go together, to share the cost of each NumPy call; large ones alone, to bound the memory."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += cells(item)
        if total + cells(item) > _BATCH_CELLS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def alike(shapes: Mapping[int, tuple[int, ...]], capacity: Callable[[int, int], int]) -> list[list[int]]:
    """Groups of problems with about the same (rows, columns), so that padding them to one shape wastes little."""
    groups: list[list[int]] = []
    room, least_rows, least_columns, cells = 0, 0.0, 0.0, 0
    for place, index in enumerate(sorted(shapes, key=lambda index: shapes[index][::-1], reverse=True)):
        rows, columns = shapes[index]
        saved = (len(shapes) - place) * (cells - rows * columns)
        if room < 1 or ((rows < least_rows or columns < least_columns) and saved > _GROUP_CELLS):
            groups.append([])
            room, least_rows, least_columns = capacity(rows, columns), 0.5 * rows - 50, 0.75 * columns - 6
            cells = 0
        groups[-1].append(index)
        room, cells = room - 1, max(cells, rows * columns)
    return groups


def stacked(arrays: Sequence[Floats]) -> Floats:
    """The arrays in one block, padded with zeros to a common shape."""
    if len(arrays) == 1:
        return arrays[0][None]
    shapes = {array.shape for array in arrays}
    if len(shapes) == 1:
        return np.array(arrays)
    block = np.zeros((len(arrays), *map(max, zip(*shapes, strict=True))))
    corners = {shape: tuple(map(slice, shape)) for shape in shapes}
    for layer, array in zip(block, arrays, strict=True):
        layer[corners[array.shape]] = array
    return block


def lengths(vectors: Floats, axis: int) -> Floats:
    """Euclidean lengths that survive huge entries, with 1 for a zero vector so that it can be divided by."""
    largest = np.abs(vectors).max(axis=axis, keepdims=True, initial=0.0)
    empty = largest == 0
    largest[empty] = 1.0
    unit = vectors / largest
    return (largest * np.sqrt((unit * unit).sum(axis=axis, keepdims=True) + empty)).squeeze(axis)


def triangle_of(matrix: Floats) -> Floats:
    """The R of a QR factorisation, or of each in a stack."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def triangular_factor(matrix: Floats) -> Floats:
    """R of a QR factorisation. A tall matrix is taken in blocks that fit the cache."""
    rows, columns = matrix.shape
    block = max(4 * columns, 32_000 // max(columns, 1))
    if rows > 2 * block:
        factors = []
        for at in range(0, rows, block):
            checkpoint()
            factors.append(triangular_factor(matrix[at : at + block]))
        return triangular_factor(np.vstack(factors))
    if matrix.size == 0:
        return matrix[:columns]
    return lapack.dgeqrf(matrix, lwork=64 * columns)[0][:columns] * _upper(columns)[:rows]


@lru_cache(maxsize=64)
def _upper(size: int) -> Flags:
    return ~np.tri(size, k=-1, dtype=bool)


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
    if count == 1 or size > _LARGEST_BAND or (band := _banded_factor(matrices)) is None:
        return _one_by_one(matrices)

    def solve(sides: Floats) -> Floats:
        solved = lapack.dpbtrs(band, sides.ravel())[0].reshape(count, size)
        # An overflow in one problem spreads along the band to the others.
        return solved if np.isfinite(solved).all() else _one_by_one(matrices.copy())(sides)

    return solve


def _banded_factor(matrices: Floats) -> Floats | None:
    """The Cholesky factors down the diagonal of one band matrix, so that one LAPACK call solves with them all."""
    count, size, _ = matrices.shape
    band = np.zeros((count, size + 1, size))  # a leading row of zeros shears each triangle into band storage
    try:
        band[:, 1:] = np.linalg.cholesky(matrices)
    except np.linalg.LinAlgError:
        return None
    return band.reshape(count * size, size + 1).T


def _one_by_one(matrices: Floats) -> Callable[[Floats], Floats]:
    factors = [lapack.dpotrf(matrix.T, 1, 0, 1) for matrix in matrices]
    return lambda sides: np.array(
        [
            np.zeros(len(side)) if failed else lapack.dpotrs(factor, side, 1)[0]
            for (factor, failed), side in zip(factors, sides, strict=True)
        ]
    )
