"""These functions parse a number with its unit, or raise ValueError with the cause."""

import re
from fractions import Fraction

from arena.common.text import shorten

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
_HOUR_MS = 3_600_000


def quantity(text: str, units: dict[str, int], examples: str) -> Fraction:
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
    amount = quantity(text, _MILLISECONDS, "100ms or 2s")
    if not least <= amount <= _HOUR_MS:
        raise ValueError(f"must be from {least}ms to 1h, not {text.strip()}")
    return round(amount)
