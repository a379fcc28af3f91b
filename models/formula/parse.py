"""From typed mathematics to a checked syntax tree, with messages that point at a mistake."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from models.errors import Refusal
from models.formula.evaluate import CONSTANTS, FUNCTIONS, OPERATORS
from models.formula.spell import spelled

MAX_TERMS = 100
MAX_TOKENS = 200  # in one typed term, which also bounds how deeply it nests

ALIASES = {"ln": "log", "π": "pi", "^": "**", "·": "*", "×": "*", "−": "-", "≤": "<=", "≥": ">=", "=": "=="}
ALIASES |= {"[": "(", "]": ")", "²": "** 2.0", "³": "** 3.0"}
CLOSERS = {"(": ")", "[": "]"}
TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<quoted>"[^"\n]*"|`[^`\n]*`|'[^'\n]*'|“[^”\n]*”)
      | (?P<norm>(?:\|\||‖)\s*x\s*(?:\|\||‖)|norm\(\s*x\s*\))
      | (?P<name>[^\W\d²³][^\W²³]*)
      | (?P<sign>\*\*|<=|>=|==|[-+*/^<>=()\[\],;\n·×−≤≥²³])
      | (?P<other>\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False)
class Formula:
    typed: str
    tree: ast.expr  # its variables are x1, x2, ...

    @property
    def inputs(self) -> list[int]:
        names = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        return sorted(int(name[1:]) - 1 for name in names if re.fullmatch(r"x\d+", name))

    @property
    def text(self) -> str:
        """In the plain spelling of the language, ready to be multiplied by a weight."""
        return spelled(self.tree, 2)


def parse_terms(text: str, names: Sequence[str]) -> list[Formula]:
    """The terms that a user typed for inputs with these names. A column's own name comes before x1, x2, ..."""
    variables = {f"x{i + 1}": f"x{i + 1}" for i in range(len(names))} | ({"x": "x1"} if len(names) == 1 else {})
    variables |= {name: f"x{i + 1}" for i, name in enumerate(names)}
    terms = list(_split(text))
    if len(terms) > MAX_TERMS or any(len(tokens) > MAX_TOKENS for tokens in terms):
        raise Refusal(f"A dictionary holds up to {MAX_TERMS} terms, each of up to {MAX_TOKENS} symbols.")
    return [_Parser(tokens, variables, len(names)).formula() for tokens in terms]


def parse_printed(text: str) -> ast.expr:
    """A formula that the product wrote itself, in x1, x2, ... and u1, u2, ..."""
    variables = {name: name for name in re.findall(r"\b[xu]\d+\b", text)}
    return _Parser(list(TOKEN.finditer(text)), variables, 0).formula().tree


def _split(text: str) -> Iterator[list[re.Match[str]]]:
    tokens: list[re.Match[str]] = []
    depth = 0
    for token in TOKEN.finditer(text):
        depth += (token[0] in CLOSERS) - (token[0] in CLOSERS.values())
        if token[0] in (";", "\n") or (token[0] == "," and depth <= 0):
            if tokens:
                yield tokens
            tokens, depth = [], 0
        else:
            tokens.append(token)
    if tokens:
        yield tokens


@dataclass
class _Parser:
    """Rewrites a term as Python with one token a line, so that any complaint names the token."""

    tokens: list[re.Match[str]]
    variables: dict[str, str]
    inputs: int

    def formula(self) -> Formula:
        self.check_brackets()
        lines, after_value = [], False
        for index, token in enumerate(self.tokens):
            python = self.translated(index)
            starts_value = token.lastgroup != "sign" or python == "("
            if after_value and token.lastgroup == "number":
                raise self.mistake(index, "an operator is missing before this number")
            lines.append("* " + python if after_value and starts_value else python)
            after_value = python not in (*FUNCTIONS, "norm") and (token.lastgroup != "sign" or token[0] in ")]²³")
        try:
            tree = ast.parse("(" + "\n".join(lines) + ")", mode="eval").body
        except SyntaxError as error:
            raise self.mistake((error.lineno or 1) - 1, "something is missing or out of place here") from None
        self.check_nodes(tree)
        return Formula(self.tokens[0].string[self.tokens[0].start() : self.tokens[-1].end()], tree)

    def translated(self, index: int) -> str:
        token = self.tokens[index]
        word = ALIASES.get(token[0], token[0])
        called = index + 1 < len(self.tokens) and self.tokens[index + 1][0] == "("
        match token.lastgroup:
            case "number" if float(word) < float("inf"):
                return repr(float(word))
            case "number":
                raise self.mistake(index, "this number is too large")
            case "norm":
                return f"norm({', '.join(f'x{i + 1}' for i in range(self.inputs))})"
            case "sign":
                return word
            case "name" if called and (word in FUNCTIONS or word == "norm"):
                return word
            case "name" | "quoted":
                return self.variable(index, token[0][1:-1] if token.lastgroup == "quoted" else token[0], called)
        raise self.mistake(index, f"the sign {word} has no meaning in a term")

    def variable(self, index: int, name: str, called: bool) -> str:
        if name in self.variables:
            return self.variables[name]
        if (word := ALIASES.get(name, name)) in CONSTANTS:
            return word
        if word in FUNCTIONS:
            raise self.mistake(index, f"{name} needs brackets, as in {name}(x)")
        if called:
            raise self.mistake(index, f"there is no function {name}; there are {', '.join(FUNCTIONS)}")
        known = list({place: each for each, place in self.variables.items()}.values())
        raise self.mistake(
            index, f"there is no input {name}; there are {', '.join(known[:12])}{', …' * (len(known) > 12)}"
        )

    def check_brackets(self) -> None:
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            if token[0] in CLOSERS:
                opened.append(index)
            elif token[0] in CLOSERS.values() and (not opened or CLOSERS[self.tokens[opened.pop()][0]] != token[0]):
                raise self.mistake(index, "this bracket has no partner")
        if opened:
            raise self.mistake(opened[-1], "this bracket is never closed")

    def check_nodes(self, tree: ast.expr) -> None:
        for node in ast.walk(tree):
            match node:
                case ast.Call(ast.Name(name), arguments, keywords):
                    wanted = FUNCTIONS[name].nin if name in FUNCTIONS else max(len(arguments), 1)
                    if keywords or len(arguments) != wanted:
                        raise self.mistake(node.lineno - 1, f"{name} takes {wanted} value{'s' * (wanted > 1)}")
                case ast.BinOp(op=op) | ast.UnaryOp(op=op) if type(op) in OPERATORS:
                    pass
                case ast.Constant() | ast.Name() | ast.Compare():
                    pass
                case ast.expr():
                    raise self.mistake(node.lineno - 1, "something is missing or out of place here")

    def mistake(self, index: int, reason: str) -> Refusal:
        token = self.tokens[min(index, len(self.tokens) - 1)]
        before = token.string[self.tokens[0].start() : token.start()]
        after = token.string[token.end() : self.tokens[-1].end()]
        return Refusal(f"In the term {before}▸{token[0]}◂{after}: {reason}.")
