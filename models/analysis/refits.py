"""The fast sweep that suits any recipe: each trial gets its own design, and all are solved together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from models.analysis.inference import has_leave_one_out, loo_blocks
from models.analysis.trials import Outcome, Shrunk, Trial, mean_losses, scored_by, summed_loss
from models.arrays import Floats
from models.design import Design, design_for
from models.errors import Refusal
from models.features import Features
from models.fitting import stages
from models.losses import Squared
from models.progress import checkpoint, portion
from models.recipe import Recipe
from models.rows import Rows
from models.solvers.batches import in_batches, stacked
from models.solvers.lasso import lasso_with_knots
from models.solving import penalised_problem, solve_all


@dataclass(frozen=True, eq=False)
class Job:
    """With `smaller` recipes, whose features lead the recipe's own, one design serves them all."""

    recipe: Recipe
    trial: Trial
    smaller: Sequence[int] = ()  # their numbers of features
    features: Features | None = None  # where they have already been placed


@dataclass(frozen=True, eq=False)
class _Posed:
    job: Job
    rows: Rows
    design: Design

    def designs(self) -> list[Design]:
        cut = [replace(self.design, z=self.design.z[:, : 1 + count]) for count in self.job.smaller]
        return [*cut, self.design]


def refitted(jobs: Sequence[Job], loo: bool) -> list[Outcome | None]:
    """An outcome for each job, or None where it is refused. The jobs share their loss and penalty."""
    outcomes: dict[Job, Outcome] = {}
    for posed, coefficients in _solved(jobs, None):
        outcomes[posed.job] = _outcome(posed, coefficients, loo)
    return [outcomes.get(job) for job in jobs]


def along_lams(recipe: Recipe, trials: Sequence[Trial], lams: Floats) -> tuple[list[Outcome], Shrunk]:
    """For the models that have no leave-one-out formula; the others take `ridge_path`."""
    outcomes = []
    for posed, coefficients in _solved([Job(recipe, trial) for trial in trials], lams):
        outcomes.append(_outcome(posed, coefficients, loo=False))
        if posed.job.trial.held is None:
            shrunk = _shrunk(posed, coefficients, lams)
    return outcomes, shrunk


def _shrunk(posed: _Posed, coefficients: Floats, lams: Floats) -> Shrunk:
    recipe, design = posed.job.recipe, posed.design
    shrunk = Shrunk(design.features, lams, coefficients[:, design.free :])
    if not (isinstance(recipe.loss, Squared) and recipe.value_at("penalty.absolute_share") == 1):
        return shrunk
    return shrunk.with_knots(lasso_with_knots([penalised_problem(design, posed.rows.y)[1]], lams[:1])[1])


def _solved(jobs: Sequence[Job], lams: Floats | None) -> Iterator[tuple[_Posed, Floats]]:
    """A row of coefficients for each λ or each size. Only as many designs are alive as fit a bounded memory."""
    done = 0

    def pose() -> Iterator[_Posed]:
        for index, job in enumerate(jobs):
            checkpoint(done / len(jobs), "Refitting")
            rows = job.trial.train
            try:
                with portion(index if job.recipe.is_adaptive else done, len(jobs), "Refitting"):
                    features = stages(job.recipe, rows)[-1].features if job.features is None else job.features
                yield _Posed(job, rows, design_for(job.recipe, features, rows.x))
            except Refusal:
                if lams is not None:
                    raise

    for batch in in_batches(pose(), lambda posed: posed.design.z.size + len(posed.rows) * sum(posed.job.smaller)):
        problems = [(design, posed.rows.y) for posed in batch for design in posed.designs()]
        with portion(done // len(batch), max(1, len(jobs) // len(batch)), "Refitting"):
            found = iter(solve_all(batch[0].job.recipe, problems, lams))
        for posed in batch:
            sizes = stacked([next(found) for _ in range(1 + len(posed.job.smaller))])
            yield posed, sizes.reshape(-1, sizes.shape[2])
        done += len(batch)


def _outcome(posed: _Posed, coefficients: Floats, loo: bool) -> Outcome:
    recipe, design, rows, models = posed.job.recipe, posed.design, posed.rows, len(coefficients)
    scored = scored_by(recipe.loss, posed.job.trial, design, coefficients)
    counts = np.ones(models) + np.array([*posed.job.smaller, len(design.features)])
    if posed.job.trial.held is not None:
        return Outcome(scored, counts)
    train = mean_losses(recipe.loss, rows.y - design.offset, models, lambda some: coefficients @ design.z[some].T)
    if not (loo and has_leave_one_out(recipe, rows)):
        return Outcome(scored, counts, train)
    with np.errstate(over="ignore"):
        totals = [
            sum(summed_loss(recipe.loss, block) for block in loo_blocks(recipe, each, rows)) for each in posed.designs()
        ]
    return Outcome(scored, counts, train, np.hstack(totals) / len(rows))
