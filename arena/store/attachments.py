"""This module stores what hosted games have shown and attached, and keeps it within its room.

A game's attachments are one row, and are kept or dropped together. A dropped game keeps an empty
row. Each bot that has reason to look at a game has a claim on it, and the claims decide what stays.
"""

import sqlite3
import zlib
from collections.abc import Container, Iterator, Mapping, Sequence
from struct import Struct
from typing import NamedTuple

from arena.records.games import GameRecord
from arena.records.tables import Table
from arena.store.schema import NUMBER_BITS

ROOM = 256 * 2**20  # The bytes for all attachments in one output folder.
_SHARE_KEPT = 0.9  # Choosing what to drop reads every claim, so much is dropped at a time.
_ROW_BYTES = 100  # About what SQLite needs for a game's rows, apart from their contents.
_PAGE_BYTES = 4096
_LENGTHS = Struct("<HI")  # These come before each file's name and contents.
# A claim's weight says how much of the room its queue gets. One of 0 gets only what is left over.
_FAULT, _LOSS, _OTHER = 2, 1, 0

# Each queue holds one bot's losses, or its faults of one kind, with the earliest rounds in front.
# Games stay in order of how many bytes are ahead of them, so a short queue is kept whole.
_SURPLUS = f"""
    WITH flagged AS (SELECT *, is_current(id >> {NUMBER_BITS}) AS counts FROM claims),
    queued AS (
        SELECT *, sum(size) OVER (
            PARTITION BY counts, queue ORDER BY id & {(1 << NUMBER_BITS) - 1}, id
        ) / max(weight, 1) AS depth FROM flagged),
    ranked AS (
        SELECT id, sum(size) OVER (ORDER BY counts DESC, weight = 0, min(depth), id) AS used
        FROM queued GROUP BY id)
    SELECT id FROM ranked WHERE used > ?
"""
USED = "SELECT total(size) FROM (SELECT size FROM claims GROUP BY id)"

# This is a game's number, its row's contents, and its claims' weight and queues.
EncodedAttachments = tuple[int, bytes, int, tuple[int, ...]]


class Attached(NamedTuple):
    """This is what a stored hosted game has besides its record."""

    packed: Mapping[str, bytes] = {}  # The compressed contents of each attachment, by name.
    is_dropped: bool = False  # Whether all was dropped, to make room for other games.
    withheld: str = ""  # A sentence on why the viewer may not have the game's files.

    @property
    def file_names(self) -> list[str]:
        """Return the names of the game's own files, without what arena keeps among them."""
        return [name for name in self.packed if not name.startswith(".")]

    def read(self, name: str) -> bytes:
        """Return an attachment's contents, which are empty if there is none of that name."""
        return zlib.decompress(self.packed[name]) if name in self.packed else b""


def encode_attachments(table: Table, game: GameRecord) -> EncodedAttachments:
    """Return the values to store for a game that has attachments."""
    parts = []
    for name, packed in game.attachments:
        parts += [_LENGTHS.pack(len(spelt := name.encode()), len(packed)), spelt, packed]
    weight, reasons = _claims_on(table, game)
    queues = {
        zlib.crc32(ascii((table.context, table.bots[game.seating[seat]].name, reason)).encode())
        for seat, reason in reasons.items()
    }
    return game.number, b"".join(parts), weight, tuple(queues)


def _claims_on(table: Table, game: GameRecord) -> tuple[int, dict[int, str]]:
    """Return the weight of the claims on a game, and the reason of each seat that has one."""
    if game.faults:
        return _FAULT, {fault.seat: fault.problem.kind for fault in game.faults}
    sides = table.terms.game.sides
    scores = {side[0]: round(sum(game.scores[seat] for seat in side), 12) for side in sides}
    best = max(scores.values())
    if losers := {seat: "loss" for seat, score in scores.items() if score < best}:
        return _LOSS, losers
    return _OTHER, dict.fromkeys(scores, "")


def decode_attachments(contents: bytes | None) -> Attached:
    """Return what a row of `attachments` holds."""
    return Attached(is_dropped=True) if contents is None else Attached(dict(_files_in(contents)))


def _files_in(contents: bytes) -> Iterator[tuple[str, bytes]]:
    end = 0
    while end < len(contents):
        name_length, length = _LENGTHS.unpack_from(contents, end)
        start = end + _LENGTHS.size + name_length
        end = start + length
        yield contents[start - name_length : start].decode(), contents[start:end]


def size_on_disk(contents: bytes) -> int:
    """Return the room that a game takes, allowing for the page that it may leave part empty."""
    return _ROW_BYTES + len(contents) + min(len(contents), _PAGE_BYTES)


def insert(database: sqlite3.Connection, first: int, games: Sequence[EncodedAttachments]) -> None:
    """Add attachments ahead of their games. `first` is the row id of their table's first game.

    A game that is stored already may have gone otherwise, so it gets none of these.
    """
    if_new = "WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = ?1)"
    database.executemany(
        f"INSERT OR IGNORE INTO attachments SELECT ?1, ?2 {if_new}",
        [(first + number, contents) for number, contents, _, _ in games],
    )
    database.executemany(
        f"INSERT OR IGNORE INTO claims SELECT ?1, ?2, ?3, ?4 {if_new}",
        [
            (first + number, queue, weight, size_on_disk(contents))
            for number, contents, weight, queues in games
            for queue in queues
        ],
    )


def surplus(database: sqlite3.Connection, current_tables: Container[int]) -> list[tuple[int]]:
    """Return the rows to drop. Games at any but the `current_tables` are the first to go."""
    database.create_function("is_current", 1, current_tables.__contains__, deterministic=True)
    return database.execute(_SURPLUS, [ROOM * _SHARE_KEPT]).fetchall()


def drop(database: sqlite3.Connection, rows: Sequence[tuple[int]]) -> None:
    """Drop the attachments of some games, and leave a sign that they had any."""
    # Emptying a row in place would not free its page, if that holds other games too.
    database.executemany("DELETE FROM attachments WHERE id = ?", rows)
    database.executemany("INSERT INTO attachments VALUES (?, NULL)", rows)
    database.executemany("DELETE FROM claims WHERE id = ?", rows)
