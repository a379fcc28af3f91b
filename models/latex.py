"""An equation as LaTeX that amsmath, MathJax and KaTeX all take."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from models.equation import Equation
from models.formula.parse import parse_printed

LINE = 56  # printed characters, roughly
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge", ast.Eq: "="}
WRAPPERS = {"sqrt": (r"\sqrt{", "}"), "abs": (r"\left|", r"\right|")}
FUNCTIONS = {name: f"\\{name}" for name in ("sin", "cos", "tan", "tanh", "exp", "max", "min")}
FUNCTIONS |= {"log": r"\ln", "log10": r"\log_{10}"}
CONSTANTS = {"pi": r"\pi", "e": "e"}

# Written outside \text, where the three renderers agree on them.
ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {sign: f"{{{sign}}}" for sign in "<>|"}
ESCAPES |= {"\\": r"{\backslash}", "~": r"{\sim}", "^": r"{\wedge}", '"': r'\texttt{"}', "²": "{}^{2}", "³": "{}^{3}"}
GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
ESCAPES |= {letter: f"{{\\{name}}}" for letter, name in zip("αβγδεζηθικλμνξπρστφχψω", GREEK.split(), strict=True)}
ESCAPES |= {"Δ": r"{\Delta}", "Σ": r"{\Sigma}", "Ω": r"{\Omega}", "µ": r"{\mu}", "₂": "{}_{2}"}


def latex_of(equation: Equation, target: str, names: Sequence[str]) -> str:
    """For use in display mathematics. A long equation is broken into aligned lines."""
    writer = _Writer([_as_factor(name) for name in names])
    lines, used = [rf"\hat{{{symbol(target)}}}" if len(target) == 1 else rf"\widehat{{{symbol(target)}}}"], 0
    lines[0] += " &="
    for index, (weight, formula) in enumerate(equation.terms):
        size = len(weight) + len(writer.printed(formula)) + 3
        if index and used + size > LINE:
            lines, used = [*lines, r"&\quad"], 0
        sign = " -" if weight.startswith("-") else " +" * bool(index)
        factor = _times(writer.written(parse_printed(formula), 2)) if formula else ""
        lines[-1] += f"{sign} {_number(weight.removeprefix('-'))}{factor}"
        used += size
    for name, formula in equation.definitions.items():
        lines.append(f"{writer.variable(name)} &= {writer.written(parse_printed(formula))}")
    if len(lines) == 1:
        return lines[0].replace(" &=", " =", 1)
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def symbol(name: str) -> str:
    """A column's name. One letter is a variable; anything else is upright text, with nothing left as markup."""
    if found := re.fullmatch(r"([A-Za-z])([0-9]*)", name):
        return f"{found[1]}_{{{found[2]}}}" if found[2] else name
    spaced = "".join(" " if unicodedata.category(each)[0] in "CZ" else each for each in name)
    runs = ((special, "".join(run)) for special, run in groupby(spaced, ESCAPES.__contains__))
    return "".join("".join(map(ESCAPES.__getitem__, run)) if special else rf"\text{{{run}}}" for special, run in runs)


def _as_factor(name: str) -> str:
    """A name such as a-b would otherwise read as arithmetic. A category's indicator has brackets of its own."""
    misleads = re.search(r"^\d|[-+=/*]", name) and not re.fullmatch(r"\[.*\]", name, re.DOTALL)
    return f"({symbol(name)})" if misleads else symbol(name)


def _number(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa.removesuffix(".0")


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


@dataclass(frozen=True)
class _Writer:
    symbols: list[str]

    def variable(self, name: str) -> str:
        named = self.symbols[int(name[1:]) - 1]
        if name[0] == "x":
            return named
        return "u" if len(self.symbols) == 1 and named != "u" else f"u_{{{named}}}"

    def printed(self, formula: str) -> str:
        """Text about as wide as the formula will be."""
        return re.sub(r"\b[xu]\d+\b", lambda found: re.sub(r"\\text|[{}_]", "", self.variable(found[0])), formula)

    def written(self, node: ast.expr, least: int = 0) -> str:
        """In brackets if it binds less tightly than `least`: sums 1, products 2, powers and fractions 3."""
        text, binding = self._bare(node)
        return text if binding >= least else _bracketed(text)

    def _bare(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(value):
                return _number(repr(value)), 2 if "e" in repr(value) else 4
            case ast.Name(name):
                text = CONSTANTS.get(name) or self.variable(name)
                return text, 3 if "^" in text else 4
            case ast.UnaryOp(op, operand):
                return "-" * isinstance(op, ast.USub) + self.written(operand, 2), 1
            case ast.BinOp(left, ast.Pow(), right):
                return f"{self.written(left, 4)}^{{{self.written(right)}}}", 3
            case ast.BinOp(ast.UnaryOp(ast.USub(), operand), ast.Div(), ast.Constant(2.0)):  # a Gaussian's exponent
                return rf"-\tfrac{{1}}{{2}}{_times(self.written(operand, 2))}", 1
            case ast.BinOp(left, ast.Div(), right):
                return rf"\frac{{{self.written(left)}}}{{{self.written(right)}}}", 3
            case ast.BinOp(left, ast.Mult(), right):
                return self.written(left, 2) + _times(self.written(right, 2)), 2
            case ast.BinOp(left, op, right):
                return f"{self.written(left, 1)} {SIGNS[type(op)]} {self.written(right, 2)}", 1
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, ", ".join(map(self.written, arguments))), 4
            case ast.Compare(left, ops, rights):
                links = (f" {SIGNS[type(op)]} {self.written(each)}" for op, each in zip(ops, rights, strict=True))
                return rf"\left[{self.written(left)}{''.join(links)}\right]", 4
        raise AssertionError(f"the parser let through {ast.dump(node)}")

    @staticmethod
    def _call(name: str, inside: str) -> str:
        if name in WRAPPERS:
            return f"{WRAPPERS[name][0]} {inside}{WRAPPERS[name][1]}"
        if name == "norm":
            return rf"\left\| {_bracketed(inside) if ',' in inside else inside}\right\|"
        return FUNCTIONS.get(name, rf"\operatorname{{{name}}}") + _bracketed(inside)


def _times(factor: str) -> str:
    """A number or a fraction straight after a number would read as part of it."""
    return rf" \cdot {factor}" if re.match(r"\d|\\frac", factor) else rf"\,{factor}"
