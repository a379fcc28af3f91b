"""Every degree of an unpenalised polynomial at once: orthogonal polynomials of lower degree are the leading ones."""

from collections.abc import Sequence

import numpy as np

from models.analysis.inference import has_leave_one_out
from models.analysis.trials import Outcome, Trial, mean_losses, summed_loss
from models.arrays import Floats, Ints
from models.bases.base import Span
from models.bases.polynomial import RAW
from models.design import standardised
from models.losses import Loss, Squared
from models.progress import each
from models.recipe import Recipe
from models.rows import Rows
from models.solvers.arnoldi import Orthogonal, leave_one_out, projections
from models.solvers.batches import blocks, diagonals, in_batches, stacked
from models.solvers.robust import robust_weights


def all_degrees(recipe: Recipe, trials: Sequence[Trial], degrees: Ints, loo: bool) -> list[Outcome]:
    cells = (degrees[-1] + 1) * len(trials[0].data.train) * 20
    batches = list(in_batches(trials, lambda _: cells))
    found = each(batches, lambda batch: _outcomes(recipe, batch, degrees, loo), "Refitting")
    return [outcome for batch in found for outcome in batch]


def _outcomes(recipe: Recipe, trials: Sequence[Trial], degrees: Ints, loo: bool) -> list[Outcome]:
    loss, sets = recipe.loss, [trial.train for trial in trials]
    polynomials, q = Orthogonal.on([rows.x[:, 0] for rows in sets], degrees[-1])
    fitted = _coefficients(loss, sets, q, polynomials.reach, degrees)
    with np.errstate(all="ignore"):
        coefficients = fitted + _idle_coefficients(recipe, sets, polynomials, fitted[:, -1], degrees)
    held = [trial.scored for trial in trials]
    first = _scores(loss, polynomials, coefficients, degrees, [rows[0] for rows in held])
    outcomes = [Outcome([scores], degrees + 1.0) for scores in first]
    if trials[0].held is None:
        rows, values = sets[0], q[0]
        second = _scores(loss, polynomials, coefficients, degrees, [held[0][1]] * len(sets))[0]
        train = mean_losses(loss, rows.y, len(degrees), lambda block: fitted[0] @ values[:, block])
        alone = None
        if loo and has_leave_one_out(recipe, rows):
            with np.errstate(over="ignore"):
                alone = summed_loss(loss, leave_one_out(rows.x[:, 0], rows.y, values, degrees)) / len(rows)
        outcomes[0] = Outcome([first[0], second], degrees + 1.0, train, alone)
    return outcomes


def _coefficients(loss: Loss, sets: Sequence[Rows], q: Floats, reach: Ints, degrees: Ints) -> Floats:
    """(sets, degrees, polynomials), with zeros on the polynomials above each degree or beyond the reach."""
    if isinstance(loss, Squared):
        return projections(q, stacked([rows.y for rows in sets]))[:, None] * (np.arange(q.shape[1]) <= degrees[:, None])
    used = np.minimum(degrees, reach[:, None])
    cases = [(index, degree) for index, row in enumerate(used) for degree in np.unique(row)]
    roots = np.sqrt([len(rows) for rows in sets])
    unit = q / roots[:, None, None]
    problems = [(unit[index, : degree + 1, : len(sets[index])].T, sets[index].y) for index, degree in cases]
    found = robust_weights(problems, loss.box, q.shape[1], np.zeros(1), np.zeros(1))[:, 0]
    table = np.zeros((len(sets), q.shape[1], q.shape[1]))
    table[*np.transpose(cases), : found.shape[1]] = found
    return table[np.arange(len(sets))[:, None], used] / roots[:, None, None]


def _idle_coefficients(
    recipe: Recipe, sets: Sequence[Rows], polynomials: Orthogonal, full: Floats, degrees: Ints
) -> Floats | float:
    """How much of each polynomial that is zero at the data makes the weights shortest, for every degree from one QR."""
    lowest, size = polynomials.reach.min(), polynomials.degree + 1
    if lowest == polynomials.degree:
        return 0.0
    spans = [Span.of(rows.x[:, 0]) if recipe.value_at("basis.mapped") else RAW for rows in sets]
    weights = polynomials.in_powers(*np.array([(span.centre, span.half) for span in spans]).T)[..., 1:]
    if recipe.scaling != "none":
        powers = [np.vander(span.mapped(rows.x[:, 0]), size, True) for span, rows in zip(spans, sets, strict=True)]
        weights *= np.array([standardised(values[:, 1:])[2] for values in powers])[:, None]
    # Each set's idle polynomials are moved to the front, so that a degree uses the leading columns of the factor.
    every, width = np.arange(len(sets))[:, None], size - 1 - lowest
    places = polynomials.reach[:, None] + 1 + np.arange(width)
    idle = weights[every, np.minimum(places, size - 1)] * (places < size)[..., None]
    columns = np.concatenate([idle, np.vecmat(full, weights)[:, None]], axis=1).mT
    factor = np.asarray(np.linalg.qr(columns, mode="r"))
    square, within = factor[:, :width, :width].copy(), places[..., None] <= degrees
    diagonals(square)[diagonals(square) == 0] = 1
    amounts = np.zeros((len(sets), size + width, len(degrees)))
    amounts[every, places] = -np.linalg.solve(square, factor[:, :width, width:] * within)
    return amounts[:, :size].mT


def _scores(loss: Loss, polynomials: Orthogonal, coefficients: Floats, degrees: Ints, held: Sequence[Rows]) -> Floats:
    x, y = stacked([rows.x[:, 0] for rows in held]), stacked([rows.y for rows in held])
    counts = np.array([[len(rows)] for rows in held])
    present = np.arange(y.shape[1]) < counts
    total = np.zeros(coefficients.shape[:2])
    with np.errstate(all="ignore"):
        for block in blocks(y.shape[1], len(degrees)):
            values = polynomials(x[:, block])
            overflowed = ~np.isfinite(values)  # that must not spoil the lower degrees
            predicted = coefficients @ np.where(overflowed, 0, values)
            if overflowed.any():
                predicted[np.logical_or.accumulate(overflowed, axis=1)[:, degrees]] = np.nan
            total += summed_loss(loss, np.where(present[:, None, block], y[:, None, block] - predicted, 0))
        return total / counts
