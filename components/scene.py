"""A scene is all that the user has set up. The browser holds it; links and saved files carry it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, field_validator

from components.view_options import ViewOptions
from models.analysis.choosing import Choosing
from models.bases.base import MAX_FEATURES, Bounded
from models.data.dataset import Data
from models.data.generators import Sample
from models.data.tables import Name
from models.part import Part, parameter
from models.recipe import Recipe

FIRST_SEED = 386  # a sample whose test error is a clean U, and whose degree 9 is plainly wild
MAX_PINS = 3
MAX_LABEL = 200

Window = tuple[Bounded, Bounded, Bounded, Bounded]  # left, right, bottom, top
Weights = Annotated[tuple[Bounded, ...], Field(max_length=MAX_FEATURES + 1)]
ViewName = Annotated[str, Field(pattern=r"^[a-z-]{1,40}$")]


class Pin(Part):
    """A fit as it was drawn, so that it outlives any change of data or model."""

    label: str = Field(max_length=300)
    errors: str = Field(max_length=200)
    axes: tuple[Name, Name]  # the columns that it was drawn against
    x: tuple[Bounded, ...] = Field(max_length=2000)
    y: tuple[Bounded | None, ...] = Field(max_length=2000)
    weights: Weights
    terms: tuple[Annotated[str, Field(max_length=MAX_LABEL)], ...] = Field((), max_length=MAX_FEATURES)

    def weights_on(self, labels: Sequence[str]) -> list[float | None]:
        """Its weight on each of these terms, matched by name; None for a term that it lacks."""
        own = dict(zip(self.terms, self.weights[1:], strict=False))
        return [own.get(label[:MAX_LABEL]) for label in labels]


class Display(Part):
    test_points: bool = parameter(True, "Test points", "Show the points that the fit never sees, and their error.")
    truth: bool = parameter(False, "True curve", "Show the curve that the sample was drawn from.")
    residuals: Literal["none", "lines", "springs", "squares"] = parameter(
        "lines",
        "Residuals",
        "How each point's miss is drawn. Squared error is the springs' energy, or the squares' area.",
        options={"none": "None", "lines": "Lines", "springs": "Springs", "squares": "Squares"},
    )
    bands: Literal["none", "confidence", "prediction", "both"] = parameter(
        "none",
        "Error bars",
        "The confidence band is for the curve itself; the prediction band is for a new point.",
        options={"none": "None", "confidence": "Curve", "prediction": "New point", "both": "Both"},
    )
    level: float = parameter(0.95, "Level", "How often such a band holds the true value.", low=0.5, high=0.99)
    probe: Bounded | None = parameter(None, "Probe at x", "Read off the prediction here. Drag it on the plot.")
    plot: Literal["auto", "surface", "contours", "actual", "along"] = "auto"  # with several inputs
    along: Name | None = None
    window: Window | None = None  # None: the axes follow the data
    stage: int | None = Field(None, ge=0, le=100_000)  # of a search that is being played; None: its result
    by_hand: Weights | None = None
    reveal: bool = parameter(False, "Reveal the best fit", "Draw the best fit beside your own.")
    pins: tuple[Pin, ...] = Field((), max_length=MAX_PINS)
    panels: tuple[ViewName, ViewName] = ("error", "path")
    enlarged: Literal[0, 1] | None = None
    options: ViewOptions = ViewOptions()

    @field_validator("window")
    @classmethod
    def _has_area(cls, window: Window | None) -> Window | None:
        if window and not (window[0] < window[1] and window[2] < window[3]):
            raise ValueError("a window runs from left to right and from bottom to top")
        return window


class Scene(Part):
    version: Literal[1] = 1
    data: Data = Data(source=Sample(seed=FIRST_SEED))
    recipe: Recipe = Recipe()
    choosing: Choosing = Choosing()
    display: Display = Display()
