"""A mask replaces the values of a bot's variables with asterisks, wherever its words are kept."""

import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from arena.records.bots import Bot

STARS = b"***"
_SHORTEST = 4  # Masking a shorter value, such as 1, would garble ordinary text.
_NOTHING = rb"(?!)"  # This pattern never matches.


def _spellings(value: str) -> set[bytes]:
    """Return the ways in which a program may print `value` without meaning to disguise it.

    It may trim the value, print it by lines, or escape it as tracebacks, JSON and URLs do.
    """
    if len(value) < _SHORTEST:
        return set()
    spellings = set()
    for text in {value.strip(), " ".join(value.split()), *map(str.strip, value.splitlines())}:
        if len(text) < _SHORTEST:
            continue
        raw = os.fsencode(text)
        escaped = {
            raw.decode(errors="replace"),
            raw.decode(errors="backslashreplace"),
            json.dumps(text)[1:-1],
            json.dumps(text, ensure_ascii=False)[1:-1],
            quote(raw),
            quote(raw, safe=""),
            quote_plus(raw),
        }
        for literal in (repr(text)[1:-1], repr(raw)[2:-1]):
            # Whether Python escapes an apostrophe depends on the text around the value.
            plain = literal.replace("\\'", "'")
            escaped |= {literal, plain, plain.replace("'", "\\'")}
        spellings |= {raw, *map(os.fsencode, escaped)}
    return spellings


class Mask:
    """A mask hides some values in whole texts.

    It must be applied before any cut, which could leave half a value that no longer matches.
    """

    def __init__(self, values: Iterable[str]) -> None:
        spellings = {spelling for value in values for spelling in _spellings(value)}
        # The longest go first, since one value may contain another.
        self._spellings = sorted(spellings, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, self._spellings)) or _NOTHING)

    def hide_bytes(self, output: bytes) -> bytes:
        """Return `output` with asterisks in place of each value."""
        return self._pattern.sub(STARS, output) if self._spellings else output

    def hide(self, text: str) -> str:
        """Return `text` with asterisks in place of each value."""
        if not self._spellings:
            return text
        masked = self.hide_bytes(text.encode(errors="backslashreplace"))
        return masked.decode(errors="backslashreplace")

    def settled_length(self, output: bytes) -> int:
        """Return how much of `output` can be masked now. The rest may be the start of a value."""
        settled = self._unfinished_from(output, 0)
        if settled < len(output):
            for value in self._pattern.finditer(output):
                if value.start() < settled < value.end():
                    settled = self._unfinished_from(output, value.end())
        return settled

    def _unfinished_from(self, output: bytes, start: int) -> int:
        """Return the first position from `start` on where a value begins and does not end."""
        first = len(output)
        for spelling in self._spellings:
            position = output.find(spelling[0], max(start, len(output) - len(spelling) + 1))
            while 0 <= position < first:
                if spelling.startswith(output[position:]):
                    first = position
                position = output.find(spelling[0], position + 1)
        return first


class MaskedStream:
    """This masks the output of one pipe, where a value may be split between two reads."""

    def __init__(self, mask: Mask) -> None:
        self._mask = mask
        self.held = b""  # The end of the output so far, if it may be the start of a value.

    def feed(self, output: bytes) -> bytes:
        """Take in more output, and return as much as is safe to show."""
        output = self.held + output
        settled = self._mask.settled_length(output)
        self.held = output[settled:]
        return self._mask.hide_bytes(output[:settled])

    def finish(self) -> bytes:
        """Return the last of an output that has ended, perhaps in the middle of a value."""
        held, self.held = self.held, b""
        return held if len(held) < _SHORTEST else STARS


def mask_for(bot: Bot) -> Mask:
    """Return the mask for the values of a bot's `env` and `secrets`."""
    return Mask(value for _, value in (*bot.env, *bot.secrets))
