"""What the Share dialog and an opened link ask of the server."""

from typing import Annotated

from pydantic import Field

from components.context import Context
from components.sharing.links import fragment_of, scene_in_link
from components.sharing.qr import qr_picture
from components.sharing.scene_files import head_of, scene_in_file
from components.views.look import Json
from models.data.reader import read_table
from models.data.tables import Inline, Upload
from models.errors import Refusal

SAFE_IN_MAIL = 2000  # characters


def make_link(context: Context, page: Annotated[str, Field(max_length=2000, pattern=r"^https?://[^#\s]+$")]) -> Json:
    """`page` comes from the browser, since behind a proxy the server does not know its own address."""
    link = f"{page}#{fragment_of(context.scene)}"
    notes = ["It opens this scene, with the same points and the same numbers."]
    notes += ["It holds your whole table, unused columns too."] * isinstance(context.scene.data.source, Inline)
    notes += ["Some mail programs cut a link this long; a file is safer."] * (len(link) > SAFE_IN_MAIL)
    reply = {"link": link, "note": " ".join(notes)}
    try:
        return reply | {"qr": qr_picture(link)}
    except Refusal as reason:
        return reply | {"no_qr": str(reason)}


def open_link(context: Context, fragment: str) -> Json:
    return {"scene": scene_in_link(fragment).model_dump()}


def make_scene_file(context: Context) -> Json:
    """The attachment is the scene's uploaded file, if it has one."""
    return {"head": head_of(context.scene, context.attachment).decode()}


def open_scene_file(context: Context) -> Json:
    """The attachment is the scene file. Its last `data_bytes` are for the browser to keep."""
    scene, data = scene_in_file(context.attachment or b"")
    reply: Json = {"scene": scene.model_dump(), "data_bytes": len(data)}
    if isinstance(source := scene.data.source, Upload):
        reply["table"] = (source, read_table(source.name, data, source.options).table)
    return reply
