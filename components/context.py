"""One request's scene, with each thing that follows from it computed once, when first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from components.request import Request
from components.scene import Display, Scene
from components.views.look import Look
from models.analysis.inference import Inference
from models.analysis.knobs import Knob, KnobName, knob
from models.analysis.slice import Slice
from models.analysis.sweep import Sweep, sweep
from models.data.dataset import Dataset, dataset_of
from models.errors import Refusal
from models.fitting import Fit, fit_by_hand, fit_features, stages
from models.lazy import cached_property
from models.memo import remembered
from models.recipe import Recipe
from models.rows import Partition, Rows
from models.searches.base import Stage


@dataclass(eq=False)
class Context:
    """Whatever cannot be had raises Refusal, with the reason to show in its place."""

    request: Request
    attachment: bytes | None = None  # a file sent along with the request
    _sweeps: dict[tuple[Recipe, KnobName], Sweep] = field(default_factory=dict, init=False)

    @property
    def scene(self) -> Scene:
        return self.request.scene

    @property
    def recipe(self) -> Recipe:
        return self.scene.recipe

    @property
    def display(self) -> Display:
        return self.scene.display

    @cached_property
    def look(self) -> Look:
        return Look.of(self.request.theme, self.request.type_size)

    @cached_property
    def dataset(self) -> Dataset:
        return dataset_of(self.scene.data)

    @property
    def data(self) -> Partition:
        return self.dataset.partition

    @property
    def train(self) -> Rows:
        return self.data.train

    @cached_property
    def slice(self) -> Slice:
        inputs = self.dataset.inputs
        first = next((each for each in inputs if each.column.kind != "category"), inputs[0])
        return Slice(self.dataset, next((each for each in inputs if each.column.name == self.display.along), first))

    @cached_property
    def stages(self) -> Sequence[Stage]:
        return stages(self.recipe, self.train)

    @property
    def stage(self) -> int:
        last = len(self.stages) - 1
        return last if self.display.stage is None else min(self.display.stage, last)

    @cached_property
    def best(self) -> Fit:
        return fit_features(self.recipe, self.stages[self.stage].features, self.train)

    @cached_property
    def shown(self) -> Fit:
        """The user's own fit while they set the weights by hand, otherwise the best."""
        if (chosen := self.display.by_hand) is None:
            return self.best
        weights = np.zeros(len(self.best.features) + 1)
        weights[: len(chosen)] = chosen[: len(weights)]
        return fit_by_hand(self.best, weights)

    @property
    def best_is_hidden(self) -> bool:
        return self.display.by_hand is not None and not self.display.reveal

    @cached_property
    def no_fit(self) -> str | None:
        """Why there is no fit to the dataset, if there is none."""
        try:
            _ = self.shown
        except Refusal as refusal:
            return str(refusal)
        return None

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.best)

    def sweep(self, recipe: Recipe, name: KnobName) -> Sweep:
        if (recipe, name) not in self._sweeps:
            self._sweeps[recipe, name] = self._sweep(recipe, name)
        return self._sweeps[recipe, name]

    def _sweep(self, recipe: Recipe, name: KnobName) -> Sweep:
        swept, choosing, data = knob(recipe, name, self.data), self.scene.choosing, self.data
        # The knob's own setting does not affect its sweep, so moving along the curve finds it remembered.
        anywhere = swept.set(recipe, swept.values[0])
        settings = (swept.name, swept.path, tuple(swept.values.tolist()), choosing.folds, choosing.method == "loo")
        return replace(_swept(anywhere, *settings, data.train, data.test, data.validation, data.spare), knob=swept)

    def with_scene(self, scene: Scene) -> "Context":
        return Context(self.request.edited("scene", scene), self.attachment)


@remembered
def _swept(
    recipe: Recipe, name: KnobName, path: str, values: tuple[float, ...], folds: int, loo: bool, *rows: Rows
) -> Sweep:
    return sweep(recipe, Knob(name, path, "", np.array(values), values[0], log=False), Partition(*rows), folds, loo)
