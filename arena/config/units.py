"""These functions parse times and sizes as people type them, or raise ValueError with the cause."""

import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from arena.common.quantities import parse_duration, quantity
from arena.common.text import parse_whole
from arena.records.time_control import NO_CLOCK, TimeControl

_BYTES = {
    letter + ending: 1024**power
    for power, letter in enumerate("kmg", 1)
    for ending in ("", "b", "ib")
}
_NUMBER = r"(?:\d{1,12}\.?\d{0,9}|\.\d{1,9})"
# Engine authors write a game clock without units: [MOVES/][MINUTES:]SECONDS[+INCREMENT].
_CLOCK_IN_SECONDS = re.compile(
    rf"(?P<moves>[^/]*/)? *(?:(?P<minutes>\d{{1,9}}):)?(?P<seconds>{_NUMBER})"
    rf"(?: *\+ *(?P<increment>{_NUMBER}))?"
)
_MOMENT = (
    r"(?P<date>\d{4}-\d\d-\d\d)[ T]+(?P<hour>\d\d?):(?P<rest>[\d:.]+)"
    r" *(?P<offset>[+-][\d:]+|Z)? *(?P<zone>[A-Za-z][\w/+-]{,60})?"
)


def parse_time(text: str) -> TimeControl:
    """Return a limit for each move (`1s`), a game clock (`10s+100ms` or `8+0.08`), or `none`."""
    if text.strip().lower() == "none":
        return NO_CLOCK
    moves, slash, clock = _with_units(text).rpartition("/")
    base, plus, increment = clock.partition("+")
    if slash:
        return TimeControl(
            increment_ms=parse_duration(increment, least=0) if plus else 0,
            base_ms=parse_duration(base),
            moves=parse_whole(moves, low=1, high=10_000),
        )
    return TimeControl(
        base_ms=parse_duration(base),
        increment_ms=parse_duration(increment, least=0) if plus else None,
    )


def _with_units(text: str) -> str:
    """Spell a game clock that has no units, such as `1:00+0.6`, in seconds.

    Any other text is returned as it is. A lone `100` could be for a move or for a game, and the
    increment of `10s+100` could be in milliseconds, so both go on to be refused.
    """
    parts = _CLOCK_IN_SECONDS.fullmatch(text.strip())
    if not parts or parts[0] == parts["seconds"]:
        return text
    if 0 < Decimal(parts["increment"] or 0) < Decimal("0.001"):
        raise ValueError(f"an increment must be 0 or at least 0.001 s, not {parts['increment']}")
    seconds = 60 * int(parts["minutes"] or 0) + Decimal(parts["seconds"])
    return f"{parts['moves'] or ''}{seconds:f}s+{parts['increment'] or 0}s"


def parse_margin(text: str) -> int:
    """Return how late a move may be, in milliseconds."""
    return parse_duration(text, least=0)


def parse_memory(text: str) -> int:
    """Return a bot's limit of memory, in bytes."""
    amount = quantity(text, _BYTES, "512MB or 1GB")
    if not 2**24 <= amount <= 2**40:
        raise ValueError(f"must be from 16MB to 1024GB, not {text.strip()}")
    return round(amount)


def parse_size(text: str) -> int:
    """Return the limit on the size of an upload, in bytes."""
    amount = quantity(text, _BYTES, "20MB")
    if not 2**10 <= amount <= 2**28:
        raise ValueError(f"must be from 1KB to 256MB, not {text.strip()}")
    return round(amount)


def parse_disk_limit(text: str) -> int:
    """Return the limit on the size of all uploads together, in bytes."""
    return round(quantity(text, _BYTES, "20GB"))


def parse_moment(text: str) -> float:
    """Return a date and time in seconds since 1970. Without a zone, it is in the machine's."""
    with suppress(ValueError, KeyError, OverflowError, OSError):
        if parts := re.fullmatch(_MOMENT, text.strip()):
            time = f"{parts['hour']:0>2}:{parts['rest']}{parts['offset'] or ''}"
            moment = datetime.fromisoformat(f"{parts['date']} {time}")
            if parts["zone"] and not parts["offset"]:
                moment = moment.replace(tzinfo=ZoneInfo(parts["zone"]))
            return moment.timestamp()
    raise ValueError(
        "expected a date and a time, as in 2030-05-31 23:59, and perhaps a zone, as in +01:00 or"
        f" Europe/Paris; not {text.strip()[:80]!r}"
    )
