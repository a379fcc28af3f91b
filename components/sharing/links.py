"""A whole scene in the fragment of an address, which browsers keep out of requests and so out of logs."""

import base64
import re
import zlib
from urllib.parse import unquote

import orjson

from components.scene import Scene
from components.sharing.formats import MAX_SCENE_BYTES, parsed_json, scene_from, stored_form, too_new
from components.sharing.link_words import WORDS
from models.data.tables import Upload
from models.errors import Refusal

PACKING = 1
MAX_LINK_CHARACTERS = 32_000
DAMAGED = "This link is damaged or cut short. Copy all of it, or ask for the scene as a file."


def fragment_of(scene: Scene) -> str:
    """Refuses a scene that no link can hold."""
    if isinstance(scene.data.source, Upload):
        raise Refusal("This scene's table is too large for a link. Save it as a file, which holds the data too.")
    packer = zlib.compressobj(9, zdict=WORDS)
    text = orjson.dumps(stored_form(scene))
    packed = base64.urlsafe_b64encode(packer.compress(text) + packer.flush()).decode().rstrip("=")
    # It ends in a letter, since mail and chat programs take a last - or _ for punctuation.
    fragment = f"scene={PACKING}.{packed}z"
    if len(fragment) > MAX_LINK_CHARACTERS or len(text) > MAX_SCENE_BYTES:
        raise Refusal("This scene is too large for a link. Save it as a file, which holds the data too.")
    return fragment


def scene_in_link(fragment: str) -> Scene:
    if len(fragment) > MAX_LINK_CHARACTERS:
        raise Refusal(f"This link is over the limit of {MAX_LINK_CHARACTERS:,} characters. Ask for a scene file.")
    # A program that wraps lines leaves spaces behind, and a sentence may leave its last mark.
    tidied = "".join(unquote(fragment).split()).rstrip(".,;:!?)>")
    if not (found := re.fullmatch(r"scene=([1-9]\d{0,8})\.(.*)", tidied, re.ASCII)):
        raise Refusal(DAMAGED)
    if int(found[1]) > PACKING:
        raise too_new("link")
    scene = scene_from(parsed_json(_unpacked(found[2]), "link"))
    if isinstance(scene.data.source, Upload):
        raise Refusal("This link names a table that it does not hold. Ask for the scene as a file.")
    return scene


def _unpacked(packed: str) -> bytes:
    """Inflates no further than it takes to know that the scene is over the limit."""
    unpacker = zlib.decompressobj(zdict=WORDS)
    body = packed.removesuffix("z")
    try:
        text = unpacker.decompress(base64.b64decode(body + "=" * (-len(body) % 4), "-_", True), MAX_SCENE_BYTES + 1)
    except (ValueError, zlib.error):
        raise Refusal(DAMAGED) from None
    if not unpacker.eof and len(text) <= MAX_SCENE_BYTES:  # the checksum comes last
        raise Refusal(DAMAGED)
    return text
