"""Short, plain ways to fit. Exported scripts quote these functions word for word, so they are written for students.

Each may use only NumPy, SciPy and its own arguments. Z holds the centred, scaled features.
"""

from collections.abc import Callable

import numpy as np
import scipy


def unscaled(H: np.ndarray) -> np.ndarray:
    """The matrix that leaves the features as they are."""
    return np.eye(H.shape[1])


def standardising(H: np.ndarray) -> np.ndarray:
    """The matrix that gives each feature a spread of 1."""
    varies = np.ptp(H, axis=0) > 0
    return np.diag(1 / np.where(varies, H.std(axis=0), 1))


def whitening(H: np.ndarray) -> np.ndarray:
    """The matrix that gives each feature a spread of 1, and makes them uncorrelated."""
    Z = (H - H.mean(axis=0)) @ standardising(H)
    _, s, Vt = np.linalg.svd(Z / np.sqrt(len(Z)), full_matrices=False)
    V = Vt[s > 1e-12 * s.max()].T
    return standardising(H) @ (V / s[: V.shape[1]]) @ V.T


def least_squares(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Minimise sum(r**2), where r = y - Z @ v. Where many v do that, take the shortest."""
    return np.linalg.lstsq(Z, y, rcond=1e-12)[0]


def ridge(Z: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Minimise sum(r**2) + lam * sum(v**2): least squares, with one more row for each weight."""
    extra = np.sqrt(lam) * np.eye(Z.shape[1])
    return np.linalg.lstsq(np.vstack([Z, extra]), np.append(y, np.zeros(len(extra))))[0]


def lasso(Z: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Minimise sum(r**2) + lam * sum(abs(v)).

    With v = plus - minus, and neither part negative, this becomes non-negative least squares.
    """
    size = np.linalg.norm(y) or 1.0
    both = np.hstack([Z, -Z])
    gain = (y @ both - lam / 2) / size
    system, target = np.vstack([both, gain]), np.append(np.zeros(len(y)), 1)
    parts = scipy.optimize.nnls(system, target, maxiter=100 * len(gain))[0]
    plus, minus = np.split(size * parts / (1 - gain @ parts), 2)
    return plus - minus


def elastic_net(Z: np.ndarray, y: np.ndarray, lam: float, mix: float) -> np.ndarray:
    """Minimise sum(r**2) + lam * (mix * sum(abs(v)) + (1 - mix) * sum(v**2)): a lasso, with ridge's extra rows."""
    extra = np.sqrt(lam * (1 - mix)) * np.eye(Z.shape[1])
    return lasso(np.vstack([Z, extra]), np.append(y, np.zeros(len(extra))), lam * mix)


def bends(features: Callable, x: np.ndarray) -> np.ndarray:
    """The matrix B for which sum((B @ weights)**2) is the integral of f''(x)**2 over the training range."""
    step = np.ptp(x) / 8000
    grid = x.min() + step * np.arange(-0.5, 8001)
    return np.diff(features(grid[:, None]), 2, axis=0) / step**1.5


def smoothed(Z: np.ndarray, y: np.ndarray, lam: float, B: np.ndarray) -> np.ndarray:
    """Minimise sum(r**2) + lam * sum((B @ v)**2)."""
    return np.linalg.lstsq(np.vstack([Z, np.sqrt(lam) * B]), np.append(y, np.zeros(len(B))))[0]


def huber(Z: np.ndarray, y: np.ndarray, delta: float, solve: Callable, **penalty: object) -> tuple[float, np.ndarray]:
    """Minimise Huber's loss, by solving again and again while points that miss by over delta count for less."""
    say = np.ones(len(y))
    for _ in range(500):
        centre, level = say @ Z / say.sum(), say @ y / say.sum()
        v = solve(np.sqrt(say)[:, None] * (Z - centre), np.sqrt(say) * (y - level), **penalty)
        before, say = say, delta / np.maximum(np.abs(y - level - (Z - centre) @ v), delta)
        if np.abs(say / before - 1).max() < 1e-9:
            break
    return level - centre @ v, v


def quantile(Z: np.ndarray, y: np.ndarray, tau: float, lam: float) -> tuple[float, np.ndarray]:
    """Minimise sum(2 * r * (tau - (r < 0))) + lam * sum(abs(v)). With tau = 0.5 the loss is abs(r).

    This is a linear programme, once the level, v and r are each split into a positive and a negative part.
    """
    n, p = Z.shape
    A = scipy.sparse.hstack([np.column_stack([np.ones(n), Z]), scipy.sparse.eye(n)])
    costs = np.concatenate([[0], [lam] * p, [2 * tau] * n, [0], [lam] * p, [2 - 2 * tau] * n])
    plus, minus = np.split(scipy.optimize.linprog(costs, A_eq=scipy.sparse.hstack([A, -A]), b_eq=y).x, 2)
    return plus[0] - minus[0], (plus - minus)[1 : 1 + p]
