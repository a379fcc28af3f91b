"""What the browser plays. A lesson's step, a mystery and a lecturer's own scene each become a slide."""

from dataclasses import dataclass, field

from components.views.look import Json
from components.views.panel import Edits


@dataclass(frozen=True)
class Face:
    """A slide before or after its reveal."""

    scene: Json
    text: str = ""  # Markdown with TeX, and so never a user's
    controls: tuple[str, ...] = ()  # those on show: each a `data-field`, or "section:" and a `data-section`
    side: bool = False  # whether the side panels are on show
    tries: list[tuple[str, Edits]] = field(default_factory=list)  # buttons, each a label and its edits
    edits: Edits = field(default_factory=list)  # how to get here from a scene that the user has changed
    pin: bool = False  # whether that starts by pinning the user's fit


@dataclass(frozen=True)
class Slide:
    title: str
    asked: Face
    revealed: Face | None = None
    scored_by: str = ""  # an action that gives the revealed face, where that depends on the user's work
    caption: str = ""  # plain text
    options: tuple[str, ...] = ()  # the predictions to choose from
    correct: int | None = None


def playable(title: str, slides: list[Slide]) -> Json:
    return {"title": title, "slides": slides}
