"""What a view is, and what it gives the browser to draw."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from components.context import Context
from components.request import Size
from components.views.look import Json

Edits = list[tuple[str, Any]]  # dotted paths into the scene, with their new values


@dataclass(frozen=True)
class Choice:
    """A small menu in the panel, which sets one field of the scene."""

    path: str
    label: str
    value: Any
    options: list[tuple[Any, str]]


@dataclass(frozen=True)
class Button:
    label: str
    help: str
    action: str = ""  # a name in components/actions
    arguments: Json = field(default_factory=dict)
    edits: Edits = field(default_factory=list)


@dataclass(frozen=True)
class AxisHandle:
    """Pressing or dragging on the plot applies `edits`, then sets `path` from the x axis."""

    path: str
    values: list[int] | None = None  # it snaps to these; otherwise it keeps two digits
    edits: Edits = field(default_factory=list)
    limits: tuple[float, float] | None = None  # of a value that does not snap


@dataclass(frozen=True)
class PlaneHandle:
    """Pressing or dragging on the plot applies `edits`, then sets the list at `path` to base + x per_x + y per_y."""

    path: str
    base: list[float]
    per_x: list[float]
    per_y: list[float]
    edits: Edits = field(default_factory=list)


@dataclass(frozen=True)
class Panel:
    traces: list[Json]
    layout: Json
    summary: str  # the plot in words, for screen readers
    caption: str = ""  # shown under the plot, as plain text
    title: str = ""  # where the view's usual question does not fit
    choices: list[Choice] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    handle: AxisHandle | PlaneHandle | None = None


@dataclass(frozen=True)
class View:
    """`draw` raises Refusal where the view has no meaning; the panel then shows the reason."""

    name: str
    label: str
    question: str
    draw: Callable[[Context, Size], Panel]
    scene: Json = field(default_factory=dict)  # how the scene that suits it differs from the first one
