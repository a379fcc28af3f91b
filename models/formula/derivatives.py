"""A formula's first two derivatives in its one input, carried through the tree by the chain rule."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from models.arrays import Floats
from models.formula.evaluate import FUNCTIONS, evaluate

Jet = tuple[Any, Any, Any]  # a value, its slope, and the slope's slope

# The first and second derivatives of f at a, given a and f(a).
RULES: dict[str, Callable[[Any, Any], tuple[Any, Any]]] = {
    "sin": lambda a, f: (np.cos(a), -f),
    "cos": lambda a, f: (-np.sin(a), -f),
    "tan": lambda a, f: (1 + f**2, 2 * f * (1 + f**2)),
    "tanh": lambda a, f: (1 - f**2, -2 * f * (1 - f**2)),
    "logistic": lambda a, f: (f * (1 - f), f * (1 - f) * (1 - 2 * f)),
    "exp": lambda a, f: (f, f),
    "log": lambda a, f: (1 / a, -1 / a**2),
    "log10": lambda a, f: (1 / a / np.log(10), -1 / a**2 / np.log(10)),
    "sqrt": lambda a, f: (0.5 / f, -0.25 / f**3),
    "abs": lambda a, f: (np.sign(a), 0.0),
    "sign": lambda a, f: (0.0, 0.0),
}


def second_derivative(tree: ast.expr, x: Floats) -> Floats:
    """Away from any corner or jump. NaN or infinite where the formula is undefined."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(_jet(tree, x)[2], len(x))


def _jet(node: ast.expr, x: Floats) -> Jet:
    match node:
        case ast.Name("x1"):
            return x, np.ones(len(x)), np.zeros(len(x))
        case ast.UnaryOp(op, operand):
            return _product((-1.0 if isinstance(op, ast.USub) else 1.0, 0.0, 0.0), _jet(operand, x))
        case ast.BinOp(left, op, right):
            return _combined(op, _jet(left, x), _jet(right, x))
        case ast.Call(ast.Name("norm"), arguments):
            squares = [_power(_jet(each, x), 2.0) for each in arguments]
            return _applied("sqrt", tuple(np.sum(squares, axis=0)))
        case ast.Call(ast.Name("max" | "min" as name), [left, right]):
            first, second = _jet(left, x), _jet(right, x)
            return tuple(np.where(FUNCTIONS[name](first[0], second[0]) == first[0], first, second))
        case ast.Call(ast.Name(name), [argument]):
            return _applied(name, _jet(argument, x))
    return evaluate(node, {"x1": x}, len(x)), np.zeros(len(x)), np.zeros(len(x))


def _combined(op: ast.operator, a: Jet, b: Jet) -> Jet:
    match op:
        case ast.Add():
            return tuple(np.add(a, b))
        case ast.Sub():
            return tuple(np.subtract(a, b))
        case ast.Mult():
            return _product(a, b)
        case ast.Div():
            return _product(a, _power(b, -1.0))
    varies = b[1].any() or b[2].any()
    return _applied("exp", _product(b, _applied("log", a))) if varies else _power(a, b[0])


def _product(a: Jet, b: Jet) -> Jet:
    return a[0] * b[0], a[1] * b[0] + a[0] * b[1], a[2] * b[0] + 2 * a[1] * b[1] + a[0] * b[2]


def _power(a: Jet, n: Any) -> Jet:
    return _chained(a, a[0] ** n, _times(n, a[0] ** (n - 1)), _times(n * (n - 1), a[0] ** (n - 2)))


def _applied(name: str, a: Jet) -> Jet:
    value = FUNCTIONS[name](a[0])
    return _chained(a, value, *RULES[name](a[0], value))


def _chained(a: Jet, value: Any, slope: Any, bend: Any) -> Jet:
    return value, _times(a[1], slope), _times(a[1] ** 2, bend) + _times(a[2], slope)


def _times(factor: Any, other: Any) -> Any:
    """Zero where `factor` is, even against an infinity: max(0, x)^1.5 is flat on the left."""
    return np.where(factor == 0, 0.0, factor * other)
