"""A scene as it is stored, and the way back from this or any earlier format."""

from collections.abc import Callable
from typing import Any

import orjson
from pydantic import ValidationError

from components.request import explained
from components.scene import Scene
from models.data.tables import File
from models.errors import Refusal

VERSION = Scene().version
MAX_SCENE_BYTES = 4_000_000
SECRETS = {"salt", "key"}  # they let their holder ask a server for an uploaded table

# When a field is renamed, removed or changes its meaning, raise Scene.version and add the step up from the old one.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}


def scene_from(stored: Any) -> Scene:
    """Refuses a damaged scene, naming the field, and one from a later release. No version means the first."""
    if not isinstance(stored, dict):
        raise Refusal("This is not a scene from Regression Playground.")
    version = known_version(stored.get("version", 1), VERSION, "scene")
    for older in range(version, VERSION):
        stored = MIGRATIONS[older](stored)
    try:
        return Scene.model_validate(stored | {"version": VERSION})
    except ValidationError as error:
        raise Refusal(f"This scene is damaged. {explained(error)}") from None


def stored_form(scene: Scene) -> dict[str, Any]:
    """Every value is spelt out, so that a later change of some default cannot change the scene."""
    secrets = {"data": {"source": SECRETS}} if isinstance(scene.data.source, File) else None
    return scene.model_dump(mode="json", exclude=secrets)


def parsed_json(text: bytes, what: str) -> Any:
    """orjson bounds the nesting, and takes neither NaN nor broken Unicode."""
    if len(text) > MAX_SCENE_BYTES:
        raise Refusal(f"This {what} holds a scene of over {MAX_SCENE_BYTES // 10**6} MB, which is the limit.")
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        raise Refusal(f"This {what} is damaged, or holds no scene from Regression Playground.") from None


def known_version(version: Any, latest: int, what: str) -> int:
    if type(version) is not int or version < 1:
        raise Refusal(f"This {what} is damaged. version: it should be a whole number from 1 up.")
    if version > latest:
        raise too_new(what)
    return version


def too_new(what: str) -> Refusal:
    return Refusal(f"This {what} was made by a newer Regression Playground. Update this one to open it.")
