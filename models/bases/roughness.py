"""∫f″² over the training range as a sum of squares: f″ at quadrature nodes, times the roots of their weights."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.polynomial import legendre
from scipy.linalg import lapack

from models.arrays import Floats
from models.bases.base import Span
from models.bases.bends import bends
from models.bases.chosen import Chosen
from models.bases.dictionary import Typed
from models.bases.polynomial import Powers
from models.bases.splines import Knotted, NaturalCubics
from models.errors import Refusal
from models.features import Features, Twin
from models.progress import checkpoint
from models.solvers.batches import tabulated

NODES = 10  # a panel, where f″ is not a polynomial
TOLERANCE = 1e-9  # of each feature's integral
MOST_HALVINGS = 30
MOST_CELLS = 8_000_000  # nodes × features

Function = Callable[[Floats], Floats]


def roughness_root(features: Features, twin: Twin | None, x: Floats) -> Floats:
    """P with |Pw|² = ∫f″², for weights w on the twin's columns if there is one, else on the features."""
    span = Span.of(x)
    ends = np.array([span.low, span.low + span.length])
    pool = features.pool if isinstance(features, Chosen) else features
    second: Function = partial(tabulated, (twin and twin.bends) or partial(bends, features), width=len(features))
    if isinstance(pool, Powers):
        edges, count = ends, len(pool) + 1
        second = _polynomial_bends(twin.columns, span, len(pool)) if twin else second
    elif isinstance(pool, Knotted):
        edges, count = np.union1d(ends, pool.knots.clip(*ends)), 2
        if isinstance(pool, NaturalCubics) and len(edges) > 1:
            return _finite(_joined_lines(second(edges[:, None]), edges[1:] - edges[:-1]))
    else:
        edges, count = _refined(second, np.linspace(ends[0], ends[1], 14), len(features)), NODES
    nodes, weights = _gauss(edges[:-1], edges[1:], count)
    values = second(nodes.reshape(-1, 1))
    root = values * np.sqrt(weights).reshape(-1, 1)
    if isinstance(pool, Typed) and not _is_twice_integral(features, values, edges, nodes, weights):
        raise Refusal("A term has a corner, a jump or a pole, so its curvature is infinite. Remove it, or use ridge.")
    return _finite(root)


def _finite(root: Floats) -> Floats:
    if not np.isfinite(np.einsum("ij,ij->", root, root)):
        raise Refusal("The curvature overflows in these units of x. Rescale x, or use ridge.")
    return root


def _joined_lines(heights: Floats, gaps: Floats) -> Floats:
    """Where f″ runs straight from knot to knot, ∫f″² is a tridiagonal form in its heights: half the rows of a rule."""
    diagonal = np.zeros(len(heights))
    diagonal[1:] = gaps / 3
    diagonal[:-1] += gaps / 3
    pivots, shares, _ = lapack.dpttrf(diagonal, gaps / 6)
    heights[:-1] += shares[:, None] * heights[1:]
    heights *= np.sqrt(pivots)[:, None]
    return heights


_legendre_rule = cache(legendre.leggauss)


def _gauss(lows: Floats, highs: Floats, count: int) -> tuple[Floats, Floats]:
    """Nodes and weights, a row for each panel."""
    nodes, weights = _legendre_rule(count)
    halves = (highs - lows)[:, None] / 2
    return lows[:, None] + halves * (1 + nodes), halves * weights


def _polynomial_bends(columns: Function, span: Span, degree: int) -> Function:
    """Through Legendre series, which are exact for polynomials and well conditioned over the range."""
    nodes = _legendre_rule(degree + 1)[0]
    series = np.linalg.solve(legendre.legvander(nodes, degree), columns(span.centre + span.half * nodes[:, None]))
    series = legendre.legder(np.triu(series, -1), 2, 1 / span.half)  # column k has degree k + 1
    return lambda at: legendre.legval(span.mapped(at[:, 0]), series).T


def _refined(second: Function, edges: Floats, width: int) -> Floats:
    """Halve each panel until halving no longer changes any feature's integral."""

    def integrals(lows: Floats, highs: Floats) -> Floats:
        nodes, weights = _gauss(lows, highs, NODES)
        squares = np.square(second(nodes.reshape(-1, 1)).T).reshape(width, *nodes.shape)
        return np.einsum("fpn,pn->pf", squares, weights)

    lows, highs = edges[:-1], edges[1:]
    whole, settled = integrals(lows, highs), np.zeros(width)
    # Far from zero, the nodes' own round-off limits what can be reached.
    tolerance = max(TOLERANCE, 1e3 * np.spacing(np.abs(edges).max()) / (edges[-1] - edges[0]))
    for _ in range(MOST_HALVINGS):
        checkpoint(0.0, "Measuring curvature")
        middles = (lows + highs) / 2
        both = integrals(np.concatenate([lows, middles]), np.concatenate([middles, highs]))
        left, right = both[: len(lows)], both[len(lows) :]
        halved = left + right
        rough = (np.abs(halved - whole) > tolerance * (settled + halved.sum(axis=0))).any(axis=1)
        if not rough.any():
            break
        settled += halved[~rough].sum(axis=0)
        edges = np.union1d(edges, middles[rough])
        if len(edges) * NODES * max(width, 20) > MOST_CELLS:
            raise Refusal("These terms wiggle too finely for their curvature to be measured. Widen them, or use ridge.")
        lows, highs = np.append(lows[rough], middles[rough]), np.append(middles[rough], highs[rough])
        whole = np.vstack([left[rough], right[rough]])
    else:
        raise Refusal("A term bends without limit, so its curvature is infinite. Remove it, or use ridge.")
    return edges


def _is_twice_integral(features: Features, second: Floats, edges: Floats, nodes: Floats, weights: Floats) -> bool:
    """Whether integrating f″ twice gives f back, up to a straight line. A corner or a jump breaks that."""
    second = second.reshape(*nodes.shape, -1)
    slopes, moments = (np.einsum("pn,pnf->pf", each, second) for each in (weights, weights * (nodes - edges[0])))
    distances = (edges - edges[0])[:, None]
    values = features(edges[:, None])
    rest = (values - values[0])[1:] - (distances[1:] * slopes.cumsum(axis=0) - moments.cumsum(axis=0))
    crooked = np.abs(rest - distances[1:] / distances[-1] * rest[-1])
    return bool((crooked <= 1e-4 * np.ptp(values, axis=0) + 1e-12 * np.abs(values).max(axis=0)).all())
