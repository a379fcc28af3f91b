"""What the built-in server serves: the app, and while that is being built, enough to start loading plotly.js."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response

from components.server.libraries import PAGE_START, libraries, pack_ahead


def _build() -> Flask:
    from components.page import create_app

    return create_app().server


def _page(environ: WSGIEnvironment) -> Iterator[bytes]:
    yield PAGE_START.encode()
    whole = Response.from_app(_app.result(), environ | {"HTTP_ACCEPT_ENCODING": "identity"})
    yield whole.get_data().removeprefix(PAGE_START.encode())


def server(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if not _app.done() and environ["PATH_INFO"] == "/":
        start_response("200 OK", [("Content-Type", "text/html; charset=utf-8")])
        return _page(environ)
    is_early = not _app.done() and environ["PATH_INFO"].startswith("/libraries/")
    return (_libraries_alone if is_early else _app.result())(environ, start_response)


pack_ahead()
_libraries_alone = Flask(__name__, static_folder=None)
_libraries_alone.register_blueprint(libraries)
_app = ThreadPoolExecutor(1).submit(_build)
