"""The fit as an equation, with as many digits as it takes to reproduce the curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Floats
from models.features import Digits
from models.fitting import Fit
from models.formula.evaluate import evaluate, input_variables
from models.formula.parse import parse_printed
from models.formula.spell import readable

TOLERANCE = 1e-3  # of the curve's height: under a pixel
SHORT = 8  # with more digits than this, a better-scaled spelling is preferred
ALL_DIGITS = 17


@dataclass(frozen=True)
class Equation:
    """In the language of models/formula: the sum of weight * formula, in which the constant's formula is ""."""

    terms: list[tuple[str, str]]
    definitions: dict[str, str]
    exact: bool  # False where the terms cancel beyond what floating point can hold

    def formula(self, most: int | None = None) -> str:
        pieces = [f"{weight}*{formula}" if formula else weight for weight, formula in self.terms[:most]]
        rest = "".join(f" - {each[1:]}" if each[0] == "-" else f" + {each}" for each in pieces[1:])
        return pieces[0] + rest

    def at(self, x: Floats) -> Floats:
        """What a reader who typed it in would get."""
        variables, total = input_variables(x), np.zeros(len(x))
        for name, formula in self.definitions.items():
            variables[name] = evaluate(parse_printed(formula), variables, len(x))
        with np.errstate(all="ignore"):
            for weight, formula in self.terms:
                total += float(weight) * evaluate(parse_printed(formula or "1"), variables, len(x))
        return total

    def text(self, target: str, names: Sequence[str], most: int | None = None) -> str:
        hidden = len(self.terms[most:]) if most else 0
        maps = [readable(f"{name} = {formula}", names) for name, formula in self.definitions.items()]
        more = f" + {hidden} more term{'s' * (hidden > 1)}" if hidden else ""
        return f"{target} = {readable(self.formula(most), names)}{more}" + f",  where {', '.join(maps)}" * bool(maps)


def equation_of(fit: Fit, least_digits: int = 3) -> Equation:
    x = _where_drawn(fit.rows.x)
    curve = fit.predict(x)
    x, curve = x[np.isfinite(curve)], curve[np.isfinite(curve)]
    sizes = (np.ptp(fit.rows.y), np.abs(fit.rows.y).max(), 1.0)
    height = next(size for size in sizes if size > 0)
    allowed = TOLERANCE * np.maximum(height, np.abs(curve - fit.rows.y.mean()))
    equation = _written(fit, x, allowed, least_digits)
    # Constants inside a term are rounded to a share of the range of x, which a far point makes too coarse.
    while equation.exact and _is_lopsided(fit.rows.x) and not (np.abs(equation.at(x) - curve) <= allowed).all():
        if least_digits >= ALL_DIGITS:
            return replace(equation, exact=False)
        least_digits = min(least_digits + 3, ALL_DIGITS)
        equation = _written(fit, x, allowed, least_digits)
    return equation


def _written(fit: Fit, x: Floats, allowed: Floats, least_digits: int) -> Equation:
    with np.errstate(all="ignore"):
        for features, weights in fit.spellings:
            values = np.column_stack([np.ones(len(x)), features(x)])
            parts = np.abs(values * weights)
            needed = np.ceil(np.log10(5 * (parts.sum(axis=1) / allowed).max(initial=1)))
            if needed <= SHORT:
                break
    exact = bool(needed <= ALL_DIGITS)
    count = max(int(needed), least_digits) if exact else ALL_DIGITS
    # Constants inside a term get a digit more, since its slope magnifies their rounding.
    inner = Digits(min(count + 1, ALL_DIGITS))
    formulas = ["", *(term.formula for term in features.terms(inner))]
    # That count allows for the worst rounding. The actual one often lets the weights be shorter.
    while least_digits < count <= SHORT and _keeps_curve(values, weights, count - 1, allowed):
        count -= 1
    # Round-off of what should be zero is left out; an export keeps everything but true zeros.
    matters = ~((parts / allowed[:, None]).max(axis=0, initial=0) < 1e-9) if least_digits < ALL_DIGITS else weights != 0
    terms = [(Digits(count).number(weights[j]), formulas[j]) for j in np.flatnonzero(matters)]
    return Equation(terms or [("0", "")], features.definitions(inner), exact)


def _is_lopsided(x: Floats) -> bool:
    """Whether the middle half of some input lies within a sliver of its range."""
    ordered = np.sort(x[:: 1 + len(x) // 200], axis=0)
    middle = ordered[3 * (len(ordered) - 1) // 4] - ordered[(len(ordered) - 1) // 4]
    return bool(((middle > 0) & (20 * middle < np.ptp(x, axis=0))).any())


def _keeps_curve(values: Floats, weights: Floats, digits: int, allowed: Floats) -> bool:
    rounded = np.array([float(f"{weight:.{digits}g}") for weight in weights.tolist()])
    return bool((np.abs(values @ (rounded - weights)) < 0.7 * allowed).all())


def _where_drawn(x: Floats) -> Floats:
    sample = x[:: 1 + len(x) // 200]
    if x.shape[1] != 1:
        return sample
    low, high = x.min(), x.max()
    margin = 0.1 * (high - low) or 1.0
    return np.vstack([sample, np.linspace(low - margin, high + margin, 40)[:, None]])
