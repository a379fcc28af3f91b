"""How each kind of feature moves: its parameters as one vector, and the chain rule from its values back to them.

Parameters are scaled so that a change of 1 is large: positions in half-ranges of the input, widths by logarithm.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

import numpy as np

from models.arrays import Floats
from models.bases.base import Span
from models.bases.gaussians import Bumps
from models.bases.hidden_layer import Units
from models.bases.mars import Hinges
from models.bases.sigmoids import Ramps
from models.bases.splines import Knotted, NaturalCubics, TruncatedPowers
from models.features import Features, Joined
from models.solvers.mars import term_values

REACH = 1.2  # centres stay this near the data, in half-ranges
WIDTHS = np.log([0.02, 4.0])  # in half-ranges
KNOT_GAP = 2e-3
WEIGHT_UNIT = 4.0  # the size of hidden weight that makes a unit turn within the data


@dataclass(frozen=True, eq=False)
class Motion:
    start: Floats
    moved: Callable[[Floats], Features]
    # (moved features, x, their values at x, the gradient in those values) -> the gradient in the parameters
    gradient: Callable[[Any, Floats, Floats, Floats], Floats]
    confined: Callable[[Floats], Floats] = np.asarray


@singledispatch
def motion_of(features: Features, spans: list[Span]) -> Motion:
    """`spans` are those of the training inputs. Features that have nothing to move stay as they are."""
    return Motion(np.empty(0), lambda _: features, lambda *_: np.empty(0))


def _within(start: Floats, low: Floats | float, high: Floats | float) -> Callable[[Floats], Floats]:
    """Bounds, widened to take in a start that the user has put outside them."""
    low, high = np.minimum(start, low), np.maximum(start, high)
    return lambda parameters: parameters.clip(low, high)


def _centres_and_widths(centres: Floats, log_widths: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    start, counts = np.append(centres, log_widths), [centres.size, log_widths.size]
    return start, _within(start, np.repeat([-REACH, WIDTHS[0]], counts), np.repeat([REACH, WIDTHS[1]], counts))


@motion_of.register
def _joined(features: Joined, spans: list[Span]) -> Motion:
    motions = [motion_of(part, spans) for part in features.parts]
    cuts = np.cumsum([len(motion.start) for motion in motions])[:-1]
    columns = np.cumsum([len(part) for part in features.parts])[:-1]

    def pieces(parameters: Floats) -> Iterator[tuple[Motion, Floats]]:
        return zip(motions, np.split(parameters, cuts), strict=True)

    def gradient(now: Joined, x: Floats, values: Floats, slopes: Floats) -> Floats:
        shares = zip(motions, now.parts, np.hsplit(values, columns), np.hsplit(slopes, columns), strict=True)
        return np.concatenate([motion.gradient(part, x, own, by) for motion, part, own, by in shares])

    return Motion(
        np.concatenate([motion.start for motion in motions]),
        lambda parameters: Joined(tuple(motion.moved(own) for motion, own in pieces(parameters))),
        gradient,
        lambda parameters: np.concatenate([motion.confined(own) for motion, own in pieces(parameters)]),
    )


@motion_of.register
def _bumps(features: Bumps, spans: list[Span]) -> Motion:
    middle, half, count = np.array([span.centre for span in spans]), features.ranges / 2, len(features)
    start, confined = _centres_and_widths((features.centres - middle) / half, np.log(2 * features.widths))

    def moved(parameters: Floats) -> Bumps:
        centres = middle + half * parameters[:-count].reshape(count, -1)
        return replace(features, centres=centres, widths=np.exp(parameters[-count:]) / 2)

    def gradient(now: Bumps, x: Floats, values: Floats, slopes: Floats) -> Floats:
        pulls = slopes * values
        centres = (now.centres - middle) / half
        by_centre = (pulls.T @ ((x - middle) / half) - pulls.sum(axis=0)[:, None] * centres) / 4
        # A bump is exp(-d²/2), so d² is there in its value.
        by_width = -2 * (pulls * np.log(values.clip(min=1e-300))).sum(axis=0)
        return np.append(by_centre / now.widths[:, None] ** 2, by_width)

    return Motion(start, moved, gradient, confined)


@motion_of.register
def _ramps(features: Ramps, spans: list[Span]) -> Motion:
    span, count = spans[features.column], len(features)
    start, confined = _centres_and_widths(span.mapped(features.centres), np.log(features.widths / span.half))

    def moved(parameters: Floats) -> Ramps:
        centres, widths = span.centre + span.half * parameters[:count], span.half * np.exp(parameters[count:])
        return replace(features, centres=centres, widths=widths)

    def gradient(now: Ramps, x: Floats, values: Floats, slopes: Floats) -> Floats:
        pulls = -slopes * values * (1 - values) / now.widths
        return np.append(pulls.sum(axis=0) * span.half, (pulls * (x[:, [now.column]] - now.centres)).sum(axis=0))

    return Motion(start, moved, gradient, confined)


@motion_of.register
def _units(features: Units, spans: list[Span]) -> Motion:
    def moved(parameters: Floats) -> Units:
        table = WEIGHT_UNIT * parameters.reshape(-1, len(features))
        return replace(features, weights=table[1:], biases=table[0])

    def gradient(now: Units, x: Floats, values: Floats, slopes: Floats) -> Floats:
        pulls = WEIGHT_UNIT * slopes * (1 - values) * (1 + values if now.squash == "tanh" else values)
        return np.append(pulls.sum(axis=0), now.u(x).T @ pulls)

    return Motion(np.append(features.biases, features.weights) / WEIGHT_UNIT, moved, gradient)


def _knots(features: Knotted, gradient: Callable[[Any, Floats, Floats, Floats], Floats]) -> Motion:
    span = features.span
    start = span.mapped(features.knots)
    # With the least gaps taken out, knots need only be in order and within the range.
    gaps = np.diff(start).min(initial=KNOT_GAP) * np.arange(len(start))
    low, high = start.min(initial=-1), start.max(initial=1) - gaps.max(initial=0)
    return Motion(
        start,
        lambda parameters: replace(features, knots=span.centre + span.half * parameters),
        gradient,
        lambda parameters: np.sort((parameters - gaps).clip(low, high)) + gaps,
    )


@motion_of.register
def _truncated_powers(features: TruncatedPowers, spans: list[Span]) -> Motion:
    def gradient(now: TruncatedPowers, x: Floats, values: Floats, slopes: Floats) -> Floats:
        hinges = now.hinges(x)
        return -now.degree * (slopes[:, now.degree :] * (hinges > 0) * hinges ** (now.degree - 1)).sum(axis=0)

    return _knots(features, gradient)


@motion_of.register
def _natural_cubics(features: NaturalCubics, spans: list[Span]) -> Motion:
    def gradient(now: NaturalCubics, x: Floats, values: Floats, slopes: Floats) -> Floats:
        if len(now.knots) < 3:
            return np.zeros(len(now.knots))
        hinges, gaps = now.hinges(x), now.to_last()
        d = (hinges[:, :-1] ** 3 - hinges[:, -1:] ** 3) / gaps
        by_d = np.column_stack([slopes[:, 1:], -slopes[:, 1:].sum(axis=1)]) / gaps
        return np.append(
            (by_d * (d - 3 * hinges[:, :-1] ** 2)).sum(axis=0), (by_d * (3 * hinges[:, -1:] ** 2 - d)).sum()
        )

    return _knots(features, gradient)


@motion_of.register
def _hinges(features: Hinges, spans: list[Span]) -> Motion:
    hinges = [hinge for product in features.products for hinge in product]
    middles, halves = (
        np.array([(spans[each.column].centre, spans[each.column].half) for each in hinges]).reshape(-1, 2).T
    )
    start = (np.array([hinge.knot for hinge in hinges]) - middles) / halves

    def moved(parameters: Floats) -> Hinges:
        knots = iter((middles + halves * parameters).tolist())
        products = [tuple(hinge._replace(knot=next(knots)) for hinge in product) for product in features.products]
        return replace(features, products=tuple(products))

    def gradient(now: Hinges, x: Floats, values: Floats, slopes: Floats) -> Floats:
        places = [(j, product, k) for j, product in enumerate(now.products) for k in range(len(product))]
        others = term_values(tuple(product[:k] + product[k + 1 :] for _, product, k in places), x)
        pulls = (slopes * (values > 0))[:, [j for j, _, _ in places]]
        return -(pulls * others).sum(axis=0) * halves * [hinge.sign for hinge in hinges]

    return Motion(start, moved, gradient, _within(start, -1.0, 1.0))
