"""From a design to its coefficients, by the solver that suits the loss and the penalty."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from models.arrays import Floats
from models.design import Design
from models.losses import Box, Squared
from models.penalties import Curvature, Shrinkage
from models.recipe import Recipe
from models.smoothing import sets_its_own_lam, settled
from models.solvers.batches import Problem
from models.solvers.lasso import lasso_weights
from models.solvers.ridge import firm_ridge_weights, ridge_weights
from models.solvers.robust import robust_weights


def solve(recipe: Recipe, design: Design, y: Floats, lams: Floats | None = None) -> Floats:
    """A row of coefficients for each of `lams`, which default to the recipe's own."""
    return solve_all(recipe, [(design, y)], lams)[0]


def solve_all(recipe: Recipe, cases: Sequence[tuple[Design, Floats]], lams: Floats | None = None) -> list[Floats]:
    """`solve` for several designs and their targets, which is quicker than one at a time."""
    if lams is None and sets_its_own_lam(recipe):
        return _at_own_lams(recipe, cases)
    l1, l2 = strengths_of(recipe, lams)
    if not isinstance(recipe.loss, Squared):
        return _robust_coefficients(recipe.loss.box, cases, l1, l2)
    unpenalised, problems = zip(*(penalised_problem(design, y) for design, y in cases), strict=True)
    if not isinstance(recipe.penalty, Shrinkage):
        return [each[None] for each in unpenalised]
    if l1.any():
        shrunk = list(lasso_weights(problems, l1, l2))
    else:
        shrunk = [_ridge(recipe, design, problem, l2) for (design, _), problem in zip(cases, problems, strict=True)]
    return [
        np.concatenate([head[None].repeat(len(l1), axis=0), tail[:, : z.shape[1]]], axis=1)
        for head, tail, (z, _) in zip(unpenalised, shrunk, problems, strict=True)
    ]


def _at_own_lams(recipe: Recipe, cases: Sequence[tuple[Design, Floats]]) -> list[Floats]:
    recipes = [settled(recipe, design, y) for design, y in cases]
    if isinstance(recipe.loss, Squared):
        return [solve(own, *case) for own, case in zip(recipes, cases, strict=True)]
    # Dividing the penalised columns by √λ turns every λ into 1, so that the programs can share a batch.
    units = [
        np.where(np.arange(design.z.shape[1]) < design.free, 1.0, own.value_at("penalty.lam") ** -0.5)
        for own, (design, _) in zip(recipes, cases, strict=True)
    ]
    scaled = [(replace(design, z=design.z * unit), y) for unit, (design, y) in zip(units, cases, strict=True)]
    return [found * unit for found, unit in zip(solve_all(recipe, scaled, np.ones(1)), units, strict=True)]


def penalised_problem(design: Design, y: Floats) -> tuple[Floats, Problem]:
    """Under squared loss: the free coefficients, and what they leave to the columns orthogonal to theirs."""
    y, free = y - design.offset, design.z[:, 1 : design.free]
    level = y.sum() / len(y)
    rest = y - level
    if design.free == 1:
        return np.array([level]), (design.z[:, 1:], rest)
    slopes = rest @ free / len(y)
    return np.concatenate([[level], slopes]), (design.z[:, design.free :], rest - free @ slopes)


def _ridge(recipe: Recipe, design: Design, problem: Problem, lams: Floats) -> Floats:
    orthogonal = isinstance(recipe.penalty, Curvature)  # its modes are their own decomposition
    quick = None if orthogonal or len(lams) != 1 else firm_ridge_weights(*problem, lams[0])
    return ridge_weights(design.decomposition, problem[1], lams) if quick is None else quick[None]


def _robust_coefficients(box: Box, cases: Sequence[tuple[Design, Floats]], l1: Floats, l2: Floats) -> list[Floats]:
    kinds: dict[int | None, list[int]] = {}
    for index, (design, _) in enumerate(cases):
        kinds.setdefault(design.free if design.free < design.z.shape[1] else None, []).append(index)
    found = {}
    for free, indices in kinds.items():
        chosen = [cases[index] for index in indices]
        roots = [1.0 if free else np.sqrt(len(y)) for _, y in chosen]  # with no penalty, columns must have length 1
        problems = [(design.z / root, y - design.offset) for (design, y), root in zip(chosen, roots, strict=True)]
        weights = robust_weights(problems, box, free or max(design.free for design, _ in chosen), l1, l2)
        for index, each, (z, _), root in zip(indices, weights, problems, roots, strict=True):
            found[index] = each[:, : z.shape[1]] / root
    return [found[index] for index in range(len(cases))]


def strengths_of(recipe: Recipe, lams: Floats | None) -> tuple[Floats, Floats]:
    if not isinstance(recipe.penalty, Shrinkage):
        return np.zeros(1), np.zeros(1)
    return recipe.penalty.strengths(np.array([recipe.penalty.lam]) if lams is None else lams)
