"""Loads what the first screen does not need, so that nobody waits for it later."""

import gc
import importlib
import threading

from components.server.jobs import have_a_worker_ready

LATER = ("scipy.interpolate", "scipy.optimize")

_once = threading.Lock()  # never released


def warm_up() -> None:
    if not _once.acquire(blocking=False):
        return
    have_a_worker_ready()
    threading.Thread(target=load_the_rest, daemon=True).start()


def load_the_rest() -> None:
    for name in LATER:
        importlib.import_module(name)
    gc.freeze()  # or each full collection would pause every request for 70 ms, to walk through the libraries
