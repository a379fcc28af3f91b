"""Limits on how often requests may come. A whole class may share one address, so its limit is the wider one."""

import time
from dataclasses import dataclass, field

from models.cache import Cache

BURST_SECONDS = 2


@dataclass
class Rate:
    """A token bucket for each key, holding `BURST_SECONDS` of requests."""

    per_second: float
    _buckets: Cache[tuple[float, float]] = field(default_factory=lambda: Cache(10_000_000))

    def allows(self, key: str, now: float) -> bool:
        most = BURST_SECONDS * self.per_second
        tokens, then = self._buckets.get(key) or (most, now)
        tokens = min(most, tokens + (now - then) * self.per_second)
        self._buckets.put(key, (tokens - (tokens >= 1), now), 0)
        return tokens >= 1


_visitors, _addresses = Rate(200), Rate(3000)


def is_allowed(visitor: str, address: str) -> bool:
    now = time.monotonic()
    return _visitors.allows(f"{address} {visitor}", now) and _addresses.allows(address, now)
