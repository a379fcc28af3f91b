"""Builds the Dash app."""

import mimetypes
from pathlib import Path

from dash import Dash
from flask import Flask, Response, request
from flask_compress import Compress
from threadpoolctl import threadpool_limits

from components import callbacks
from components.layout import layout
from components.server.jobs import warm_up
from components.server.libraries import address, libraries
from components.server.quick import MAX_REQUEST_BYTES
from components.server.routes import routes


def create_app() -> Dash:
    threadpool_limits(1)  # the matrices are small, and more threads only get in each other's way
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which modules refuse
    server = Flask(__name__, static_folder=None)
    server.config["MAX_CONTENT_LENGTH"] = 2 * MAX_REQUEST_BYTES
    Compress(server)
    server.register_blueprint(routes)
    server.register_blueprint(libraries)
    server.after_request(_on_first_page)
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]  # Dash's annotation leaves Flask out
        title="Regression Playground",
        update_title="",
        assets_folder=str(Path(__file__).parents[1] / "assets"),
        assets_ignore=r".*\.js$",  # they are modules, which main.js imports
        external_scripts=[{"src": address("plotly.min.js")}, {"src": "assets/main.js", "type": "module"}],
        external_stylesheets=[address("bootstrap.min.css"), address("font/bootstrap-icons.min.css")],
    )
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    app.layout = layout()
    callbacks.register(app)
    return app


def _on_first_page(response: Response) -> Response:
    if request.path.endswith("/_dash-dependencies"):
        warm_up()
    return response
