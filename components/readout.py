"""The text under the main plot: the equation, the errors, the objective, and any remark. All of it is plain text."""

import numpy as np

from components.context import Context
from components.views.look import Json, figure_text
from models.analysis.remarks import remark_on
from models.analysis.scores import scikit_learn_alpha, scores_of, without_round_off
from models.equation import equation_of
from models.fitting import Fit
from models.part import Part
from models.penalties import Shrinkage
from models.recipe import Recipe
from models.searches.base import AllTerms
from models.smoothing import sets_its_own_lam

MOST_TERMS = 64
LOSS_SUMS = {"squared": "Σr²", "absolute": "Σ|r|", "huber": "Σ huber(r)", "quantile": "Σ tilted(r)"}
PENALTY_SUMS = {"ridge": "λΣw²", "lasso": "λΣ|w|", "curvature": "λ∫f″²"}
HELP = {
    "RMSE": "Root mean squared error: the typical size of a miss, with large ones counting extra.",
    "MAE": "Mean absolute error: the average size of a miss.",
    "R²": "The share of y's variance that the fit explains. It is negative where the mean would do better.",
    "objective": "What the fit minimises on the training points. r is a residual, and the intercept is not penalised.",
    "df": "Effective degrees of freedom, counting the intercept: how many weights the fit really uses.",
    "noise σ": "The estimated noise level: the root of Σr² / (N − df).",
}


def readout(context: Context) -> Json:
    if context.no_fit:
        return {"equation": "", "groups": [], "remark": context.no_fit}
    model, data = context.shown, context.data
    equation = equation_of(model)
    text = equation.text(context.dataset.target.name, data.train.names, MOST_TERMS)
    if context.dataset.is_curve and context.slice.along.column.kind == "date":
        text += f"  ({data.train.names[0]} in days since 1970)"
    if not equation.exact:
        text = "No equation is printed: its terms cancel beyond 17 digits, so it could not reproduce the curve."
    roles = ["train", "validation", *["test"] * context.display.test_points]
    groups = [group for role in roles if (group := _errors(role, model, context))]
    return {"equation": text, "groups": [*groups, _objective(context)], "remark": _remark(context)}


def describe(recipe: Recipe) -> str:
    """The model in a few words, for a pinned fit or a figure's caption."""
    words = [_named(recipe.basis), *[_named(recipe.search)] * (not isinstance(recipe.search, AllTerms))]
    words += [f"{_named(recipe.loss)} error"] * (recipe.loss.kind != "squared")
    if isinstance(recipe.penalty, Shrinkage):
        words.append(_named(recipe.penalty) + " toward a target" * any(recipe.penalty.toward))
        if recipe.scaling != "standardised" and recipe.penalty.kind != "curvature":
            words.append("unscaled" if recipe.scaling == "none" else recipe.scaling)
    return ", ".join(words)


def _named(part: Part) -> str:
    fields = type(part).model_fields
    settings = [
        f"{(field.title or name).lower()} {figure_text(value)}"
        for name, field in fields.items()
        if type(value := getattr(part, name)) in (int, float)
        and not part.hints(name).get("options")
        and name not in {"seed", *part.idle()}
        and not part.hints(name).get("folded")
    ]
    named = {name: part.hints(name).get("options") for name in fields if not part.hints(name).get("folded")}
    settings += [each[getattr(part, name)].lower() for name, each in named.items() if each and name != "set_by"]
    return part.title + (f" ({', '.join(settings)})" if settings else "")


def _errors(role: str, model: Fit, context: Context) -> Json | None:
    if (scores := scores_of(model, getattr(context.data, role))) is None:
        return None
    values = {"RMSE": scores.rmse, "MAE": scores.mae, "R²": scores.r_squared}
    return {"role": role, "items": [[name, figure_text(value), HELP[name]] for name, value in values.items()]}


def _objective(context: Context) -> Json:
    model, recipe = context.shown, context.recipe
    with np.errstate(all="ignore"):
        loss = float(recipe.loss(without_round_off(model.residuals, model.rows.y)).sum())
    name, value = LOSS_SUMS[recipe.loss.kind], figure_text(loss)
    if isinstance(recipe.penalty, Shrinkage) and model is context.best:
        sums = PENALTY_SUMS.get(recipe.penalty.kind, "penalty")
        name += f" + {sums.replace('w²', '(w)²').replace('w', 'w − target') if any(recipe.penalty.toward) else sums}"
        value += f" + {figure_text(model.total_penalty)} = {figure_text(loss + model.total_penalty)}"
    items = [[f"{name} =", value, HELP["objective"]]]
    if model is context.best:
        estimates = {"df": context.inference.df, "noise σ": context.inference.sigma}
        items += [[name, figure_text(each), HELP[name]] for name, each in estimates.items() if each is not None]
        if sets_its_own_lam(recipe):
            items.append(["λ", figure_text(model.recipe.value_at("penalty.lam")), "The λ that the rule gives."])
        if match := scikit_learn_alpha(model):
            about = f"scikit-learn's {match[0]} gives this fit with this alpha, on the same scaled features."
            items.append(["scikit-learn alpha", figure_text(match[1]), about])
    return {"role": "objective", "items": items}


def _remark(context: Context) -> str:
    if context.shown is not context.best:
        if context.best_is_hidden:
            return "Set the weights to make the error as small as you can, then reveal the best fit."
        name = LOSS_SUMS[context.recipe.loss.kind]
        with np.errstate(all="ignore"):
            yours, best = figure_text(context.shown.total_loss), figure_text(context.best.total_loss)
        return f"Your {name} is {yours}; the best fit's is {best}."
    wants_bars = context.display.bands != "none"
    return remark_on(context.best) or (wants_bars and context.inference.no_error_bars) or ""
