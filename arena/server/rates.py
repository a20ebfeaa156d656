"""This module limits how often something may happen, for each source and for all together."""

from collections import Counter, deque
from ipaddress import IPv6Address, IPv6Network, ip_address
from threading import Lock
from typing import NamedTuple


class Rate(NamedTuple):
    """A rate is the most events of one kind that any stretch of `minutes` may have."""

    events: str  # What they are called, in the plural.
    minutes: int
    each: int  # The most from one source.
    overall: int
    source: str = "address"


# One address may be a whole lecture hall's, typing mistakes and all.
SIGN_UPS = Rate("sign-ups", minutes=60, each=300, overall=2000)
JOINS = Rate("new team-mates", minutes=60, each=300, overall=2000)
REFUSED_NAMES = Rate("refused names", minutes=10, each=300, overall=2000)
WRONG_CODES = Rate("wrong codes", minutes=10, each=100, overall=2000)
WRONG_TOKENS = Rate("wrong links or tokens", minutes=10, each=100, overall=2000)
NEW_LINKS = Rate("new links", minutes=60, each=30, overall=2000, source="team")


class Wait(NamedTuple):
    """This says how long a source must wait for its next event."""

    seconds: float
    is_overall: bool  # True if the source is within its own limit.


def source_of(address: str) -> str:
    """Return the same text for all of one client's addresses.

    One IPv6 subscriber may have a whole /48, and could otherwise use up everybody's rates.
    """
    try:
        parsed = ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 48), strict=False))
    return str(parsed)


class Meter:
    """A meter remembers the latest events of one rate, and never more than its overall limit."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._events: deque[tuple[float, str]] = deque()  # When each expires, and its source.
        self._counts: Counter[str] = Counter()
        self._lock = Lock()

    def wait(self, source: str, now: float) -> Wait | None:
        """Return how long it is until a source may have another event, or None if it may now."""
        with self._lock:
            while self._events and self._events[0][0] <= now:
                self._forget_oldest()
            if self._counts[source] >= self._rate.each:
                expiry = next(expiry for expiry, whose in self._events if whose == source)
                return Wait(seconds=expiry - now, is_overall=False)
            if len(self._events) >= self._rate.overall:
                return Wait(seconds=self._events[0][0] - now, is_overall=True)
            return None

    def count(self, source: str, now: float) -> None:
        """Note that a source has had an event."""
        with self._lock:
            if len(self._events) >= self._rate.overall:
                self._forget_oldest()
            self._events.append((now + 60 * self._rate.minutes, source))
            self._counts[source] += 1

    def _forget_oldest(self) -> None:
        _, source = self._events.popleft()
        self._counts[source] -= 1
        if not self._counts[source]:
            del self._counts[source]
