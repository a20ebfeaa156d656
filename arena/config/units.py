"""Times and sizes as people type them. Each function raises ValueError with the cause."""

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
_HOUR = 3_600_000


def _quantity(text: str, units: dict[str, int], examples: str) -> Fraction:
    shown = shorten(text.strip(), 40)
    found = re.fullmatch(r"(\d{1,12}\.?\d{0,9}|\.\d{1,9})\s*([a-z]*)", text.strip().lower())
    if found and not found[2]:
        raise ValueError(f"{shown} needs a unit, as in {examples}")
    if not found or found[2] not in units:
        advice = "; write decimals with a point, and no commas" if "," in text else ""
        raise ValueError(f"expected something like {examples}, not {shown!r}{advice}")
    return Fraction(found[1]) * units[found[2]]


def parse_duration(text: str, least: int = 1) -> int:
    """In milliseconds."""
    amount = _quantity(text, _MILLISECONDS, "100ms or 2s")
    if not least <= amount <= _HOUR:
        raise ValueError(f"must be from {least}ms to 1h, not {text.strip()}")
    return round(amount)


def parse_time(text: str) -> TimeControl:
    moves, slash, text = text.rpartition("/")
    base, plus, increment = text.partition("+")
    if slash:
        gain = parse_duration(increment, 0) if plus else 0
        return TimeControl(parse_duration(base), gain, parse_whole(moves, 1, 10_000))
    return TimeControl(parse_duration(base), parse_duration(increment, 0) if plus else None)


def parse_memory(text: str) -> int:
    """In bytes."""
    amount = _quantity(text, _BYTES, "512MB or 1GB")
    if not 2**24 <= amount <= 2**40:
        raise ValueError(f"must be from 16MB to 1024GB, not {text.strip()}")
    return round(amount)


def parse_size(text: str) -> int:
    """Of an upload, in bytes."""
    amount = _quantity(text, _BYTES, "20MB")
    if not 2**10 <= amount <= 2**28:
        raise ValueError(f"must be from 1KB to 256MB, not {text.strip()}")
    return round(amount)


def parse_moment(text: str) -> float:
    """In seconds since 1970. Without a zone, it is in the machine's."""
    form = r"(\d{4}-\d\d-\d\d)[ T]+(\d\d?):([\d:.]+) *([+-][\d:]+|Z)? *([A-Za-z][\w/+-]{,60})?"
    with suppress(ValueError, KeyError, OverflowError, OSError):
        if parts := re.fullmatch(form, text.strip()):
            moment = datetime.fromisoformat(f"{parts[1]} {parts[2]:0>2}:{parts[3]}{parts[4] or ''}")
            if parts[5] and not parts[4]:
                moment = moment.replace(tzinfo=ZoneInfo(parts[5]))
            return moment.timestamp()
    raise ValueError(
        "expected a date and a time, as in 2030-05-31 23:59, and perhaps a zone, as in +01:00 or"
        f" Europe/Paris; not {text.strip()[:80]!r}"
    )
