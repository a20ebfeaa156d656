"""This module stores the notes that bots gave with their moves, and what they counted.

A game's notes are one compressed row, which only a replay or an export of moves reads. Its counters
and waits are among its remarks, and also have small rows of their own, for SQLite to add up.
"""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Sequence

from arena.records.games import GameRecord, Note
from arena.store.schema import NUMBER_BITS

WAITS = ""  # Waits are kept as a counter of this name, which no bot can use.
# A row has a table's id, a bot's place there, a counter's name and its total.
TOTALS = f"""
    SELECT id >> {NUMBER_BITS}, place, name, total(amount)
    FROM {{ranges}} CROSS JOIN counts ON id >= column1 AND id < column2 GROUP BY 1, 2, 3
"""

# This is a game's number, its compressed notes, and the place, name and amount of each counter.
EncodedNotes = tuple[int, bytes | None, list[tuple[int, str, float]]]


def encode_notes(game: GameRecord) -> EncodedNotes:
    """Return the values to store for a game that has notes, counters or waits."""
    amounts: Counter[tuple[int, str]] = Counter()  # A team's seats share one place.
    for place, counts in zip(game.seating, game.counts, strict=False):
        amounts.update({(place, name): amount for name, amount in counts.items()})
    for place, waits in zip(game.seating, game.waits, strict=False):
        if waits:
            amounts[place, WAITS] += waits
    packed = zlib.compress(json.dumps(game.notes).encode(), 1) if game.notes else None
    return game.number, packed, [(place, name, amount) for (place, name), amount in amounts.items()]


def decode_notes(contents: bytes) -> list[Note]:
    """Return what a row of `notes` holds."""
    return list(map(Note._make, json.loads(zlib.decompress(contents))))


def insert(database: sqlite3.Connection, first: int, games: Sequence[EncodedNotes]) -> None:
    """Add notes and counters ahead of their games. `first` is the row id of their table's first.

    A game that is stored already may have gone otherwise, so it gets none of these.
    """
    if_new = "WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = ?1)"
    database.executemany(
        f"INSERT OR IGNORE INTO notes SELECT ?1, ?2 {if_new}",
        [(first + number, packed) for number, packed, _ in games if packed],
    )
    database.executemany(
        f"INSERT OR IGNORE INTO counts SELECT ?1, ?2, ?3, ?4 {if_new}",
        [(first + number, *counter) for number, _, counters in games for counter in counters],
    )
