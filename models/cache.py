"""A least-recently-used cache that is bounded in bytes and safe between threads."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")

ENTRY_BYTES = 1000  # charged to every entry, which bounds the number of tiny ones


class Cache(Generic[Value]):
    """The newest entry is always kept, whatever its size."""

    def __init__(self, capacity_bytes: int) -> None:
        self.capacity_bytes, self._used = capacity_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value, size_bytes: int) -> Value:
        with self._lock:
            self._used += size_bytes + ENTRY_BYTES - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = (value, size_bytes + ENTRY_BYTES)
            while self._used > self.capacity_bytes and len(self._entries) > 1:
                self._used -= self._entries.popitem(last=False)[1][1]
        return value
