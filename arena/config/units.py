"""These functions parse times and sizes as people type them, or raise ValueError with the cause."""

import re
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

from arena.common.text import parse_whole, shorten
from arena.records.terms import TimeControl

_MILLISECONDS = {
    name: size
    for size, names in {
        1: "ms msec millisecond milliseconds",
        1000: "s sec secs second seconds",
        60_000: "m min mins minute minutes",
        3_600_000: "h hour hours",
    }.items()
    for name in names.split()
}
_BYTES = {
    letter + ending: 1024**power
    for power, letter in enumerate("kmg", 1)
    for ending in ("", "b", "ib")
}
_HOUR_MS = 3_600_000
_MOMENT = (
    r"(?P<date>\d{4}-\d\d-\d\d)[ T]+(?P<hour>\d\d?):(?P<rest>[\d:.]+)"
    r" *(?P<offset>[+-][\d:]+|Z)? *(?P<zone>[A-Za-z][\w/+-]{,60})?"
)


def _quantity(text: str, units: dict[str, int], examples: str) -> Fraction:
    """Return a number times the size of its unit. `examples` show the form in a message."""
    shown = shorten(text.strip(), 40)
    match = re.fullmatch(r"(\d{1,12}\.?\d{0,9}|\.\d{1,9})\s*([a-z]*)", text.strip().lower())
    if match and not match[2]:
        raise ValueError(f"{shown} needs a unit, as in {examples}")
    if not match or match[2] not in units:
        advice = "; write decimals with a point, and no commas" if "," in text else ""
        raise ValueError(f"expected something like {examples}, not {shown!r}{advice}")
    return Fraction(match[1]) * units[match[2]]


def parse_duration(text: str, least: int = 1) -> int:
    """Return a duration in milliseconds, which must be from `least` of them to an hour."""
    amount = _quantity(text, _MILLISECONDS, "100ms or 2s")
    if not least <= amount <= _HOUR_MS:
        raise ValueError(f"must be from {least}ms to 1h, not {text.strip()}")
    return round(amount)


def parse_time(text: str) -> TimeControl:
    """Return a limit for each move (`1s`), or a game clock (`10s+100ms` or `40/1m`)."""
    moves, slash, clock = text.rpartition("/")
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


def parse_memory(text: str) -> int:
    """Return a bot's limit of memory, in bytes."""
    amount = _quantity(text, _BYTES, "512MB or 1GB")
    if not 2**24 <= amount <= 2**40:
        raise ValueError(f"must be from 16MB to 1024GB, not {text.strip()}")
    return round(amount)


def parse_size(text: str) -> int:
    """Return the limit on the size of an upload, in bytes."""
    amount = _quantity(text, _BYTES, "20MB")
    if not 2**10 <= amount <= 2**28:
        raise ValueError(f"must be from 1KB to 256MB, not {text.strip()}")
    return round(amount)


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
