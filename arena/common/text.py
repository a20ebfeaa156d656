"""Wording for messages, and keeping other people's text harmless."""

import re
from collections.abc import Iterable
from unicodedata import normalize

# Control characters, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """`text` with everything that could drive a terminal spelt out. Lines and tabs stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def slug(text: str) -> str:
    """The spelling under which `Prime Rummy`, `prime_rummy` and `prime-rummy` are one name."""
    return re.sub(r"[\W_]+", "-", normalize("NFKC", text).casefold()).strip("-")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    *others, last = map(str, words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    from difflib import get_close_matches

    by_slug = {slug(name): name for name in known}
    matches = get_close_matches(slug(word[:100]), by_slug, 1, likeness)
    return by_slug[matches[0]] if matches else None


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """A message for a misspelt `word`, with the nearest valid spelling or else all of them."""
    names = list(known)
    message = f"unknown {what} {shorten(word, 60)!r}"
    if match := nearest(word, names):
        return f"{message}; did you mean {match!r}?"
    return f"{message}; choose from {listed(names, 'or')}" if names else f"{message}; there is none"


def parse_switch(text: str) -> bool:
    word = text.strip().lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"expected true or false, not {shorten(text, 60)!r}")
    return word in ("true", "yes", "on")


def parse_whole(text: str, low: int | None = None, high: int | None = None) -> int:
    if not re.fullmatch(r"[+-]?(\d{1,18}|\d{1,3}([,_]\d{3}){1,5})(\.0{1,2})?", text.strip()):
        raise ValueError(f"expected a whole number, not {shorten(text, 60)!r}")
    number = int(text.partition(".")[0].replace(",", ""))
    if low is not None and number < low:
        raise ValueError(f"must be at least {low:,}, not {number:,}")
    if high is not None and number > high:
        raise ValueError(f"must be at most {high:,}, not {number:,}")
    return number


def duration(seconds: float) -> str:
    """A measured or estimated time, to the precision that a reader wants."""
    for unit, name, below in ((1e-3, "ms", 1), (1, "s", 100), (60, "min", 6e3), (3600, "h", 2e5)):
        if seconds < below:
            amount = seconds / unit
            return f"{amount:.0f} {name}" if amount >= 9.95 else f"{amount:.2g} {name}"
    return f"{seconds / 86400:,.0f} days"


def megabytes(size: int) -> str:
    return f"{size >> 30} GB" if size and not size % 2**30 else f"{size / 2**20:,.0f} MB"


def chance(probability: float) -> str:
    """A percentage that never claims certainty."""
    return (
        ">99%" if probability >= 0.995 else "<1%" if probability <= 0.005 else f"{probability:.0%}"
    )


def spell_points(points: float, digits: int = 4) -> str:
    """To about so many significant digits, and never fewer than its whole part has."""
    if points and not 1e-4 <= abs(points) < 1e18:
        return f"{points:.{digits}g}"
    decimals = max(0, digits - 1 - int(f"{points:e}".partition("e")[2]))
    text = f"{points + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
