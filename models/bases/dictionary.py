"""Features that the user types, one formula each."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import Basis
from models.errors import Refusal
from models.features import Digits, Features, Term
from models.formula.evaluate import evaluate, input_variables
from models.formula.parse import Formula, parse_terms
from models.part import LARGEST, parameter
from models.rows import Rows


class Dictionary(Basis):
    kind: Literal["dictionary"] = "dictionary"
    title = "Typed terms"
    about = "Any functions you like. The model stays linear in its weights."
    fixed = True

    text: str = parameter(
        "x1, sin(6x1)",
        "Terms",
        "Separate terms by commas or lines: x^2, log(x), sin(3x), x1*x2, ||x||^2, [0<=x1<=1][x2>3]. "
        'Call a column by its name, in "quotes" if it has spaces, or by its place: x1, x2.',
        longest=2000,
    )

    def place(self, rows: Rows) -> Features:
        features = Typed(tuple(parse_terms(self.text, rows.names)))
        variables = input_variables(rows.x)
        for formula in features.formulas:
            undefined = np.flatnonzero(~(np.abs(evaluate(formula.tree, variables, len(rows))) <= LARGEST))
            if len(undefined):
                used = formula.inputs[:3]
                where = ", ".join(f"{rows.names[i]} = {rows.x[undefined[0], i]:.6g}" for i in used) or "every point"
                raise Refusal(f"The term {formula.typed} is undefined or too large at {where}. Change or remove it.")
        return features


@dataclass(frozen=True, eq=False)
class Typed(Features):
    formulas: tuple[Formula, ...]

    def __call__(self, x: Floats) -> Floats:
        variables = input_variables(x)
        values = [evaluate(formula.tree, variables, len(x)) for formula in self.formulas]
        return np.array(values).reshape(len(self), len(x)).T

    def __len__(self) -> int:
        return len(self.formulas)

    def terms(self, digits: Digits) -> list[Term]:
        return [Term(formula.text) for formula in self.formulas]
