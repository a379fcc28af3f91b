"""Each page states one piece of the algebra, and fills it with the fit's numbers."""

from collections.abc import Callable

import numpy as np

from components.context import Context
from components.views.common import fit_colour, shortened
from components.views.look import figure_text
from components.views.matrices.typesetting import Matrix, Page
from models.analysis.algebra import Algebra, line_sums
from models.losses import Absolute, Squared

DOWNHILL = "A step against the slope would lower the objective."
Builder = Callable[[Context, Algebra], Page]


def design(context: Context, algebra: Algebra) -> Page:
    coordinates, look = algebra.coordinates, context.look
    labels = [shortened(label, 8) for label in coordinates.labels]
    listed = ", ".join(labels if len(labels) <= 4 else [*labels[:2], "…", labels[-1]])
    matrices = [
        Matrix("X", coordinates.columns, colour=lambda _, column: _term_colour(context, column)),
        _weights(context, algebra),
        Matrix("t", coordinates.targets, "≈", lambda *_: look.train),
    ]
    return Page([f"One row per point; columns {listed}"], matrices)


def normal(context: Context, algebra: Algebra) -> Page:
    coordinates, (l1, l2), look = algebra.coordinates, algebra.strengths, context.look
    holds = context.inference.is_linear and (context.shown is context.best or not algebra.slopes[2].any())
    name = "XᵀX" if not l2.any() else "XᵀX + λI" if not l1.any() else f"XᵀX + {figure_text(l2[-1])} I"
    matrices = [
        Matrix(name, algebra.gram, colour=lambda row, column: look.accent if row == column and l2[row] else ""),
        _weights(context, algebra),
        Matrix("Xᵀt", algebra.moments, "=" if holds else "≠"),
    ]
    count, condition = len(coordinates.of_best), algebra.condition
    state = f"has condition number {figure_text(condition)}" if np.isfinite(condition) else "has no inverse"
    heading = "The normal equations" + ("; λ spares the intercept" if l2.any() else "")
    if not holds:
        heading = "The normal equations do not hold for " + (
            "your w" if context.shown is not context.best else "this fit"
        )
    return Page([heading], matrices, [f"X has rank {algebra.rank} of {count}. {name} {state}."])


def variance(context: Context, algebra: Algebra) -> Page:
    covariance, sigma = algebra.covariance, context.inference.sigma
    assert covariance is not None and sigma is not None
    spare = len(context.train) - algebra.rank
    matrix = Matrix("var[w] = σ² (XᵀX)⁻¹", covariance, colour=lambda i, j: "" if i == j else context.look.muted)
    heading = f"σ² = Σr² / (N − rank) = {figure_text(context.best.total_loss)} / {spare:,} = {figure_text(sigma**2)}"
    return Page([heading], [matrix], ["The diagonal's roots are the standard errors."])


def gradient(context: Context, algebra: Algebra) -> Page:
    total, count = float(context.recipe.loss(algebra.residuals).sum()), len(context.train)
    error, penalty, both = algebra.slopes
    is_squared = isinstance(context.recipe.loss, Squared)
    formula = "Σr²" if is_squared else "Σ loss(r)"
    heading = f"E = {formula} = {figure_text(total)}; empirical risk E/N = {figure_text(total / count)}"
    matrices = [_weights(context, algebra)]
    if (both[:, 0] != both[:, 1]).any():
        matrices += [Matrix("slope below", both[:, 0], " "), Matrix("slope above", both[:, 1], " ")]
        bottom = (both[:, 0] <= 0).all() and (both[:, 1] >= 0).all()
        return Page([heading], matrices, ["A corner: no one weight can lower the objective." if bottom else DOWNHILL])
    matrices.append(Matrix("∇E = −2Xᵀr" if is_squared else "∇E", error[:, 0], " "))
    if algebra.coordinates.penalty:
        matrices += [Matrix("∇penalty", penalty[:, 0], "+"), Matrix("sum", both[:, 0], "=")]
    return Page(
        [heading], matrices, [DOWNHILL if both.any() else "The gradient is zero, to round-off: this is the bottom."]
    )


def line(context: Context, algebra: Algebra) -> Page:
    sums = line_sums(context.train)
    x, t, xx, xt, above, below = (
        figure_text(v, 4) for v in (sums.x, sums.t, sums.xx, sums.xt, sums.covariation, sums.variation)
    )
    lines = [f"N = {sums.count:,},   Σx = {x},   Σt = {t}", f"Σx² = {xx},   Σxt = {xt}", ""]
    lines.append("w₁ = (Σxt − Σx Σt / N) / (Σx² − (Σx)² / N)")
    if not sums.variation:
        return Page([*lines, "= 0 / 0"], below=["", "With one x, every slope fits equally well."])
    lines += [f"= {above} / {below} = {figure_text(sums.slope, 4)}", ""]
    lines.append(f"w₀ = (Σt − w₁ Σx) / N = {figure_text(sums.intercept, 4)}")
    return Page(lines, below=["So the line passes through the means of x and t."])


def programme(context: Context, algebra: Algebra) -> Page:
    residuals, count, penalised = algebra.residuals, len(context.train), algebra.coordinates.penalty
    bounds = np.abs(residuals)
    matrices = [
        Matrix("−s", -bounds),
        Matrix("t − Xw", residuals, "≤", lambda *_: context.look.train),
        Matrix("s", bounds, "≤"),
    ]
    heading = f"Minimise Σs{' + penalty' if penalised else ''} over w and s, subject to"
    state = f"Σs = {figure_text(bounds.sum())}; the fit passes through {(bounds == 0).sum():,} of {count:,} points"
    return Page([heading], matrices, [state])


def offered(context: Context, algebra: Algebra) -> dict[str, tuple[str, Builder]]:
    """The pages that have a meaning for this fit, with their names in the menu."""
    recipe, model = context.recipe, context.best
    plain = isinstance(recipe.loss, Squared) and not algebra.coordinates.penalty and not context.best_is_hidden
    is_line = model.rows.inputs == 1 and len(model.features) == 1 and recipe.basis.kind in ("linear", "polynomial")
    is_linear_programme = isinstance(recipe.loss, Absolute) and not algebra.strengths[1].any()
    pages: dict[str, tuple[str, Builder, bool]] = {
        "design": ("X, w and t", design, True),
        "programme": ("Linear programme", programme, is_linear_programme),
        "normal": ("Normal equations", normal, True),
        "variance": ("var[w]", variance, plain and context.inference.covariance_root is not None),
        "gradient": ("Risk and gradient", gradient, True),
        "line": ("The line's sums", line, plain and is_line and not recipe.is_adaptive),
    }
    return {name: (label, build) for name, (label, build, applies) in pages.items() if applies}


def _weights(context: Context, algebra: Algebra) -> Matrix:
    return Matrix("w", algebra.coordinates.of_shown, colour=lambda *_: fit_colour(context))


def _term_colour(context: Context, column: int) -> str:
    return context.look.term(column - 1) if column else context.look.muted
