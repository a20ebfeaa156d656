"""This module splits fastchess's command line into flags, and knows which arena cannot honour."""

import re
from collections.abc import Callable, Collection, Sequence
from math import isfinite
from typing import NamedTuple, TypeVar

from arena.common.errors import ArenaError
from arena.common.text import nearest, unknown

Parsed = TypeVar("Parsed")

_NO_TABLEBASES = "it only qualifies -tb"
# These change no game. Each has the reason that its note gives. A sub-option ends in `=`.
IGNORED = {
    "-check-mate-pvs": "arena checks that a PV is legal, but not that it mates",
    "-show-latency": "arena does not log latencies",
    "-testEnv": "arena's warnings already take one line each",
    "-wait": "the next game starts at once",
    "-tbpieces": _NO_TABLEBASES,
    "-tbignore50": _NO_TABLEBASES,
    "-tbadjudicate": _NO_TABLEBASES,
    "-bookmode": "the book stays on disk",
    "-outcomeinterval": "arena prints no table of outcomes",
    "-resultformat": "the table of results has fixed columns",
    "stderr=": "`-log file=FILE engine=true` keeps what the engines write",
    "compress=": "the log is plain text",
    "match_line=": "it works only for `info string pgncomment` lines",
    "trust=": "a UCI engine claims no results",
}
# These would change the games or what a script reads, so they are errors.
REFUSED = {
    "-tb": "arena does not adjudicate by tablebases",
    "-debug": "`-log file=FILE engine=true` writes every line to and from the engines",
    "--compliance": "`arena check ENGINE --protocol uci` tests an engine",
    "conf=": "arena does not read engines.json; give cmd=",
    "initstr=": "an engine is sent only UCI; give option.NAME=VALUE",
    "ponder=": "an engine may think only on its own turn",
    "whitepov=": "UCI scores are from the engine's side",
    "tscale=": "give the scaled time in tc=",
    "book=": "an engine has no book of arena's; give -openings",
    "bookdepth=": "an engine has no book of arena's; give -openings",
}


def refusal(name: str) -> ArenaError:
    """Return the error for a flag or a sub-option that arena cannot honour."""
    return ArenaError(f"{name} is not supported: {REFUSED[name]}")


def ignoring(name: str) -> str:
    """Return the note that says why a harmless flag or sub-option has no effect."""
    return f"{name} is ignored: {IGNORED[name]}"


class Flag(NamedTuple):
    """A flag is a word such as `-rounds`, with the words that follow it."""

    name: str
    words: Sequence[str]

    def value(self, parse: Callable[[str], Parsed]) -> Parsed:
        """Return the flag's one value, or raise ArenaError."""
        if len(self.words) != 1:
            raise ArenaError(f"{self.name} takes exactly one value")
        return parsed(self.name, self.words[0], parse)

    def switch(self) -> bool:
        """Return True, or raise ArenaError if the flag has a value."""
        if self.words:
            raise ArenaError(f"{self.name} takes no value, but has {self.words[0]!r}")
        return True

    def pairs(self, keys: Collection[str] | None = None) -> list[tuple[str, str]]:
        """Return the flag's KEY=VALUE words in order. Raise ArenaError for a key not in `keys`."""
        pairs = []
        for word in self.words:
            key, _, value = word.partition("=")
            if not key or not value:
                raise ArenaError(f"{self.name} takes KEY=VALUE, not {word!r}")
            if keys is not None and key not in keys:
                raise ArenaError(f"{self.name}: {unknown('option', key, keys)}")
            pairs.append((key, value))
        return pairs


def split_flags(words: Sequence[str]) -> list[Flag]:
    """Return the flags of a command line. A negative number is a value."""
    flags: list[tuple[str, list[str]]] = []
    for word in words:
        if re.match(r"-(?!\d)", word):
            flags.append((word, []))
        elif flags:
            flags[-1][1].append(word)
        else:
            raise ArenaError(f"expected a flag such as -engine, not {word!r}")
    return [Flag(*flag) for flag in flags]


def unknown_flag(name: str, known: Collection[str]) -> ArenaError:
    """Return the error for a flag that neither fastchess nor cutechess has."""
    guess = nearest(name, [*known, *IGNORED])
    advice = f"did you mean {guess}?" if guess else "`arena fastchess -help` lists the flags"
    return ArenaError(f"unknown flag {name}; {advice}")


def parsed(name: str, text: str, parse: Callable[[str], Parsed]) -> Parsed:
    """Return a parsed value, or raise an ArenaError that names where it was given."""
    try:
        return parse(text)
    except ValueError as error:
        raise ArenaError(f"{name}: {error}") from None


def one_of(*choices: str) -> Callable[[str], str]:
    """Return a parser that accepts only these words."""

    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError(f"{text!r} is not supported; choose from {', '.join(choices)}")
        return text

    return parse


def parse_number(text: str) -> float:
    """Return a finite number, or raise ValueError."""
    try:
        if isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise ValueError(f"expected a number, not {text!r}")
