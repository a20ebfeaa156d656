"""This module words messages, parses simple values, and makes other people's text harmless."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

# This matches control characters, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# Each unit has a name and a length in seconds, and is used for times below so many seconds.
_TIME_UNITS = (("ms", 1e-3, 1), ("s", 1, 100), ("min", 60, 6e3), ("h", 3600, 2e5))


def printable(text: str) -> str:
    """Return `text` with all that could drive a terminal spelt out. Line breaks and tabs stay."""
    if text.isprintable():  # Most text is, and a page asks this of every value in it.
        return text
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Return `text` as `printable` does, but with line breaks and tabs spelt out too."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, length: int) -> str:
    """Return `text`, cut with an ellipsis if it has more than `length` characters."""
    return text if len(text) <= length else text[: length - 1] + "…"


def slug(text: str) -> str:
    """Return the spelling under which `Prime Rummy`, `prime_rummy` and `prime-rummy` are equal."""
    return re.sub(r"[\W_]+", "-", normalize("NFKC", text).casefold()).strip("-")


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 game" or "1,200 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    """Return one or more words as a phrase, such as "a, b and c"."""
    *leading, last = map(str, words)
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last


def listed_briefly(words: Sequence[object], most: int) -> str:
    """Return the first `most` words as a phrase that counts the rest, as in "a, b and 7 more"."""
    return listed([*words[:most], f"{len(words) - most:,} more"] if len(words) > most else words)


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """Return the known name that is most like `word`, if any reaches `likeness` (0 to 1)."""
    from difflib import get_close_matches  # Only a mistake needs it, and start-up should not wait.

    by_slug = {slug(name): name for name in known}
    matches = get_close_matches(slug(word[:100]), by_slug, 1, likeness)
    return by_slug[matches[0]] if matches else None


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Return a message for a misspelt `word`, with the nearest known name or else all of them."""
    names = list(known)
    message = f"unknown {what} {shorten(word, 60)!r}"
    if match := nearest(word, names):
        return f"{message}; did you mean {match!r}?"
    return f"{message}; choose from {listed(names, 'or')}" if names else f"{message}; there is none"


def parse_switch(text: str) -> bool:
    """Read true, yes or on as True, and false, no or off as False. Raise ValueError otherwise."""
    word = text.strip().lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"expected true or false, not {shorten(text, 60)!r}")
    return word in ("true", "yes", "on")


def parse_whole(text: str, low: int | None = None, high: int | None = None) -> int:
    """Read a whole number such as 1000, 1,000 or 1000.0, within any bounds, or raise ValueError."""
    if not re.fullmatch(r"[+-]?(\d{1,18}|\d{1,3}([,_]\d{3}){1,5})(\.0{1,2})?", text.strip()):
        raise ValueError(f"expected a whole number, not {shorten(text, 60)!r}")
    number = int(text.partition(".")[0].replace(",", ""))
    if low is not None and number < low:
        raise ValueError(f"must be at least {low:,}, not {number:,}")
    if high is not None and number > high:
        raise ValueError(f"must be at most {high:,}, not {number:,}")
    return number


def duration(seconds: float) -> str:
    """Spell a measured or estimated time in a fitting unit, to the precision a reader wants."""
    for name, unit, below in _TIME_UNITS:
        if seconds < below:
            amount = seconds / unit
            return f"{amount:.0f} {name}" if amount >= 9.95 else f"{amount:.2g} {name}"
    return f"{seconds / 86400:,.0f} days"


def megabytes(size: int) -> str:
    """Spell a number of bytes in MB, or in GB if it is a whole number of them."""
    return f"{size >> 30} GB" if size and not size % 2**30 else f"{size / 2**20:,.0f} MB"


def spell_size(size: float) -> str:
    """Spell a number of bytes in KB, MB or GB, with one decimal where it needs one."""
    unit, name = next(
        ((unit, name) for unit, name in ((2**30, "GB"), (2**20, "MB")) if size >= unit),
        (2**10, "KB"),
    )
    return f"{round(size / unit, 1):g} {name}"


def chance(probability: float) -> str:
    """Spell a probability as a percentage that never claims certainty."""
    if probability >= 0.995:
        return ">99%"
    if probability <= 0.005:
        return "<1%"
    return f"{probability:.0%}"


def spell_points(points: float, digits: int = 4) -> str:
    """Spell points to about `digits` significant digits, or more if the whole part has more."""
    if points and not 1e-4 <= abs(points) < 1e18:
        return f"{points:.{digits}g}"
    exponent = int(f"{points:e}".partition("e")[2])
    decimals = max(0, digits - 1 - exponent)
    text = f"{points + 0.0:,.{decimals}f}"  # Adding zero turns -0.0 into 0.0.
    return text.rstrip("0").rstrip(".") if decimals else text
