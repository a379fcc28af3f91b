"""Least squares with a quadratic penalty λ|Pw|²: one joint diagonalisation, after which any λ is cheap."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.optimize import brentq

from models.arrays import EPSILON, Floats
from models.progress import checkpoint
from models.solvers.ridge import ORTHOGONAL, loo_residuals
from models.solvers.stepwise import triangle_of

ROUND_OFF = 1e-10
STRAIGHT = 1e-9  # a mode with less than this share of its length in the penalty is the straight line
FAINT = 0.01
LIMIT = 1e8  # λ this far beyond the modes' own range acts as zero, or as infinity


def penalty_modes(z: Floats, root: Floats) -> tuple[Floats, int]:
    """(T, free): in the coordinates w = Tc the penalty |root·w|² is Σc² over all but the first `free`.

    `z` is centred. The columns of zT are the Demmler–Reinsch basis, smoothest first. A free one has mean square 1.
    """
    heights, bends = np.linalg.norm(z, axis=0), np.linalg.norm(root, axis=0)
    both = (heights > 0) & (bends > 0)
    # Weighing the two alike at a middling roughness keeps the most digits at both ends.
    balance = np.median(heights[both] / bends[both]) * np.sqrt(both.sum()) if both.any() else 1.0
    lengths = np.hypot(heights, balance * bends)
    lengths[lengths == 0] = 1.0
    z, root = z / lengths, root * (balance / lengths)
    checkpoint(0.0, "Smoothing")
    modes, roughness = _by_eigenvalues(z, root) or _by_factorisation(z, root)

    checkpoint(0.9, "Smoothing")
    values = z @ modes
    _untangle(modes[:, ::-1], values[:, ::-1])
    seen = np.linalg.norm(values, axis=0) > ROUND_OFF
    modes, roughness, values = modes[:, seen], roughness[seen], values[:, seen]
    free = int(roughness.min(initial=1) < STRAIGHT)
    units = balance / np.maximum(roughness, EPSILON)
    if free:
        line = values[:, 0]
        modes[:, 1:] -= np.outer(modes[:, 0], line @ values[:, 1:] / (line @ line))
        units[0] = np.sqrt(len(z) / (line @ line))
    return modes * units / lengths[:, None], free


def _untangle(modes: Floats, images: Floats) -> None:
    """Round-off mixes others into the first modes, whose images are faint. Make those orthogonal to all, in place."""
    squares = np.einsum("ij,ij->j", images, images)
    count = int(np.append(squares >= FAINT**2, True).argmax())
    if not 0 < count <= len(images):
        return
    overlaps = images[:, count:].T @ images[:, :count] / squares[count:, None].clip(min=FAINT**2)
    for each in (modes, images):
        each[:, :count] -= each[:, count:] @ overlaps
    turn = np.linalg.svd(triangle_of(images[:, :count]))[2][::-1].T
    for each in (modes, images):
        each[:, :count] = each[:, :count] @ turn


def _by_eigenvalues(z: Floats, root: Floats) -> tuple[Floats, Floats] | None:
    """The quick way. It squares the condition number, so its answer is checked, and None if it fails."""
    penalty = root.T @ root
    try:
        modes = linalg.eigh(penalty, z.T @ z + penalty, check_finite=False)[1]
    except linalg.LinAlgError:
        return None
    bent = root @ modes
    _untangle(modes, bent)
    roughness = np.linalg.norm(bent, axis=0)
    curved = slice(int(roughness.min(initial=1) < STRAIGHT), None)
    bent = bent[:, curved] / np.maximum(roughness[curved], EPSILON)
    probe = np.cos(np.arange(bent.shape[1]))
    sound = np.abs(bent @ probe @ bent - probe).max(initial=0) < ORTHOGONAL and np.abs(modes).max(initial=0) < 1e5
    return (modes, roughness) if sound else None


def _by_factorisation(z: Floats, root: Floats) -> tuple[Floats, Floats]:
    checkpoint(0.0, "Smoothing")
    data = np.linalg.qr(z, mode="r")
    left, strengths, right = np.linalg.svd(np.vstack([data, root]), full_matrices=False)
    strong = strengths > ROUND_OFF
    checkpoint(0.5, "Smoothing")
    # Rows of zeros make sure that there is a singular value for every mode.
    bent = np.vstack([left[len(data) :, strong], np.zeros((max(strong.sum() - len(root), 0), strong.sum()))])
    _, roughness, turn = np.linalg.svd(bent, full_matrices=False)
    return (right[strong].T / strengths[strong]) @ turn[::-1].T, roughness[::-1]


@dataclass(frozen=True, eq=False)
class Smoother:
    """The fit keeps the share power / (power + λ) of y along each direction."""

    directions: Floats  # orthonormal columns
    powers: Floats  # infinite where there is no penalty
    y: Floats  # centred

    def left_out(self, lams: Floats) -> Floats:
        return lams[:, None] / (self.powers + lams[:, None])

    def df(self, lams: Floats) -> Floats:
        return len(self.powers) - self.left_out(lams).sum(axis=1)

    def residuals(self, lam: float) -> Floats:
        return self.y - self.directions @ (self.y @ self.directions * (1 - lam / (self.powers + lam)))

    def gcv(self, lams: Floats) -> Floats:
        """(RSS / N) / (1 - df / N)², from sums in which nothing cancels."""
        along, left_out, spare = self.y @ self.directions, self.left_out(lams), len(self.y) - len(self.powers)
        outside = np.square(self.y - self.directions @ along).sum() if spare else 0.0
        with np.errstate(all="ignore"):
            return len(self.y) * (outside + left_out**2 @ along**2) / (spare + left_out.sum(axis=1)) ** 2

    def leave_one_out(self, lams: Floats) -> Floats:
        """The mean squared error, over the points that the others can predict."""
        residuals = loo_residuals(self.directions, self.left_out(lams), self.y)
        return np.square(residuals[:, np.isfinite(residuals).all(axis=0)]).sum(axis=1) / len(self.y)

    def lam_for_df(self, df: float) -> float:
        """A df that is out of reach gets the nearest that is not."""
        finite = self.powers[np.isfinite(self.powers)]
        if not len(finite):
            return 1.0

        def excess(log_lam: float) -> float:
            return float(self.df(np.exp([log_lam]))[0] - df)

        low, high = np.log(finite.min()) - np.log(LIMIT), np.log(finite.max()) + np.log(LIMIT)
        return float(np.exp(low if excess(low) <= 0 else high if excess(high) >= 0 else brentq(excess, low, high)))

    def best_lam(self, score: Callable[[Floats], Floats]) -> float:
        """The λ with the least score, among those that spend at most 1 + N/2 degrees of freedom.

        Unbounded, both scores now and then have their minimum at a curve through every point.
        """
        free = int(np.isinf(self.powers).sum())
        if free == len(self.powers):
            return 1.0
        most = max(min(1 + len(self.y) / 2, len(self.powers) - 0.01), free + 0.01)
        low, high = np.log([self.lam_for_df(most), 1e3 * self.powers[free:].max()])
        tie = (64 * EPSILON) ** 2 * np.mean(self.y**2)
        for count in (60, 21, 21):
            checkpoint(0.0, "Choosing λ")
            logs = np.linspace(low, high, count)
            scores = score(np.exp(logs))
            best = np.flatnonzero(scores <= scores.min() + tie)[-1]  # among equals, the smoothest
            low, high = logs[max(best - 1, 0)], logs[min(best + 1, count - 1)]
        return float(np.exp(logs[best]))
