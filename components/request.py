"""What the browser asks for. It is validated as strictly as the controls are, whichever way it arrives."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from components.scene import Scene, Window
from models.part import Part

Pixels = Annotated[float, Field(ge=0, le=20_000)]
Size = tuple[Pixels, Pixels]


class Request(Part):
    want: Literal["fit", "panels", "controls", "action"]
    scene: Scene = Scene()
    visitor: str = Field("", max_length=40)  # random for each page; it only serves the limit on rate
    theme: Literal["light", "dark"] = "light"
    type_size: float = Field(13, ge=8, le=40)
    fit_size: Size = (620, 460)
    panel_sizes: tuple[Size | None, Size | None] = ((360, 250), (360, 250))  # None: hidden
    hold: Window | None = None  # the axes, which stand still during a gesture
    wordless: bool = False  # most frames of a drag leave out the text under the plot
    mounted: dict[str, str] = Field({}, max_length=30)  # the sections of controls on the page, by their digests
    action: str = ""
    arguments: dict[str, Any] = Field({}, max_length=30)


def explained(error: ValidationError) -> str:
    """The first fault, with the field that it lies in."""
    fault = error.errors()[0]
    place = " › ".join(str(step)[:40] for step in fault["loc"])
    reason = fault["msg"].removeprefix("Value error, ")[:300]
    return f"{place}: {reason}." if place else f"{reason}."
