"""Penalties: lam * (mix * sum |v| + (1 - mix) * sum v^2), where v are the scaled weights, less their target."""

from typing import Any, Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import MAX_FEATURES, Bounded
from models.part import Part, parameter


def lam_parameter(default: float) -> Any:
    return parameter(default, "λ", "How strong the penalty is. Larger values give a stiffer fit.", anchor="lam")


class NoPenalty(Part):
    kind: Literal["none"] = "none"
    title = "None"
    about = "Minimise the error alone."


class Shrinkage(Part):
    lam: float = lam_parameter(0.1)
    toward: tuple[Bounded, ...] = parameter(
        (),
        "Shrink toward",
        "The weights w₁, w₂, … to pull toward. Any that are left out are zero.",
        longest=MAX_FEATURES,
        folded=True,
    )

    @property
    def absolute_share(self) -> float:
        return 0.0

    def strengths(self, lams: Floats) -> tuple[Floats, Floats]:
        """The multipliers of sum |v| and of sum v^2."""
        return lams * self.absolute_share, lams * (1 - self.absolute_share)

    def size(self, v: Floats) -> Floats:
        """The penalty before it is multiplied by lam; the last axis of `v` runs over the weights."""
        return self.absolute_share * np.abs(v).sum(axis=-1) + (1 - self.absolute_share) * np.square(v).sum(axis=-1)


class Ridge(Shrinkage):
    kind: Literal["ridge"] = "ridge"
    title = "Ridge"
    about = "λ Σw². Shrinks every weight, but none to exactly zero."


class Lasso(Shrinkage):
    kind: Literal["lasso"] = "lasso"
    title = "Lasso"
    about = "λ Σ|w|. Shrinks the weights, and sets some to exactly zero."

    @property
    def absolute_share(self) -> float:
        return 1.0


class ElasticNet(Shrinkage):
    kind: Literal["elastic_net"] = "elastic_net"
    title = "Elastic net"
    about = "A blend of lasso and ridge. It gives zeros, yet keeps correlated inputs together."

    mix: float = parameter(0.5, "Lasso share", "0 is ridge and 1 is the lasso.", low=0, high=1)

    @property
    def absolute_share(self) -> float:
        return self.mix


AnyPenalty = NoPenalty | Ridge | Lasso | ElasticNet
