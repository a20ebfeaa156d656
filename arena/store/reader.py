"""Reading stored results. Every query is short, so that a reader never holds up a run."""

import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena.errors import ArenaError
from arena.records.manifest import Manifest, Member
from arena.records.played import GameRecord
from arena.records.terms import Terms
from arena.store import encoding, schema
from arena.store.schema import SLOT_BITS

# Joining in SQLite is several times quicker than making a Python tuple for every game.
_SUMMARIES = """
    SELECT group_concat(id - ?), group_concat(way), group_concat(plies), group_concat(fingerprint)
    FROM games WHERE id >= ? AND id < ?
"""
_WHOLE_GAMES = "games JOIN details USING (id) JOIN ways ON ways.id = way"
_RECORD = ", ".join(GameRecord._fields[1:])
_ROWS_AT_ONCE = 20_000


class StoredTable(NamedTuple):
    id: int
    key: str
    members: tuple[Member, ...]


class Summaries(NamedTuple):
    """Some of a table's games, in order. Each field is their numbers, joined by commas."""

    slots: str
    ways: str
    plies: str
    fingerprints: str


class Way(NamedTuple):
    """How a game was seated and how it ended."""

    seating: str
    scores: str
    ending: str
    fault_seat: int | None
    fault_kind: str | None
    sandboxed: bool


class StoredGame(NamedTuple):
    terms: Terms
    table: StoredTable
    record: GameRecord


class Store:
    def __init__(self, folder: Path, database: sqlite3.Connection | None = None) -> None:
        self.folder = folder
        self.path = folder / schema.FILE_NAME
        if not database and not self.path.is_file():
            raise ArenaError(
                f"{folder} holds no {schema.FILE_NAME}; name a folder that `arena run` wrote,"
                " by default reports/NAME for NAME.yaml"
            )
        self._database = database or schema.connect(self.path, create=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def _query(self, sql: str, *values: object) -> list[Any]:
        with schema.explained(self.path):
            return self._database.execute(sql, values).fetchall()

    def fact(self, name: str) -> str | None:
        rows = self._query("SELECT value FROM facts WHERE name = ?", name)
        return rows[0][0] if rows else None

    def last_manifest(self) -> Manifest | None:
        text = self.fact("manifest")
        return encoding.decode_manifest(text) if text else None

    def manifest(self) -> Manifest:
        if not (manifest := self.last_manifest()):
            raise ArenaError(f"{self.folder} has no results yet")
        return manifest

    def tables(self, context: str) -> list[StoredTable]:
        rows = self._query("SELECT id, key, members FROM tables WHERE context = ?", context)
        return [StoredTable(id, key, encoding.decode_members(text)) for id, key, text in rows]

    def picks(self, context: str) -> list[tuple[int, int]]:
        """An adaptive division's choices, in order: a table's id and a number of rounds."""
        return self._query(
            "SELECT table_id, rounds FROM picks JOIN tables ON tables.id = table_id"
            " WHERE context = ? ORDER BY picks.id",
            context,
        )

    def strikes(self, context: str) -> dict[Member, int]:
        rows = self._query("SELECT member, timeouts FROM strikes WHERE context = ?", context)
        return {encoding.decode_members(member)[0]: timeouts for member, timeouts in rows}

    def count(self, table_id: int, slots: range) -> int:
        sql = "SELECT count(*) FROM games WHERE id >= ? AND id < ?"
        first = table_id << SLOT_BITS
        return int(self._query(sql, first + slots.start, first + slots.stop)[0][0])

    def summaries(self, table_id: int, slots: range) -> Iterator[Summaries]:
        first = table_id << SLOT_BITS
        if len(slots) > _ROWS_AT_ONCE:  # It may be far more than has been played.
            sql = "SELECT max(id) FROM games WHERE id < ?"
            slots = range(
                slots.start, (self._query(sql, first + slots.stop)[0][0] or 0) - first + 1
            )
        for start in slots[::_ROWS_AT_ONCE]:
            stop = min(start + _ROWS_AT_ONCE, slots.stop)
            some = Summaries._make(self._query(_SUMMARIES, first, first + start, first + stop)[0])
            if some.slots:
                yield some

    def ways(self) -> dict[int, Way]:
        return {row[0]: Way._make(row[1:]) for row in self._query("SELECT * FROM ways")}

    def _chunks(self, columns: str, table_id: int, slots: range) -> Iterator[list[Any]]:
        """Rows of a table's games, in order, each starting with its slot."""
        first, start = table_id << SLOT_BITS, slots.start
        sql = (
            f"SELECT games.id - ?, {columns} FROM {_WHOLE_GAMES}"
            " WHERE games.id >= ? AND games.id < ? ORDER BY games.id LIMIT ?"
        )
        while rows := self._query(sql, first, first + start, first + slots.stop, _ROWS_AT_ONCE):
            yield rows
            if len(rows) < _ROWS_AT_ONCE:
                break
            start = rows[-1][0] + 1

    def move_times(self, table_id: int, slots: range) -> Iterator[list[Any]]:
        """Chunks of rows: slot, seating, opening, movers, times."""
        return self._chunks("seating, opening, movers, times", table_id, slots)

    def records(self, table_id: int, slots: range) -> Iterator[GameRecord]:
        for rows in self._chunks(_RECORD, table_id, slots):
            yield from map(GameRecord._make, rows)

    def record(self, table_id: int, slot: int) -> GameRecord | None:
        return next(self.records(table_id, range(slot, slot + 1)), None)

    def find_game(self, game_id: str) -> StoredGame:
        """Any stored game, whether or not it still counts."""
        parts = re.fullmatch(r"([0-9a-f]+)-([1-9]\d{0,9})-([1-9]\d?)", game_id.strip().lower())
        sql = "SELECT id, members, terms FROM tables JOIN contexts ON contexts.key = context"
        if parts and (rows := self._query(f"{sql} WHERE tables.key = ?", parts[1])):
            table = StoredTable(rows[0][0], parts[1], encoding.decode_members(rows[0][1]))
            seats, rotation = len(table.members), int(parts[3]) - 1
            record = self.record(table.id, (int(parts[2]) - 1) * seats + rotation)
            if record and rotation < seats:
                return StoredGame(encoding.decode_terms(rows[0][2]), table, record)
        raise ArenaError(f"{self.folder} has no game {game_id!r}; `arena export` lists the ids")
