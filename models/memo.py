"""A bounded memory of results that are small to keep and dear to compute, such as the stages of a search."""

import functools
import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

from models.cache import Cache
from models.rows import Rows

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_kept: Cache[tuple[Any]] = Cache(32_000_000)
_touched: ContextVar[dict[bytes, Any] | None] = ContextVar("touched", default=None)


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For pure functions of `Rows`, parts and plain values. The result must pickle, and must not be changed."""

    @functools.wraps(function)
    def lookup(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        named = [value.digest if isinstance(value, Rows) else value for value in (*args, *kwargs.values())]
        key = hashlib.sha256(repr((function.__module__, function.__name__, named, *kwargs)).encode()).digest()
        found = _kept.get(key)
        result = found[0] if found else function(*args, **kwargs)
        if not found:
            keep({key: result})
        if (touched := _touched.get()) is not None:
            touched[key] = result
        return result

    return lookup


def keep(results: dict[bytes, Any]) -> None:
    for key, result in results.items():
        _kept.put(key, (result,), len(pickle.dumps(result)))


@contextmanager
def recording() -> Iterator[dict[bytes, Any]]:
    """Collect the results used inside, so that another process can `keep` them."""
    touched: dict[bytes, Any] = {}
    token = _touched.set(touched)
    try:
        yield touched
    finally:
        _touched.reset(token)
