"""A lecturer's own deck, as a file and as the browser stores it. docs/decks.md describes the format."""

from typing import Any, Final, Literal

import orjson
from pydantic import Field, ValidationError

from components.lessons.slides import Face, Slide
from components.request import explained
from components.scene import Scene
from components.sharing.formats import known_version, scene_from, stored_form
from models.data.tables import MAX_INLINE_CELLS, Upload
from models.errors import Refusal
from models.part import Part

FORMAT: Final = "regression-playground/deck"
VERSION = 1
MAX_BYTES = 2_000_000
MAX_SCENES = 100
MAX_TITLE = 80
MAX_CAPTION = 500
TOO_LARGE = f"A deck can be up to {MAX_BYTES // 10**6} MB, and this one is larger."


class Entry(Part):
    caption: str = Field("", max_length=MAX_CAPTION)
    scene: Any


class Deck(Part):
    format: Literal["regression-playground/deck"]
    version: int
    name: str = Field("", max_length=MAX_TITLE)
    scenes: tuple[Entry, ...] = Field(max_length=MAX_SCENES)

    def slides(self) -> list[Slide]:
        return [Slide("", Face(each.scene, side=True), caption=each.caption) for each in self.scenes]


def deck_from(text: str) -> Deck:
    """Every scene comes back checked, in the present format and with its defaults filled in."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    try:
        stored = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise Refusal("This is not a deck from Regression Playground, or it has been cut short.") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise Refusal("This is not a deck from Regression Playground. A single scene opens from Share.")
    known_version(stored.get("version"), VERSION, "deck")
    try:
        deck = Deck.model_validate(stored)
    except ValidationError as error:
        raise Refusal(f"This deck is damaged. {explained(error)}") from None
    checked = [each.edited("scene", stored_form(_scene(each, n))) for n, each in enumerate(deck.scenes, 1)]
    return deck.edited("scenes", checked)


def _scene(entry: Entry, number: int) -> Scene:
    try:
        scene = scene_from(entry.scene)
    except Refusal as refusal:
        raise Refusal(f"Scene {number} of the deck cannot be opened. {refusal}") from None
    if isinstance(scene.data.source, Upload):
        raise Refusal(
            f"A deck carries tables of up to {MAX_INLINE_CELLS:,} cells, and scene {number} uses a larger upload. "
            "Use fewer rows, or save that scene as its own file under Share."
        )
    return scene
