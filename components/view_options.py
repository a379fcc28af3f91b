"""What the user has chosen inside the side panels. A view offers the choices that make sense now.

"all" shows every picture of a view where there is room, and otherwise the first.
"""

from typing import Annotated, Literal

from pydantic import Field

from models.analysis.knobs import KnobName
from models.bases.base import MAX_FEATURES
from models.part import Part

WeightIndex = Annotated[int, Field(ge=0, le=MAX_FEATURES)]  # 0 is the intercept


class ViewOptions(Part):
    knob: KnobName = "size"
    components: Literal["all", "weighted", "basis"] = "all"
    weights: Literal["own", "standardised"] = "own"
    across: WeightIndex | None = None  # the weights, or their terms, on the axes; None: the view's own choice
    up: WeightIndex | None = None
    likelihood: Literal["all", "densities", "peak"] = "all"
    noise: Literal["gaussian", "laplace"] | None = None  # None: the one that suits the error function
    matrices: Literal["all", "design", "normal", "variance", "gradient", "line", "programme"] = "all"
    bias_variance: Literal["all", "fits", "split"] = "all"
    residuals: Literal["all", "input", "fitted", "distribution", "leverage"] = "all"
    fold: int = Field(1, ge=1, le=20)
