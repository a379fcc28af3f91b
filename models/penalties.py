"""Penalties: lam * (mix * sum |v| + (1 - mix) * sum v^2), where v are the scaled weights, less their target."""

from typing import Any, Literal

import numpy as np

from models.arrays import Floats
from models.bases.base import MAX_FEATURES, Basis, Bounded
from models.part import Part, parameter
from models.rows import Rows


def lam_parameter(default: float, resets: str | None = None) -> Any:
    about = "How strong the penalty is. Larger values give a stiffer fit."
    return parameter(default, "λ", about, anchor="lam", resets=resets)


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


class Curvature(Shrinkage):
    """Ridge in coordinates where Σv² is the integral of f″² over the training range."""

    kind: Literal["curvature"] = "curvature"
    title = "Curvature"
    about = "λ ∫f″². Charges for bending, in the units of x. A straight line is free."

    lam: float = lam_parameter(1e-3, resets="set_by")
    set_by: Literal["lam", "df", "loo", "gcv"] = parameter(
        "lam",
        "Set by",
        "Give λ itself or the degrees of freedom, or take the λ with the least leave-one-out or GCV error.",
        options={"lam": "λ", "df": "Degrees of freedom", "loo": "Leave-one-out", "gcv": "GCV"},
    )
    df: float = parameter(
        5.0, "Degrees of freedom", "How flexible the fit is; a line has 2.", low=1, high=400, log=True
    )

    def idle(self) -> set[str]:
        return {"toward", "lam", "df"} - {self.set_by}

    def obstacle(self, basis: Basis, rows: Rows) -> str | None:
        if rows.inputs != 1:
            return "The curvature penalty measures a curve in one input. Choose one, or use ridge."
        if not basis.is_smooth:
            return "Corners and jumps have no second derivative to penalise. Use a smooth basis, or ridge."
        return None


AnyPenalty = NoPenalty | Ridge | Lasso | ElasticNet | Curvature
