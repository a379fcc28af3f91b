"""Least squares with a quadratic penalty λ|Pw|²: one joint diagonalisation, after which any λ is cheap."""

import math

import numpy as np
from scipy.linalg import lapack

from models.arrays import EPSILON, Floats
from models.progress import checkpoint
from models.solvers.batches import triangular_factor
from models.solvers.ridge import ORTHOGONAL

ROUND_OFF = 1e-10
STRAIGHT = 1e-9  # a mode with less than this share of its length in the penalty is the straight line
FAINT = 0.01


def penalty_modes(z: Floats, root: Floats) -> tuple[Floats, int]:
    """(T, free): in the coordinates w = Tc the penalty |root·w|² is Σc² over all but the first `free`.

    `z` is centred. The columns of zT are the Demmler–Reinsch basis, smoothest first. A free one has mean square 1.
    """
    heights, bends = _lengths(z), _lengths(root)
    both = (heights > 0) & (bends > 0)
    # Weighing the two alike at a middling roughness keeps the most digits at both ends.
    ratios = np.sort(heights[both] / bends[both])
    balance = ratios[len(ratios) // 2] * math.sqrt(len(ratios)) if len(ratios) else 1.0
    lengths = np.hypot(heights, balance * bends)
    lengths[lengths == 0] = 1.0
    z, root = z / lengths, root * (balance / lengths)
    checkpoint(0.0, "Smoothing")
    modes, roughness = _by_eigenvalues(z, root) or _by_factorisation(z, root)

    checkpoint(0.9, "Smoothing")
    modes = np.asfortranarray(modes[:, ::-1])  # roughest first, in a layout that BLAS takes as it is
    values = (modes.T @ z.T).T
    checkpoint(0.9, "Smoothing")
    _untangle(modes, values)
    seen = np.flatnonzero(_lengths(values) > ROUND_OFF)[::-1]
    modes, roughness = modes[:, seen], roughness[::-1][seen]
    free = int(roughness.min(initial=1) < STRAIGHT)
    units = balance / np.maximum(roughness, EPSILON)
    if free:
        line = values[:, seen[0]]
        modes[:, 1:] -= np.outer((line @ values)[seen[1:]] / (line @ line), modes[:, 0]).T
        units[0] = np.sqrt(len(z) / (line @ line))
    return modes * units / lengths[:, None], free


def _lengths(columns: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))


def _untangle(modes: Floats, images: Floats) -> None:
    """Round-off mixes others into the first modes, whose images are faint. Make those orthogonal to all, in place."""
    squares = np.einsum("ij,ij->j", images, images)
    count = int(np.append(squares >= FAINT**2, True).argmax())
    if not 0 < count <= len(images):
        return
    overlaps = images[:, count:].T @ images[:, :count] / squares[count:, None].clip(min=FAINT**2)
    for each in (modes, images):
        each[:, :count] -= each[:, count:] @ overlaps
    if count == 1:
        return
    turn = np.linalg.svd(triangular_factor(images[:, :count]))[2][::-1].T
    for each in (modes, images):
        each[:, :count] = each[:, :count] @ turn


def _by_eigenvalues(z: Floats, root: Floats) -> tuple[Floats, Floats] | None:
    """The quick way. It squares the condition number, so its answer is checked, and None if it fails."""
    penalty = root.T @ root
    if not len(penalty):
        return None
    _, modes, failed = lapack.dsygvd(penalty.T, (z.T @ z + penalty).T, overwrite_a=1, overwrite_b=1)
    if failed:
        return None
    checkpoint(0.5, "Smoothing")
    bent = (modes.T @ root.T).T
    _untangle(modes, bent)
    roughness = _lengths(bent)
    curved = slice(int(roughness.min(initial=1) < STRAIGHT), None)
    bent = bent[:, curved] / np.maximum(roughness[curved], EPSILON)
    probe = np.cos(np.arange(bent.shape[1]))
    sound = np.abs(bent @ probe @ bent - probe).max(initial=0) < ORTHOGONAL and np.abs(modes).max(initial=0) < 1e5
    return (modes, roughness) if sound else None


def _by_factorisation(z: Floats, root: Floats) -> tuple[Floats, Floats]:
    checkpoint(0.0, "Smoothing")
    data, root = triangular_factor(z), triangular_factor(root)
    checkpoint(0.2, "Smoothing")
    left, strengths, right = np.linalg.svd(np.vstack([data, root]), full_matrices=False)
    strong = strengths > ROUND_OFF
    checkpoint(0.5, "Smoothing")
    # Rows of zeros make sure that there is a singular value for every mode.
    bent = np.vstack([left[len(data) :, strong], np.zeros((max(strong.sum() - len(root), 0), strong.sum()))])
    _, roughness, turn = np.linalg.svd(bent, full_matrices=False)
    return (right[strong].T / strengths[strong]) @ turn[::-1].T, roughness[::-1]
