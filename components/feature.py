"""What a larger feature adds to the page. Its script is the folder of the same name in assets/."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dash.development.base_component import Component

from components.views.look import Json


@dataclass(frozen=True)
class Feature:
    header: Sequence[Component] = ()  # its buttons in the header
    parts: Sequence[Component] = ()  # mounted between the header and the workspace
    actions: Sequence[Callable[..., Json]] = ()
