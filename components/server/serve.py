"""Runs the app under Granian."""

import errno
import os
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

THREADS = 128  # most only wait: for their turn, or on a long job
CONNECTIONS = 4096


def serve(host: str, port: int, workers: int, browser: bool) -> None:
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")  # or glibc keeps freed memory for each thread of a long job
    address = _claimable(host, port)
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    url = f"http://{f'[{local}]' if ':' in local else local}:{port}/"
    # With a bare name for it, the user's folder would lead the import path.
    target = f"{Path(__file__).with_name('front.py')}:server"
    server = Granian(
        target,
        address,
        port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS,
        backpressure=CONNECTIONS,
        backlog=CONNECTIONS,
        websockets=False,
        working_dir=Path(__file__).parents[2],
        respawn_failed_workers=True,
        workers_kill_timeout=1,
        log_level=LogLevels.error,
    )
    print(f"Regression Playground is at {url} (Ctrl+C stops it)", flush=True)
    if browser:
        threading.Thread(target=_open_when_ready, args=(url, local, port), daemon=True).start()
    server.serve()


def _claimable(host: str, port: int) -> str:
    """The address to listen on. Granian would share a taken port in silence, so it is tried here first."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(f"Port {port} is already in use. Stop the program that has it, or try --port {port + 1}.")
        sys.exit(f"Cannot listen on {host}, port {port}: {error.strerror}.")
    return str(address[0])


def _open_when_ready(url: str, host: str, port: int) -> None:
    for _ in range(200):
        try:
            socket.create_connection((host, port), 1).close()
        except OSError:
            time.sleep(0.05)
        else:
            webbrowser.open(url)
            return
