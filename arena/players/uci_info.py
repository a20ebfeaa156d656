"""This module reads the `info` lines that a UCI engine prints while it searches.

UCI lets a line give its fields in any order, with any blanks between the words.
"""

import re
from typing import NamedTuple

# Each of these words starts a field, and so ends the one before it.
_FIELDS = frozenset(
    b"depth seldepth time nodes pv multipv score cp mate lowerbound upperbound wdl currmove"
    b" currmovenumber hashfull nps tbhits sbhits cpuload refutation currline".split()
)
_DIGITS = {b"depth": 4, b"seldepth": 4, b"cp": 9, b"mate": 9, b"multipv": 4, b"hashfull": 4}
_DIGITS |= dict.fromkeys((b"nodes", b"nps", b"tbhits", b"time"), 15)
_NUMBERS = {name: re.compile(rb"[+-]?\d{1,%d}\b" % digits) for name, digits in _DIGITS.items()}
_LABELS = {b"depth": "depth", b"nodes": "nodes", b"seldepth": "seldepth"}
# These are often 0, and are then left out.
_LABELS_UNLESS_ZERO = {name.encode(): name for name in ("nps", "hashfull", "tbhits", "time")}


class SearchInfo(NamedTuple):
    """This is what one line says of the main variation."""

    figures: str = ""  # The score and the counts of the search, as in "depth 5 score cp 20".
    variation: bytes = b""
    nodes: int = 0
    is_exact: bool = False  # False if the score is only a bound, or if there is none.


def scored_info(line: bytes) -> SearchInfo | None:
    """Return what a line says, or None unless it is an `info` with the main line's score."""
    fields = _fields_of(line)
    numbers = {
        name: int(number[0])
        for name, words in fields.items()
        if name in _NUMBERS and words and (number := _NUMBERS[name].match(words[0]))
    }
    unit = b"mate" if b"mate" in numbers else b"cp"
    if b"score" not in fields or unit not in numbers or numbers.get(b"multipv", 1) > 1:
        return None
    bound = " lowerbound" if b"lowerbound" in fields else ""
    if b"upperbound" in fields:
        bound = " upperbound"
    labels = {**_LABELS, unit: f"score {unit.decode()}"}
    figures = [
        f"{label} {number}{bound if name == unit else ''}"
        for name, number in numbers.items()
        if (label := labels.get(name) or (number and _LABELS_UNLESS_ZERO.get(name)))
    ]
    return SearchInfo(
        figures=" ".join(figures),
        variation=b" ".join(fields.get(b"pv", ())),
        nodes=numbers.get(b"nodes", 0),
        is_exact=not bound,
    )


def _fields_of(line: bytes) -> dict[bytes, list[bytes]]:
    """Return the words of each field of an `info` line. Any other line has no fields."""
    words = line.split()
    fields: dict[bytes, list[bytes]] = {}
    field: list[bytes] = []
    if words[:1] == [b"info"]:
        for word in words:
            if word == b"string":  # The rest of the line is free text.
                break
            if word in _FIELDS:
                field = fields[word] = []
            else:
                field.append(word)
    return fields
