"""Bootstrap, its icons and plotly.js, served from the installed packages so that the page needs no internet."""

import gzip
import mimetypes
import threading
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from flask import Blueprint, Response, abort, request

BOOTSTRAP = ("flask_bootstrap", "static/bootstrap5/css")
FILES = {
    "plotly.min.js": ("plotly", "package_data"),
    "bootstrap.min.css": BOOTSTRAP,
    "font/bootstrap-icons.min.css": BOOTSTRAP,
    "font/fonts/bootstrap-icons.woff2": BOOTSTRAP,
}
# Chromium then compiles it in the background as it arrives, rather than parsing it twice on the page's own thread.
COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"
RELEASE = f"{version('plotly')}-{version('Bootstrap-Flask')}"  # in the address, so that browsers can keep the files

_packing = threading.Lock()
libraries = Blueprint("libraries", __name__)


def address(name: str) -> str:
    return f"libraries/{RELEASE}/{name}"


PAGE_START = f'<!DOCTYPE html><html lang="en"><head><script async src="{address("plotly.min.js")}"></script>'


@cache
def pack_ahead() -> None:
    """Compress plotly.js on another core while the app starts."""
    threading.Thread(target=_packed, args=["plotly.min.js"], daemon=True).start()


@libraries.get("/libraries/<release>/<path:name>")
def library(release: str, name: str) -> Response:
    if name not in FILES:
        abort(404)
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
    if "gzip" not in request.accept_encodings:
        return Response(_content(name), mimetype=kind, headers=headers)
    return Response(_packed(name), mimetype=kind, headers=headers | {"Content-Encoding": "gzip"})


def _content(name: str) -> bytes:
    package, folder = FILES[name]
    spec = find_spec(package)
    assert spec and spec.origin
    content = (Path(spec.origin).parent / folder / name).read_bytes()
    return COMPILE_HINT + content if name.endswith(".js") else content


def _packed(name: str) -> bytes:
    with _packing:  # a request that comes while it is being packed waits, rather than packing it again
        return _packed_once(name)


@cache
def _packed_once(name: str) -> bytes:
    return gzip.compress(_content(name), 5)
