"""Learning the basis: gradient descent moves knots, centres, widths and hidden weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import numpy as np

from models import chance
from models.arrays import Floats
from models.bases.base import Span
from models.bases.gaussians import Gaussians, Radial
from models.bases.hidden_layer import HiddenLayer
from models.bases.mars import Mars
from models.bases.sigmoids import Sigmoids
from models.bases.splines import NaturalSpline, Spline
from models.features import Features
from models.lazy import cached_property
from models.memo import remembered
from models.part import parameter, seed_parameter
from models.penalties import Curvature, Shrinkage
from models.progress import checkpoint
from models.rows import Rows
from models.searches.base import Search, Stage
from models.searches.motions import Motion, motion_of
from models.solvers.descent import Point, State, start_at, step
from models.solvers.profiled import Parabolas, Profile

if TYPE_CHECKING:
    from models.recipe import Recipe

MOVABLE = (Gaussians, Radial, Sigmoids, Spline, NaturalSpline, HiddenLayer, Mars)
USUAL_STEPS, MOST_STEPS = 200, 1000
# Close together early on, when most happens. They are the same for any length of run, so runs share their starts.
MILESTONES = (*range(10), *range(10, 40, 2), *range(40, 100, 5), *range(100, 200, 10), *range(200, 400, 50))
MILESTONES += (*range(400, MOST_STEPS + 1, 100),)
SCATTER = 0.3  # of the starting parameters, for any seed but 0
SETTLING = 20  # rounds of reweighting before the first step
GRID_CELLS = 256  # on which curvature is measured while features move


class Descent(Search):
    kind: Literal["descent"] = "descent"
    title = "Gradient descent"
    about = "Move the basis functions themselves downhill. Where they end up depends on where they start."
    size_name = "steps"
    follows_penalty = True

    steps: int = parameter(USUAL_STEPS, "Steps", "How many steps to take downhill.", low=0, high=MOST_STEPS)
    seed: int = seed_parameter(
        "Start somewhere else, and perhaps reach another local optimum. 0 is the basis as it is.", label="Restart"
    )

    def stages(self, recipe: "Recipe", rows: Rows) -> Sequence[Stage]:
        run = Run(recipe, self, rows)
        stages = [_leg(run, None, 0)]
        marks = [*(each for each in MILESTONES if each < self.steps), self.steps]
        for before, after in pairwise(marks):
            run.reached[before] = stages[-1].state
            stages.append(_leg(run, before, after))
        return [replace(leg.stage, size=mark) for leg, mark in zip(stages, marks, strict=True)]

    def sizes(self, recipe: "Recipe", rows: Rows) -> Floats:
        return np.array(
            [each for each in MILESTONES[::2] if each <= max(self.steps, USUAL_STEPS)] + [USUAL_STEPS], float
        )

    def obstacle(self, recipe: "Recipe", rows: Rows) -> str | None:
        if isinstance(recipe.basis, MOVABLE):
            return None
        return "This basis has nothing that a gradient can move. Use Gaussians, sigmoids, a spline or a hidden layer."


class Run:
    """One descent. Its repr names it for the memo, and leaves out the number of steps."""

    def __init__(self, recipe: "Recipe", search: Descent, rows: Rows) -> None:
        self.recipe, self.search, self.rows = recipe, search, rows
        self.reached: dict[int, State] = {}
        self._name = repr((recipe.model_dump_json(exclude={"search"}), search.seed, rows.digest))

    def __repr__(self) -> str:
        return self._name

    @cached_property
    def motion(self) -> Motion:
        return motion_of(self.recipe.basis.place(self.rows), [Span.of(values) for values in self.rows.x.T])

    @cached_property
    def first(self) -> Floats:
        start, seed = self.motion.start, self.search.seed
        return self.motion.confined(start + bool(seed) * SCATTER * chance.normal(seed, "start", np.arange(len(start))))

    @cached_property
    def x(self) -> Floats:
        """Where the features are needed: the training rows, then for curvature the middles of the grid's cells."""
        if not isinstance(self.recipe.penalty, Curvature):
            return self.rows.x
        span = Span.of(self.rows.x)
        return np.append(self.rows.x, span.low + span.length / GRID_CELLS * np.arange(-0.5, GRID_CELLS + 1))[:, None]

    @cached_property
    def profile(self) -> Profile:
        from models.fitting import fit_features  # fitting imports the recipe, which imports the searches

        # The plain fit refuses what is too large or overflows, and settles a λ that a rule chooses.
        start = fit_features(self.recipe, self.motion.moved(self.first), self.rows)
        recipe, y, origin = start.recipe, self.rows.y, start.design.origin
        if not isinstance(recipe.penalty, Shrinkage):
            return Profile(y, recipe.loss.box, 0.0, 0.0, origin, "none")
        l1, l2 = np.ravel(recipe.penalty.strengths(np.array([recipe.penalty.lam])))
        if isinstance(recipe.penalty, Curvature):
            return Profile(y, recipe.loss.box, l1, l2, origin, "curvature", Span.of(self.rows.x).length / GRID_CELLS)
        return Profile(y, recipe.loss.box, l1, l2, origin, recipe.scaling)

    def evaluate(self, parameters: Floats, parabolas: Parabolas | None) -> Point:
        profile, parameters = self.profile, self.motion.confined(parameters)
        features = self.motion.moved(parameters)
        with np.errstate(all="ignore"):  # a step that overflows fails to lower the value, and is not taken
            values = features(self.x)
            value, slopes, touching = profile.solve(values, parabolas)
            gradient = self.motion.gradient(features, self.x, values, slopes)
        return Point(parameters, value, gradient, None if profile.is_quadratic else touching)

    def start(self) -> State:
        point = self.evaluate(self.first, None)
        for _ in range(0 if self.profile.is_quadratic else SETTLING):
            checkpoint(0.0, "Descending")
            point = self.evaluate(self.first, point.parabolas)
        return start_at(point)


@dataclass(frozen=True, eq=False)
class Leg:
    state: State
    stage: Stage


@remembered
def _leg(run: Run, before: int | None, after: int) -> Leg:
    """The run from one milestone to the next."""
    if before is None:
        return Leg(run.start(), Stage(run.motion.moved(run.first), "The starting positions."))
    state = run.reached[before]

    for done in range(before, after):

        def evaluate(parameters: Floats, parabolas: Parabolas | None, done: int = done) -> Point:
            checkpoint(done / run.search.steps, "Descending")
            return run.evaluate(parameters, parabolas)

        state = step(state, evaluate)
    features: Features = run.motion.moved(state.point.parameters)
    return Leg(state, Stage(features, f"Step {after}." + " No small move helps: a local optimum." * (not state.rate)))
