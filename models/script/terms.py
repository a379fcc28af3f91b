"""Printed formulas as a NumPy function: its source for the script, and its values to check that source by."""

import ast
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.formula.evaluate import CONSTANTS, FUNCTIONS, evaluate, input_variables
from models.formula.parse import parse_printed
from models.lazy import cached_property

CALLS = {name: f"np.{function.__name__}" for name, function in FUNCTIONS.items()}
CALLS |= {"abs": "np.abs", "logistic": "scipy.special.expit"}


@dataclass(frozen=True, eq=False)
class WrittenTerms:
    formulas: list[str]
    definitions: dict[str, str]

    @cached_property
    def _trees(self) -> list[ast.expr]:
        return [parse_printed(formula) for formula in self.formulas]

    def __call__(self, x: Floats) -> Floats:
        variables = input_variables(x)
        variables |= {name: evaluate(parse_printed(text), variables, len(x)) for name, text in self.definitions.items()}
        return np.column_stack([np.empty((len(x), 0)), *(evaluate(tree, variables, len(x)) for tree in self._trees)])

    def source(self, inputs: int) -> str:
        names = ", ".join(f"x{i + 1}" for i in range(inputs))
        lines = ["def features(x):", '    """A row for each row of x, and a column for each term."""']
        if not self.formulas:
            return "\n".join([*lines, "    return np.empty((len(x), 0))"])
        lines.append(f"    {names} = {'x.T' if inputs > 1 else 'x[:, 0]'}")
        lines += [f"    {name} = {_python(parse_printed(text))}" for name, text in self.definitions.items()]
        columns = [f"        {_column(tree)}," for tree in self._trees]
        return "\n".join([*lines, "    return np.column_stack([", *columns, "    ])"])


def _column(tree: ast.expr) -> str:
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return _python(tree) if names - {*FUNCTIONS, "norm", *CONSTANTS} else f"np.full(len(x), {_python(tree)})"


def _python(tree: ast.expr) -> str:
    return ast.unparse(_in_numpy(tree)).replace(" ** ", "**")


def _in_numpy(node: ast.expr) -> ast.expr:
    match node:
        case ast.Name(name) if name in CONSTANTS:
            return ast.Name(f"np.{name}")
        case ast.UnaryOp(op, operand):
            return ast.UnaryOp(op, _in_numpy(operand))
        case ast.BinOp(left, ast.Pow(), ast.Constant(float(power))) if power.is_integer() and power < 100:
            return ast.BinOp(_in_numpy(left), ast.Pow(), ast.Constant(int(power)))
        case ast.BinOp(left, op, right):
            return ast.BinOp(_in_numpy(left), op, _in_numpy(right))
        case ast.Call(ast.Name("norm"), arguments):
            squares = (_python(ast.BinOp(each, ast.Pow(), ast.Constant(2.0))) for each in arguments)
            return ast.Name(f"np.sqrt({' + '.join(squares)})")
        case ast.Call(ast.Name(name), arguments):
            return ast.Name(f"{CALLS[name]}({', '.join(map(_python, arguments))})")
        case ast.Compare(left, ops, rights):
            sides = [_in_numpy(each) for each in (left, *rights)]
            tests = [ast.unparse(ast.Compare(a, [op], [b])) for a, op, b in zip(sides, ops, sides[1:], strict=False)]
            holds = tests[0] if len(tests) == 1 else " & ".join(f"({each})" for each in tests)
            return ast.Name(f"np.where({holds}, 1.0, 0.0)")
    return node
