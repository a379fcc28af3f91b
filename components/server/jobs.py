"""Long work, run in other processes at low priority so that it never holds up anyone's live fit."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from components.answer import line
from components.request import Request
from models import memo
from models.data.tables import Upload, uploaded_tables

MOST_AT_ONCE = 4
MOST_READING = 2
MOST_WAITING = 16
MOST_IDLE = 2
LONGEST_SECONDS = 600
HEARTBEAT_SECONDS = 0.2  # a closed connection is only noticed on writing to it
GRACE_SECONDS = 1.0  # to stop at a checkpoint, before the process is killed
BUSY = {"busy": True}  # the browser asks again in a moment

_running = threading.Semaphore(MOST_AT_ONCE)
_reading = threading.Semaphore(MOST_READING)  # files have their own places, so that no search keeps them waiting
_admitted = threading.Semaphore(MOST_AT_ONCE + MOST_READING + MOST_WAITING)
_idle: queue.LifoQueue["Worker"] = queue.LifoQueue(MOST_IDLE)


class Worker:
    """A process that runs components/server/worker.py. It ends by itself when this one does."""

    def __init__(self) -> None:
        root = str(Path(__file__).parents[2])
        start = f"import sys; sys.path.insert(0, {root!r}); from components.server.worker import main; main()"
        command = [sys.executable, "-P", "-c", start]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        if hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, self.process.pid, 15)
        self.messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, kind: str, content: Any = None) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # its death arrives as a message
            pickle.dump((kind, content), self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()

    def rest(self, reusable: bool) -> None:
        with contextlib.suppress(queue.Full):
            if reusable:
                _idle.put_nowait(self)
                return
        self.process.kill()

    def stop(self) -> None:
        self.send("stop")
        deadline, kind = time.monotonic() + GRACE_SECONDS, ""
        with contextlib.suppress(queue.Empty):
            while kind not in ("done", "stopped", "dead"):
                kind, _ = self.messages.get(timeout=max(deadline - time.monotonic(), 0))
        self.rest(kind in ("done", "stopped"))

    def _listen(self) -> None:
        assert self.process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self.process:
            while True:
                self.messages.put(pickle.load(self.process.stdout))
        self.messages.put(("dead", None))


def have_a_worker_ready() -> None:
    """One takes a second to load."""
    if _idle.empty():
        Worker().rest(reusable=True)


def streamed(request: Request, attachment: bytes | None) -> Iterator[bytes]:
    """Lines of JSON: progress, then the reply. Closing the iterator cancels the work."""
    if not _admitted.acquire(blocking=False):
        yield line(BUSY)
        return
    places = _running if attachment is None else _reading
    try:
        while not places.acquire(timeout=HEARTBEAT_SECONDS):
            yield line({"progress": 0, "doing": "Waiting for other work"})
        try:
            yield from _run(request, attachment)
        finally:
            places.release()
    finally:
        _admitted.release()


def _run(request: Request, attachment: bytes | None) -> Iterator[bytes]:
    worker, progress, finished = _free_worker(), {"progress": 0, "doing": ""}, False
    deadline = time.monotonic() + LONGEST_SECONDS
    worker.send("job", (request, attachment))
    try:
        while time.monotonic() < deadline:
            try:
                kind, content = worker.messages.get(timeout=HEARTBEAT_SECONDS)
            except queue.Empty:
                kind, content = "progress", progress
            if kind == "progress":
                yield line(progress := content)
            elif kind == "instalment":
                yield content
            elif kind == "wants table":
                worker.send("table", uploaded_tables.get(content.cache_key))
            elif kind == "read table":
                source: Upload = content[0]
                source.hold(content[1])
            else:
                finished = True
                worker.rest(reusable=kind == "done")
                yield _result(content) if kind == "done" else line({"refusal": "The work ran out of memory."})
                return
        yield line({"refusal": f"The work was stopped after {LONGEST_SECONDS // 60} minutes. Try a smaller model."})
    finally:
        if not finished:
            worker.stop()


def _free_worker() -> Worker:
    with contextlib.suppress(queue.Empty):
        while True:
            if (worker := _idle.get_nowait()).process.poll() is None:
                return worker
    return Worker()


def _result(content: tuple[bytes, dict[bytes, Any]]) -> bytes:
    reply, remembered = content
    memo.keep(remembered)
    return reply
