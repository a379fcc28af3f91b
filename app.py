"""Regression Playground. Run this file, or give `app:server` to any WSGI host."""

import argparse
from functools import cache
from typing import Any

from components.server.serve import serve


@cache
def __getattr__(name: str) -> Any:
    # Built on first use, so that the process which only supervises the server never loads the app.
    if name != "server":
        raise AttributeError(name)
    from components.page import create_app

    return create_app().server


def main() -> None:
    parser = argparse.ArgumentParser(prog="regression-playground", description="A playground for linear regression.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: only this one)")
    parser.add_argument("--port", type=int, default=8050, help="default: 8050")
    parser.add_argument("--workers", type=int, default=1, help="processes that serve; one a core suits a class")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    args = parser.parse_args()
    if not 0 < args.port < 65536 or args.workers < 1:
        parser.error("--port must be from 1 to 65535, and --workers at least 1")
    serve(args.host, args.port, args.workers, browser=not args.no_browser)


if __name__ == "__main__":
    main()
