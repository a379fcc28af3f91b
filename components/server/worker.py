"""The process that runs long jobs, one at a time. Messages are pickles on its standard streams, from its parent."""

import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import Any

from threadpoolctl import threadpool_limits

from components.answer import answer, encoded
from components.context import Context
from components.request import Request
from models import memo
from models.data.reader import read_table
from models.data.table import Table
from models.data.tables import TableMissing, Upload, file_key, uploaded_tables
from models.errors import Refusal
from models.progress import watched

REPORT_SECONDS = 0.1

_inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
_stopping = threading.Event()


class Stopped(BaseException):
    """Not an Exception, so that no view mistakes it for a fault of its own."""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent
    threadpool_limits(1)
    threading.Thread(target=_listen, daemon=True).start()
    while True:
        try:
            _send("done", _job(*_inbox.get()))
        except Stopped:
            _send("stopped", None)


def _listen() -> None:
    try:
        while True:
            kind, content = pickle.load(sys.stdin.buffer)
            if kind == "job":
                _stopping.clear()
            elif kind == "stop":
                _stopping.set()
                continue
            _inbox.put(content)
    finally:
        os._exit(0)  # the parent has gone


def _send(kind: str, content: Any) -> None:
    pickle.dump((kind, content), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.flush()


def _job(request: Request, attachment: bytes | None) -> tuple[bytes, dict[bytes, Any]]:
    reported = time.monotonic()

    def report(share: float, doing: str) -> None:
        nonlocal reported
        if _stopping.is_set():
            raise Stopped
        if time.monotonic() > reported + REPORT_SECONDS:
            reported = time.monotonic()
            _send("progress", {"progress": float(share), "doing": doing})

    with watched(report), memo.recording() as remembered:
        try:
            if isinstance(source := request.scene.data.source, Upload):
                _obtain(source, attachment)
            reply = answer(Context(request, attachment))
        except TableMissing:
            reply = {"missing": True}
        except Refusal as refusal:
            reply = {"refusal": str(refusal)}
    if read := reply.pop("table", None):  # an action that has read a file hands its table to the parent
        _share(*read)
    return encoded(reply), remembered


def _obtain(source: Upload, attachment: bytes | None) -> None:
    """The scene's table: from this process, from the parent, or from the file that the browser sent again."""
    if uploaded_tables.get(source.cache_key) is not None:
        return
    _send("wants table", source)
    while True:
        try:
            table: Table | None = _inbox.get(timeout=REPORT_SECONDS)
            break
        except queue.Empty:
            if _stopping.is_set():
                raise Stopped from None
    if table is not None:
        source.hold(table)
    elif attachment is not None and file_key(source.salt, attachment) == source.key:
        _share(source, read_table(source.name, attachment, source.options).table)


def _share(source: Upload, table: Table) -> None:
    source.hold(table)
    _send("read table", (source, table))
