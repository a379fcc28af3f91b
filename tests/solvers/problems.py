"""Awkward problems, and lower bounds on their objectives that owe nothing to the solvers."""

import numpy as np
from scipy.optimize import linprog, lsq_linear


def standardised(z):
    z = z - z.mean(axis=0)
    spread = z.std(axis=0)
    return z / np.where(spread > 0, spread, 1)


def awkward(name, seed=0, rows=30):
    """Centred columns and a target."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, rows)
    y = np.sin(np.pi * x) + 0.3 * rng.normal(size=rows)
    noise = rng.normal(size=(rows, 6))
    z, y = {
        "independent": lambda: (noise, y + noise[:, 0]),
        "gaussians": lambda: (standardised(np.exp(-(((x[:, None] - np.linspace(-1, 1, 25)) / 0.4) ** 2))), y),
        "monomials": lambda: (standardised(x[:, None] ** np.arange(1, 26)), y),
        "unscaled": lambda: (noise * 10.0 ** np.array([-6, -3, 0, 2, 4, 6]), y + noise.sum(axis=1)),
        "huge y": lambda: (noise, 1e9 * y),
        "tiny y": lambda: (standardised(x[:, None] ** np.arange(1, 8)), 1e-9 * y),
        "duplicates": lambda: (np.column_stack([noise, noise[:, :2], -noise[:, 2], 0 * x]), y + noise[:, 0]),
        "ties": lambda: (np.round(noise / 1.5), np.round(y)),
        "wide": lambda: (rng.normal(size=(rows, 2 * rows)), y),
        "hidden layer": lambda: (standardised(np.tanh(4 * rng.normal(size=80) * x[:, None] + rng.normal(size=80))), y),
        "outlier": lambda: (noise, np.append(y[1:], 1e6)),
        "exact": lambda: (noise, noise[:, 0] - 2 * noise[:, 3]),
        "flat y": lambda: (noise, np.full(rows, 2.0)),
        "one row": lambda: (noise[:1], y[:1]),
        "no columns": lambda: (noise[:, :0], y),
    }[name]()
    return z - z.mean(axis=0), y


NAMES = [
    *["independent", "gaussians", "monomials", "unscaled", "huge y", "tiny y", "duplicates", "ties", "wide"],
    *["hidden layer", "outlier", "exact", "flat y", "one row", "no columns"],
]


def penalty(weights, l1, l2):
    return l1 * np.abs(weights).sum() + l2 * weights @ weights


def squared_gap(z, y, weights, l1, l2):
    """The duality gap, with the ridge as extra rows and the dual point moved onto the active constraints."""
    if l2:
        z, y = np.vstack([z, np.sqrt(l2) * np.eye(len(weights))]), np.append(y, 0 * weights)
    residual = y - z @ weights
    signs, dual = np.sign(weights) if l1 else 1.0 * z.any(axis=0), residual
    for _ in range(4):
        active = z[:, signs != 0]
        size = np.linalg.norm(active, axis=0)
        dual = dual + np.linalg.lstsq((active / size).T, (l1 / 2 * signs[signs != 0] - dual @ active) / size)[0]
        signs = np.where((signs == 0) & (np.abs(dual @ z) > l1 / 2), np.sign(dual @ z), signs)
    rounding = 4e-16 * np.linalg.norm(z, axis=0) * np.linalg.norm(dual)
    dual = dual / max(1, 2 * (np.abs(dual @ z) - rounding).max(initial=0) / l1) if l1 else dual
    return residual @ residual + penalty(weights, l1, 0) - (2 * dual @ y - dual @ dual)


def box_loss(residual, box):
    low, high, softness = box
    a = np.clip(residual / softness, low, high) if softness else np.where(residual > 0, high, low)
    return (a * residual - softness * a * a / 2).sum()


def robust_gap(z, y, weights, box, free, l1, l2):
    """A bound on the distance from the minimum: the duality gap at multipliers found by bounded least squares.

    Any imbalance left in the multipliers is charged at the size of the weights.
    """
    low, high, softness = box
    residual = y - z @ weights
    objective = box_loss(residual, box) + penalty(weights[free:], l1, l2)
    penalised = np.arange(len(weights)) >= free
    size = np.linalg.norm(z, axis=0) + (np.abs(z).sum(axis=0) == 0)
    spread = np.abs(y - np.median(y)).mean() + 1e-300
    gaps = [objective]
    if np.ptp(y) == 0:
        return objective
    for close in (1e-11, 1e-9, 1e-7, 1e-5):
        a = np.clip(residual / softness, low, high) if softness else np.where(residual > 0, high, low).astype(float)
        open_rows = (residual >= softness * low - close * spread) & (residual <= softness * high + close * spread)
        open_weights = penalised & (weights == 0) & (l1 > 0)
        b = l1 * np.sign(weights) * penalised
        slack = min(close * spread / softness, high - low) if softness else high - low
        lows = np.append(np.maximum(low - a[open_rows], -slack), np.full(open_weights.sum(), -l1))
        highs = np.append(np.minimum(high - a[open_rows], slack), np.full(open_weights.sum(), l1))
        ridge = 2 * l2 * weights * penalised
        if len(lows):
            reach = highs - lows + 1e-300
            system = np.hstack([z[open_rows].T, -np.eye(len(weights))[:, open_weights]]) * reach / size[:, None]
            unit = np.abs(system).max() + 1e-300
            wanted = (b + ridge - a @ z) / size / unit
            bounds = lows / reach, highs / reach + 1e-300
            change = reach * lsq_linear(system / unit, wanted, bounds, method="bvls", tol=1e-15).x
            a[open_rows] += change[: open_rows.sum()]
            b[open_weights] = change[open_rows.sum() :]
        imbalance = np.abs(a @ z - b - ridge) @ (np.abs(weights) + spread / size)
        gaps.append(objective - (a @ residual - softness * a @ a / 2 + (b + ridge / 2) @ weights) + imbalance)
        if gaps[-1] < 1e-9 * box_loss(y - np.median(y), box):
            break
    return min(gaps)


def linear_programme(z, y, box, free, l1):
    """The weights by HiGHS."""
    rows, width = z.shape
    cost = np.concatenate([np.tile(l1 * (np.arange(width) >= free), 2), np.full(rows, box[1]), np.full(rows, -box[0])])
    found = linprog(cost, A_eq=np.hstack([z, -z, np.eye(rows), -np.eye(rows)]), b_eq=y).x
    return found[:width] - found[width : 2 * width]
