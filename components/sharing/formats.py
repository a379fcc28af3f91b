"""From what a user stored, in this or any earlier format, to a scene."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from components.request import explained
from components.scene import Scene
from models.errors import Refusal

VERSION = Scene().version

# When a field is renamed, removed or changes its meaning, raise Scene.version and add the step up from the old one.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}


def scene_from(stored: Any) -> Scene:
    """Refuses a damaged scene, naming the field, and one from a later release. No version means the first."""
    if not isinstance(stored, dict):
        raise Refusal("This is not a scene from Regression Playground.")
    version = stored.get("version", 1)
    if type(version) is not int or version < 1:
        raise Refusal("This scene is damaged. version: it should be a whole number from 1 up.")
    if version > VERSION:
        raise Refusal(
            f"This scene was made by a newer Regression Playground, and this one reads up to format {VERSION}. "
            "Update it to open the scene."
        )
    for older in range(version, VERSION):
        stored = MIGRATIONS[older](stored)
    try:
        return Scene.model_validate(stored | {"version": VERSION})
    except ValidationError as error:
        raise Refusal(f"This scene is damaged. {explained(error)}") from None
