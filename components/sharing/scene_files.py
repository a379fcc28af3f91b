"""A scene file is JSON. Where the scene has an uploaded table, a zero byte and that file's own bytes follow."""

import codecs
import hashlib
import secrets
from typing import Any

import orjson

from components.scene import Scene
from components.sharing.formats import MAX_SCENE_BYTES, parsed_json, scene_from, stored_form
from models.data.tables import Upload, file_key
from models.errors import Refusal

KIND = "regression-playground/scene"
SEPARATOR = b"\0"  # JSON never holds one


def head_of(scene: Scene, data: bytes | None) -> bytes:
    """All of the file but `data`, which the browser already has and puts after it."""
    head: dict[str, Any] = {"format": KIND, "scene": stored_form(scene)}
    if isinstance(source := scene.data.source, Upload):
        if data is None or file_key(source.salt, data) != source.key:
            raise Refusal("This scene's data file is no longer in this browser. Upload it again, then save.")
        head["data_sha256"] = hashlib.sha256(data).hexdigest()
    text = orjson.dumps(head, option=orjson.OPT_APPEND_NEWLINE)
    if len(text) > MAX_SCENE_BYTES:
        raise Refusal(f"This scene is over the limit of {MAX_SCENE_BYTES // 10**6} MB. Undo some edits to its rows.")
    return text + SEPARATOR * ("data_sha256" in head)


def scene_in_file(content: bytes) -> tuple[Scene, bytes]:
    """The scene, and the bytes of its uploaded table if it has one."""
    text, _, data = content.partition(SEPARATOR)
    text = text.removeprefix(codecs.BOM_UTF8)
    head = parsed_json(text, "file") if text.lstrip().startswith(b"{") else {}
    if head.get("format") != KIND:
        raise Refusal("This is not a scene file. Tables open from the Data section, and decks from Lessons.")
    scene = scene_from(_with_new_secrets(head.get("scene"), data))
    if not isinstance(scene.data.source, Upload):
        return scene, b""
    if head.get("data_sha256") != hashlib.sha256(data).hexdigest():
        raise Refusal("The table in this scene file is damaged or cut short. Ask for the file again.")
    return scene, data


def _with_new_secrets(stored: Any, data: bytes) -> Any:
    match stored:
        case {"data": {"source": {"kind": "upload"} as source}}:
            salt = secrets.token_hex(16)
            source.update(salt=salt, key=file_key(salt, data))
    return stored
