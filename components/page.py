"""Builds the Dash app.

Only Dash is imported at the start (see also server/front.py). The statistics load while the first browser is busy with
plotly.js, since each takes about a second.
"""

import mimetypes
import threading
from functools import cache
from pathlib import Path
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash
from flask import Flask, Response, request
from flask_compress import Compress
from threadpoolctl import threadpool_limits

from components import callbacks
from components.server.libraries import PAGE_START, address, libraries, pack_ahead

FILES_SECONDS = 0.2  # in which a browser fetches its files, which importing would slow down
UNUSED_SCRIPTS = ("/dash/dash_table/", "/dash/deps/polyfill")

_loading = threading.Lock()


class LeanDash(Dash):
    """Dash adds scripts to every page that this one never uses, or that only a lesson does (see markdown.js)."""

    def interpolate_index(self, *args: Any, **parts: Any) -> str:
        tags = [tag for tag in parts["scripts"].splitlines() if not any(name in tag for name in UNUSED_SCRIPTS)]
        held = [f'<template class="for-markdown">{tag}</template>' if "/dash/dcc/" in tag else tag for tag in tags]
        return str(super().interpolate_index(*args, **parts | {"scripts": "\n".join(held)}))


def create_app() -> Dash:
    pack_ahead()
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which modules refuse
    server = Flask(__name__, static_folder=None)
    Compress(server)
    server.register_blueprint(libraries)
    server.add_url_rule("/<any(frame, job):name>", view_func=_route, methods=["POST"])
    app = LeanDash(
        __name__,
        server=server,  # type: ignore[arg-type]  # Dash's annotation leaves Flask out
        title="Regression Playground",
        update_title="",
        assets_folder=str(Path(__file__).parents[1] / "assets"),
        assets_ignore=r".*\.js$",  # they are modules, which main.js imports
        external_scripts=[{"src": "assets/main.js", "type": "module"}],
        external_stylesheets=[address("bootstrap.min.css"), address("font/bootstrap-icons.min.css")],
    )
    app.index_string = PAGE_START + app.index_string.partition("<head>")[2]
    app.layout = dbc.Spinner()  # never shown: the real layout is in place before it is asked for
    callbacks.register(app)

    def load() -> None:
        with _loading:
            _load(app)

    @server.before_request
    def load_when_needed() -> None:
        if request.method == "POST" or request.path.endswith("/_dash-layout"):
            load()
        elif request.path.endswith("/assets/main.js") and not _load.cache_info().currsize:
            threading.Timer(FILES_SECONDS, load).start()

    return app


@cache
def _load(app: Dash) -> None:
    from components.layout import layout
    from components.server.quick import MAX_REQUEST_BYTES

    threadpool_limits(1)  # the matrices are small, and more threads only get in each other's way
    app.server.config["MAX_CONTENT_LENGTH"] = 2 * MAX_REQUEST_BYTES  # in a callback, the request's quotes are escaped
    app.layout = layout()


def _route(name: str) -> Response:
    from components.server.routes import respond

    return respond(name)
