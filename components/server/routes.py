"""The two routes beside Dash's own: one for the frames of a gesture, one for long jobs."""

from flask import Blueprint, Response, request

from components.answer import encoded
from components.server.jobs import streamed
from components.server.quick import MAX_REQUEST_BYTES, parsed, quick_reply
from models.errors import Refusal

MAX_FILE_BYTES = 200_000_000
LINES = "application/x-ndjson"

routes = Blueprint("playground", __name__)


@routes.post("/frame")
def frame() -> Response:
    return Response(quick_reply(request.get_data()), mimetype=LINES)


@routes.post("/job")
def job() -> Response:
    """The body is the request, then any file; a header gives the request's length."""
    request.max_content_length = MAX_FILE_BYTES + MAX_REQUEST_BYTES
    length = request.headers.get("Request-Length", 0, type=int)
    try:
        asked = parsed(request.stream.read(max(0, min(length, MAX_REQUEST_BYTES + 1))))
    except Refusal as refusal:
        return Response(encoded({"invalid": str(refusal)}), mimetype=LINES)
    attachment = request.stream.read() if request.headers.get("Has-File") else None
    return Response(streamed(asked, attachment), mimetype=LINES, headers={"X-Accel-Buffering": "no"})


@routes.app_errorhandler(413)
def too_large(error: Exception) -> Response:
    limit = (request.max_content_length or 0) // 10**6
    return Response(encoded({"refusal": f"The request is over the limit of {limit} MB."}), 413, mimetype=LINES)
