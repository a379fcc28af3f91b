"""From a syntax tree back to text, and from that text to what people read."""

import ast
import re
from collections.abc import Sequence

SIGNS: dict[type, tuple[str, int]] = {ast.Add: (" + ", 1), ast.Sub: (" - ", 1), ast.Mult: ("*", 2), ast.Div: ("/", 2)}
SIGNS |= {ast.Lt: (" < ", 0), ast.LtE: (" <= ", 0), ast.Gt: (" > ", 0), ast.GtE: (" >= ", 0), ast.Eq: (" = ", 0)}


def spelled(node: ast.expr, least: int = 0) -> str:
    """The tree as text again, in brackets if it binds less tightly than `least` (sums 1, products 2, powers 3)."""
    binding = 4
    match node:
        case ast.BinOp(left, ast.Pow(), right):
            text, binding = f"{spelled(left, 4)}^{spelled(right, 4)}", 3
        case ast.BinOp(left, op, right):
            sign, binding = SIGNS[type(op)]
            text = spelled(left, binding) + sign + spelled(right, binding + 1)
        case ast.UnaryOp(op, operand):
            text, binding = "-" * isinstance(op, ast.USub) + spelled(operand, 2), 1
        case ast.Call(ast.Name(name), arguments):
            text = f"{name}({', '.join(map(spelled, arguments))})"
        case ast.Compare(left, ops, rights):
            links = "".join(SIGNS[type(op)][0] + spelled(right) for op, right in zip(ops, rights, strict=True))
            text = f"[{spelled(left)}{links}]"
        case _:
            text = ast.unparse(node).removesuffix(".0")
    return text if binding >= least else f"({text})"


SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
TYPOGRAPHY = {"*": "·", "-": "−", "<=": "≤", ">=": "≥", "pi": "π", "*pi*": "π"}


def readable(formula: str, names: Sequence[str]) -> str:
    """A formula with proper signs and the inputs' own names. The result is plain text."""

    def better(found: re.Match[str]) -> str:
        if found["input"]:
            return names[int(found["input"]) - 1]
        if found["mapped"]:
            if len(names) == 1:
                return "u"
            return f"u[{names[int(found['mapped']) - 1]}]"
        return found["power"].translate(SUPERSCRIPTS) if found["power"] else TYPOGRAPHY[found[0]]

    pattern = r"\bx(?P<input>\d+)\b|\bu(?P<mapped>\d+)\b|\^(?P<power>\d+)(?![\d.e])|\*pi\*|\bpi\b|<=|>=|[-*]"
    return re.sub(pattern, better, formula)
