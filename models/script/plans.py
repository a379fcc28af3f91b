"""How a script comes by its weights. Each way is tried here first, and used only if it gives the playground's fit."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from models.arrays import Floats
from models.equation import ALL_DIGITS, equation_of
from models.features import Digits
from models.fitting import Fit
from models.losses import Huber, Squared
from models.penalties import Curvature, Shrinkage
from models.progress import checkpoint
from models.rows import Rows
from models.script import methods
from models.script.terms import WrittenTerms

DIGITS = (12, ALL_DIGITS)
TOLERANCE = 1e-4  # of the root mean squared error, so that the printed errors agree with the screen's
MOST_WORK = {"squared": 2e9, "huber": 1e6, "absolute": 2e6, "quantile": 2e6}  # rows × terms², for a wait of seconds
MOST_PROGRAMME_ROWS = 5000
SCALINGS = {"none": methods.unscaled, "standardised": methods.standardising, "whitened": methods.whitening}


@dataclass(frozen=True, eq=False)
class Plan:
    terms: WrittenTerms
    weights: Floats  # the intercept first, as the script will find them
    steps: list[str]  # lines that set `intercept` and `weights`
    quoted: list[Callable[..., Any]] = field(default_factory=list)  # the functions that they need

    def gives(self, fit: Fit, scored: list[Rows]) -> bool:
        for rows in scored:
            wanted = fit.fitted if rows is fit.rows else fit.predict(rows.x)
            found = self.weights[0] + self.terms(rows.x) @ self.weights[1:]
            known = np.isfinite(wanted)
            error = np.sqrt(np.mean(np.where(known, rows.y - wanted, 0) ** 2))
            allowed = TOLERANCE * error + 1e-8 * np.ptp(fit.rows.y) + 1e-13 * np.abs(fit.rows.y).max()
            if not (np.abs(found - wanted)[known] <= allowed).all():
                return False
        return True


def refitting_plan(fit: Fit, scored: list[Rows]) -> Plan | str:
    """The plan, or the reason that there is none."""
    recipe, (count, width) = fit.recipe, (len(fit.rows), len(fit.features))
    is_programme = not isinstance(recipe.loss, Squared | Huber)
    if is_programme and width and recipe.penalty.kind not in ("none", "lasso"):
        return "This loss with this penalty needs a longer solver than belongs in a short script."
    if count * width**2 > MOST_WORK[recipe.loss.kind] or (is_programme and count > MOST_PROGRAMME_ROWS):
        return "A short solver would be slow on a problem of this size."
    for terms in _ways_to_write(fit):
        checkpoint()
        try:
            plan = _refitted(fit, terms)
        except (ValueError, RuntimeError, TypeError):  # how the short solvers fail; LinAlgError is a ValueError
            continue
        if plan.gives(fit, scored):
            return plan
    if fit.has_equals:
        return "Other weights fit the training rows equally well, and a short solver picks different ones."
    return "These terms are so nearly alike that a short solver does not find the same fit."


def stating_plan(fit: Fit, scored: list[Rows]) -> Plan:
    for digits in DIGITS:
        equation = equation_of(fit, digits)
        intercept = next((weight for weight, formula in equation.terms if not formula), "0")
        weights = [weight for weight, formula in equation.terms if formula]
        terms = WrittenTerms([formula for _, formula in equation.terms if formula], equation.definitions)
        listed = [f"    {', '.join(weights[first : first + 4])}," for first in range(0, len(weights), 4)]
        steps = [f"intercept = {intercept}", "weights = np.array([", *listed, "])"]
        plan = Plan(terms, np.array([intercept, *weights], float), steps)
        if plan.gives(fit, scored):
            break
    return plan


def _ways_to_write(fit: Fit) -> Iterator[WrittenTerms]:
    spellings = [features for features, _ in fit.design.twin.spellings] if fit.design.twin else []
    for features in (fit.features, *spellings[1:]):
        for digits in map(Digits, DIGITS):
            yield WrittenTerms([term.formula for term in features.terms(digits)], features.definitions(digits))


def _refitted(fit: Fit, terms: WrittenTerms) -> Plan:
    """Each calculation here stands beside the line that repeats it in the script."""
    recipe, values, y = fit.recipe, terms(fit.rows.x), fit.rows.y
    penalty = recipe.penalty if isinstance(recipe.penalty, Shrinkage) and terms.formulas else None
    whitened_in_vain = recipe.scaling == "whitened" and not penalty
    scaling = SCALINGS["standardised" if whitened_in_vain or isinstance(penalty, Curvature) else recipe.scaling]
    centre, scale = values.mean(axis=0), scaling(values)
    steps = ["H, y = features(train[:, :-1]), train[:, -1]", f"centre, scale = H.mean(axis=0), {scaling.__name__}(H)"]
    steps.append("Z = (H - centre) @ scale")
    if (toward := fit.design.origin).any():
        y = y - values @ toward
        steps += [f"toward = np.array({toward.tolist()})  # where the penalty pulls the weights", "y = y - H @ toward"]
    settings: dict[str, Any] = {name: getattr(penalty, name) for name in ("lam", "mix") if hasattr(penalty, name)}
    written = "".join(f", {name}={value!r}" for name, value in settings.items())
    if isinstance(penalty, Curvature):
        settings["B"] = methods.bends(terms, fit.rows.x[:, 0]) @ scale
        steps.append("B = bends(features, train[:, 0]) @ scale")
        written += ", B=B"
    solver_name = {"curvature": "smoothed"}.get(recipe.penalty.kind, recipe.penalty.kind)
    solver, z = getattr(methods, solver_name) if penalty else methods.least_squares, (values - centre) @ scale
    for each in (z, *settings.values()):
        np.asarray_chkfinite(each)  # given a NaN, LAPACK writes to the process's standard output
    if isinstance(recipe.loss, Squared):
        level, v = y.mean(), solver(z, y - y.mean(), **settings)
        steps.append(f"level, v = y.mean(), {solver.__name__}(Z, y - y.mean(){written})")
    elif isinstance(recipe.loss, Huber):
        level, v = methods.huber(z, y, recipe.loss.delta, solver, **settings)
        steps.append(f"level, v = huber(Z, y, delta={recipe.loss.delta!r}, solve={solver.__name__}{written})")
    else:
        tau, lam = getattr(recipe.loss, "tau", 0.5), settings.get("lam", 0.0)
        level, v = methods.quantile(z, y, tau, lam)
        steps.append(f"level, v = quantile(Z, y, tau={tau!r}, lam={lam!r})")
    steps.append(f"intercept, weights = level - centre @ scale @ v, {'toward + ' * bool(toward.any())}scale @ v")
    return Plan(terms, np.append(level - centre @ scale @ v, toward + scale @ v), steps, _needed_by(steps))


def _needed_by(steps: list[str]) -> list[Callable[..., Any]]:
    """The methods that the steps name, and those that these call, in the order of their file."""
    known = {name: each for name, each in vars(methods).items() if inspect.isfunction(each)}
    names = set(re.findall(r"\w+", "\n".join(steps))) & known.keys()
    names |= {inner for name in names for inner in known[name].__code__.co_names if inner in known}
    return [function for name, function in known.items() if name in names]
