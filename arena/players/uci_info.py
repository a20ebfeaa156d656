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

# Most engines write a score in this way: figures in their shortest spelling, and then moves.
_PLAIN_LINE = re.compile(
    rb"info((?: (?:"
    rb"(?:depth|seldepth|hashfull) (?:0|[1-9]\d{0,3})"
    rb"|(?:nodes|nps|tbhits|time) (?:0|[1-9]\d{0,14})"
    rb"|score (?:cp|mate) (?:0|-?[1-9]\d{0,8})(?: lowerbound| upperbound)?"
    rb"|multipv 1"
    rb"))+) pv((?: [a-h][1-8][a-h][1-8][qrbn]?)+)\s*"
)
_NAME_AND_NUMBER = re.compile(rb" ([a-z]+) (-?\d+)")
_LEFT_OUT = re.compile(rb" (?:multipv 1|(?:nps|hashfull|tbhits|time) 0)")


class SearchInfo(NamedTuple):
    """This is what one line says of the main variation."""

    figures: str = ""  # The score and the counts of the search, as in "depth 5 score cp 20".
    variation: bytes = b""
    nodes: int = 0
    is_exact: bool = False  # False if the score is only a bound, or if there is none.


def scored_info(line: bytes) -> SearchInfo | None:
    """Return what a line says, or None unless it is an `info` with the main line's score."""
    return _read_plain(line) or _read_any(line)


def _read_plain(line: bytes) -> SearchInfo | None:
    """Return what `_read_any` would, but much sooner, or None if the line is not a plain one."""
    if not (plain := _PLAIN_LINE.fullmatch(line)):
        return None
    figures, moves = plain.groups()
    fields = _NAME_AND_NUMBER.findall(figures)
    numbers = dict(fields)
    if figures.count(b"score") != 1 or len(numbers) != len(fields):  # Or a field is repeated.
        return None
    kept = _LEFT_OUT.sub(b"", figures)[1:].decode()
    return SearchInfo(kept, moves[1:], int(numbers.get(b"nodes", 0)), b"bound" not in figures)


def _read_any(line: bytes) -> SearchInfo | None:
    """Read a line with any fields and any blanks, as `scored_info` describes."""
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
