"""How long work says where it is, and gives whoever runs it a chance to stop it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Watcher = Callable[[float, str], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Stopped(BaseException):
    """What a watcher raises to end the work. Not an Exception, so that nothing mistakes it for a fault."""


def checkpoint(share: float = 0.0, doing: str = "") -> None:
    """Report the share of the work that is done. The watcher may raise, which ends the work."""
    if watcher := _watcher.get():
        watcher(share, doing)


@contextmanager
def watched(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def portion(index: int, count: int, doing: str = "") -> Iterator[None]:
    """Work inside is step `index` of `count`: its own checkpoints fill that slice of the whole."""
    outer = _watcher.get()
    checkpoint(index / count, doing)
    with watched(outer and (lambda share, inner: outer((index + share) / count, doing or inner))):
        yield


def each(items: Sequence[Item], work: Callable[[Item], Result], doing: str = "") -> list[Result]:
    """`work` on every item, reporting progress on the way."""
    results = []
    for index, item in enumerate(items):
        with portion(index, len(items), doing):
            results.append(work(item))
    return results
