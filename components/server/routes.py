"""The two routes beside Dash's own: one for the frames of a gesture and the side panels, one for long jobs."""

import threading
from itertools import chain

from flask import Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from components.answer import MORE, encoded
from components.server.jobs import BUSY, streamed
from components.server.quick import MAX_REQUEST_BYTES, parsed, quick_lines
from components.server.rates import is_allowed
from models.data.reader.limits import MAX_BYTES
from models.errors import Refusal

LINES = "application/x-ndjson"
UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx would hold each line back until the last
SMALL_BYTES = 10_000_000

_large_files = threading.Semaphore(2)  # each is held in memory until its job ends


def respond(name: str) -> Response:
    try:
        return _frame() if name == "frame" else _job()
    except RequestEntityTooLarge:
        limit = (request.max_content_length or 0) // 10**6
        return Response(encoded({"refusal": f"The request is over the limit of {limit} MB."}), 413, mimetype=LINES)


def _frame() -> Response:
    request.max_content_length = MAX_REQUEST_BYTES
    lines = quick_lines(request.get_data(), request.remote_addr or "")
    first = next(lines)
    if not first.endswith(MORE):  # a stream costs a busy server a quarter of its fits
        return Response(first, mimetype=LINES)
    return Response(chain([first], lines), mimetype=LINES, headers=UNBUFFERED)


def _job() -> Response:
    """The body is the request, then any file; a header gives the request's length."""
    request.max_content_length = MAX_BYTES + MAX_REQUEST_BYTES
    length = request.headers.get("Request-Length", 0, type=int)
    try:
        asked = parsed(request.stream.read(max(1, min(length, MAX_REQUEST_BYTES + 1))))
    except Refusal as refusal:
        return Response(encoded({"invalid": str(refusal)}), mimetype=LINES)
    has_file = "Has-File" in request.headers
    is_large = has_file and (request.content_length or MAX_BYTES) > SMALL_BYTES
    if not is_allowed(asked.visitor, request.remote_addr or "") or (is_large and not _large_files.acquire(timeout=5)):
        while request.stream.read(SMALL_BYTES):  # a browser reads no reply until it has sent everything
            pass
        return Response(encoded(BUSY), mimetype=LINES)
    release = _large_files.release if is_large else lambda: None
    try:
        attachment = request.stream.read() if has_file else None
    except BaseException:
        release()
        raise
    response = Response(streamed(asked, attachment), mimetype=LINES, headers=UNBUFFERED)
    response.call_on_close(release)
    return response
