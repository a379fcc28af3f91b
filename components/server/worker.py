"""The process that runs long jobs, one at a time. Messages are pickles on its standard streams, from its parent."""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from components.answer import instalments, line
from components.context import Context
from components.request import Request
from models import memo
from models.data.reader import read_table
from models.data.table import Table
from models.data.tables import TableMissing, Upload, file_key, table_finder, uploaded_tables
from models.errors import Refusal
from models.progress import Stopped, portion, watched

REPORT_SECONDS = 0.1

_jobs: queue.SimpleQueue[tuple[Request, bytes | None]] = queue.SimpleQueue()
_tables: queue.SimpleQueue[Table | None] = queue.SimpleQueue()
_stopping = threading.Event()
_parent = os.fdopen(os.dup(sys.stdout.fileno()), "wb")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # LAPACK prints its complaints, which would garble the messages
    threadpool_limits(1)
    uploaded_tables.capacity_bytes = 0  # only the newest is kept, since the parent has them all
    threading.Thread(target=_listen, daemon=True).start()
    while True:
        try:
            _send("done", _job(*_jobs.get()))
        except Stopped:
            _send("stopped", None)


def _listen() -> None:
    try:
        while True:
            _receive(*pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # the parent has gone


def _receive(kind: str, content: Any) -> None:
    if kind == "job":
        while not _tables.empty():  # meant for a job that was stopped
            _tables.get()
        _stopping.clear()
        _jobs.put(content)
    elif kind == "table":
        _tables.put(content)
    else:
        _stopping.set()


def _send(kind: str, content: Any) -> None:
    pickle.dump((kind, content), _parent, pickle.HIGHEST_PROTOCOL)
    _parent.flush()


def _job(request: Request, attachment: bytes | None) -> tuple[bytes, dict[bytes, Any]]:
    reported = time.monotonic()

    def report(share: float, doing: str) -> None:
        nonlocal reported
        if _stopping.is_set():
            raise Stopped
        if time.monotonic() > reported + REPORT_SECONDS:
            reported = time.monotonic()
            _send("progress", {"progress": float(share), "doing": doing})

    table_finder.set(partial(_find_table, attachment))
    with watched(report), memo.recording() as remembered:
        try:
            works = instalments(Context(request, attachment))
            for index, work in enumerate(works):
                with portion(index, len(works)):
                    reply = work()
                if work is not works[-1]:
                    _send("instalment", line(reply, more=True))
        except TableMissing:
            reply = {"missing": True}
        finally:
            table_finder.set(None)
    if read := reply.pop("table", None):  # an action that has read a file hands its table to the parent
        _send("read table", read)
    return line(reply), remembered


def _find_table(attachment: bytes | None, source: Upload) -> Table:
    """From the parent, or else from the file that the browser sent again."""
    _send("wants table", source)
    if (table := _parents_table()) is not None:
        return table
    if attachment is None:
        raise TableMissing
    if file_key(source.salt, attachment) != source.key:
        raise Refusal(f"The file “{source.name}” is not in this browser. Upload it again, or pick other data.")
    table = read_table(source.name, attachment, source.options).table
    _send("read table", (source, table))
    return table


def _parents_table() -> Table | None:
    while not _stopping.is_set():
        with contextlib.suppress(queue.Empty):
            return _tables.get(timeout=REPORT_SECONDS)
    raise Stopped
