"""Random numbers that never change.

NumPy may alter its streams between versions, which would alter saved scenes. Here each number is a hash
(SplitMix64) of the seed, a purpose and an id, so asking for more numbers also leaves the earlier ones alone.
"""

import zlib

import numpy as np
from scipy.special import ndtri

from models.arrays import Floats, Ints


def _mixed(state: np.ndarray) -> np.ndarray:
    state = state + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


def uniform(seed: int, purpose: str, ids: Ints) -> Floats:
    """One number strictly between 0 and 1 for each id."""
    key = _mixed(np.array([(seed << 32) + zlib.crc32(purpose.encode())], np.uint64))
    bits = _mixed(key + ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))
    return ((bits >> np.uint64(12)) + 0.5) / 2.0**52


def normal(seed: int, purpose: str, ids: Ints) -> Floats:
    return ndtri(uniform(seed, purpose, ids))


def normal_matrix(seed: int, purpose: str, row_ids: Ints, columns: int) -> Floats:
    """Adding rows or columns keeps the entries that were there."""
    return normal(seed, purpose, row_ids[:, None] * 4096 + np.arange(columns))
