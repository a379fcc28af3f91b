"""The fit along one input, with the others held at typical values. With a single input, that is the whole fit."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.data.dataset import Dataset, Input
from models.fitting import Fit
from models.lazy import cached_property
from models.rows import Rows


@dataclass(frozen=True, eq=False)
class Slice:
    dataset: Dataset
    along: Input

    @cached_property
    def typical(self) -> Floats:
        """Each number's mean, and each category's commonest level, over the training rows."""
        x = self.dataset.partition.train.x
        means = x.mean(axis=0) if len(x) else np.zeros(x.shape[1])
        for each in self.dataset.inputs:
            if each.column.kind == "category":
                shares = means[each.places]
                means[each.places] = np.arange(len(shares)) == np.append(1 - shares.sum(), shares).argmax() - 1
        return means

    def place_of(self, x: Floats) -> Floats:
        """Where rows lie on the axis. A category's levels stand at 0, 1, 2, ..."""
        values = x[:, self.along.places]
        return values @ np.arange(1.0, values.shape[1] + 1)

    def inputs_at(self, places: Floats) -> Floats:
        x = np.tile(self.typical, (len(places), 1))
        if self.along.column.kind == "category":
            levels = np.arange(1, len(self.along.places) + 1)
            x[:, self.along.places] = places.round().clip(0, levels[-1])[:, None] == levels
        else:
            x[:, self.along.places[0]] = places
        return x

    def heights(self, rows: Rows, model: Fit | None) -> Floats:
        """y with the other inputs' part taken out, so that each point keeps its residual against the slice."""
        if model is None or len(self.dataset.inputs) == 1:
            return rows.y
        with np.errstate(all="ignore"):
            return rows.y - model.predict(rows.x) + model.predict(self.inputs_at(self.place_of(rows.x)))
