"""Points from a secret curve. Until it is opened, the source gives neither the curve nor any test point."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from models import chance
from models.arrays import Floats
from models.data.generators import Generator
from models.data.source import Supply, Truth

PIECES = 3
GRID = np.linspace(0, 1, 201)
REACH = 1.2  # every curve is stretched to run from -REACH to REACH

# A piece is a function of the distance from its centre, and of a random share that sets its shape.
FAMILIES: tuple[tuple[str, Callable[[Floats, Floats], Floats]], ...] = (
    ("a sum of three waves", lambda gap, share: np.sin((4 + 12 * share) * gap)),
    ("a sum of three bumps", lambda gap, share: np.exp(-0.5 * (gap / (0.04 + 0.08 * share)) ** 2)),
    ("straight pieces with three corners", lambda gap, share: np.abs(gap) - (share - 0.5) * gap / 2),
    ("three steep steps", lambda gap, share: np.tanh(gap / (0.01 + 0.04 * share))),
)


class Mystery(Generator):
    kind: Literal["mystery"] = "mystery"
    title = "Mystery curve"
    about = "Noisy points from a curve that stays hidden until your fit is scored."

    # None of these is a parameter, so none gets a control.
    count: int = Field(40, ge=10, le=1000)
    noise: float = Field(0.25, ge=0.01, le=2)
    test_count: int = Field(400, ge=10, le=2000)
    opened: bool = False

    @property
    def family(self) -> str:
        return FAMILIES[self.seed % len(FAMILIES)][0]

    def supply(self) -> Supply:
        if not self.opened:
            return replace(self.model_copy(update={"test_count": 0})._whole(), truths={})
        return self._whole()

    def _whole(self) -> Supply:
        x = chance.uniform(self.seed, "x", self.ids())
        # One training point in each of N equal strips, so that no part of the curve goes unseen.
        x[: self.count] = (np.arange(self.count) + x[: self.count]) / self.count
        return self.drawn(x[:, None], ("x",), {"y": Truth(self._curve, self.gaussian_noise, self.variance)})

    def _curve(self, x: Floats) -> Floats:
        heights = self._unscaled(GRID)
        return REACH * (2 * (self._unscaled(x[:, 0]) - heights.min()) / np.ptp(heights) - 1)

    def _unscaled(self, x: Floats) -> Floats:
        pieces = np.arange(PIECES)
        place, size, share = (chance.uniform(self.seed, each, pieces) for each in ("centre", "size", "shape"))
        sign = np.sign(chance.normal(self.seed, "sign", pieces[:1])) * (-1.0) ** pieces
        centres = (pieces + 0.25 + place / 2) / PIECES
        return FAMILIES[self.seed % len(FAMILIES)][1](x[:, None] - centres, share) @ (sign * (1 + size))
