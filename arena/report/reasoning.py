"""This module fits a game's notes into the room that a replay has for them."""

import json
from collections.abc import Sequence

from arena.records.games import Note

# A game's notes get this share of the room that is left, so that later games have replays too.
_SHARE = 0.1
_LEAST_ROOM = 20_000
_GAP = "\n[… {:,} characters left out …]\n"


def size_in_page(text: str) -> int:
    """Return the bytes that a text takes as JSON in a page, where markup is escaped too."""
    return len(json.dumps(text)) + 5 * sum(map(text.count, "<>&'"))


def fitted_notes(notes: Sequence[Note], bytes_left: float) -> list[Note]:
    """Return the notes, with the longest shortened if they would take too much of `bytes_left`."""
    room, fitted = max(_LEAST_ROOM, bytes_left * _SHARE), list(notes)
    by_size = sorted((size_in_page(note.text), index) for index, note in enumerate(notes))
    for done, (size, index) in enumerate(by_size):
        allowed = min(size, room / (len(notes) - done))
        room -= allowed
        if allowed < size:
            text = notes[index].text
            fitted[index] = notes[index]._replace(text=_ends_of(text, allowed / size))
    return fitted


def _ends_of(text: str, share: float) -> str:
    """Return about `share` of a text. Its middle goes, since reasoning ends with its conclusion."""
    kept = max(0, int(len(text) * share) - len(_GAP)) // 2
    short = text[:kept] + _GAP.format(len(text) - 2 * kept) + text[len(text) - kept :]
    return min(text, short, key=len)
