"""Gradient descent with momentum, whose step grows while it succeeds and halves when it fails."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from models.arrays import Floats
from models.solvers.profiled import Parabolas

MOMENTUM = 0.8
GROWTH = 1.2
LONGEST_MOVE = 0.03  # of any parameter in one step, so that the eye can follow
SHORTEST_MOVE = 1e-7


class Point(NamedTuple):
    parameters: Floats
    value: float
    gradient: Floats
    parabolas: Parabolas | None  # what the next evaluation starts from


class State(NamedTuple):
    point: Point
    velocity: Floats
    rate: float  # zero once no step helps


Evaluate = Callable[[Floats, Parabolas | None], Point]


def start_at(point: Point) -> State:
    steepest = float(np.abs(point.gradient).max(initial=0))
    return State(point, np.zeros_like(point.gradient), LONGEST_MOVE / 3 / steepest if steepest > 1e-300 else 0.0)


def step(state: State, evaluate: Evaluate) -> State:
    """One step that lowers the value. `evaluate` may move the parameters back within their bounds."""
    point, velocity, rate = state
    while rate:
        move = MOMENTUM * velocity - rate * point.gradient
        length = float(np.abs(move).max())
        if not SHORTEST_MOVE < length < np.inf:
            break
        shortening = min(LONGEST_MOVE / length, 1.0)
        trial = evaluate(point.parameters + shortening * move, point.parabolas)
        if trial.value < point.value:
            return State(trial, shortening * move, rate * GROWTH * max(shortening, 0.5))
        velocity, rate = np.zeros_like(velocity), rate * shortening / 2
    return State(point, velocity, 0.0)
