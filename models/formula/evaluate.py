"""The meaning of a parsed formula. The tree is interpreted: nothing is ever handed to `eval`."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit

from models.arrays import Floats

FUNCTIONS: dict[str, np.ufunc] = {
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.absolute,
    "sign": np.sign,
    "logistic": expit,
    "max": np.maximum,
    "min": np.minimum,
}
CONSTANTS = {"pi": np.pi, "e": np.e}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
}


def input_variables(x: Floats) -> dict[str, Floats]:
    return {f"x{i + 1}": values for i, values in enumerate(x.T)}


def evaluate(tree: ast.expr, variables: dict[str, Floats], length: int) -> Floats:
    """NaN or infinite where the formula is undefined."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(_value(tree, variables), length)


def _value(node: ast.expr, variables: dict[str, Floats]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return CONSTANTS[name] if name in CONSTANTS else variables[name]
        case ast.UnaryOp(op, operand):
            return OPERATORS[type(op)](_value(operand, variables))
        case ast.BinOp(left, op, right):
            return OPERATORS[type(op)](_value(left, variables), _value(right, variables))
        case ast.Call(ast.Name("norm"), arguments):
            return np.sqrt(sum(np.square(_value(each, variables)) for each in arguments))
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name](*(_value(each, variables) for each in arguments))
        case ast.Compare(left, ops, rights):
            sides = [_value(each, variables) for each in (left, *rights)]
            holds: Any = 1.0
            for test, before, after in zip(ops, sides, sides[1:], strict=False):
                holds = holds * OPERATORS[type(test)](before, after)
            return holds
    raise AssertionError(f"the parser let through {ast.dump(node)}")
