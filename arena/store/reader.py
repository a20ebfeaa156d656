"""This module reads stored results. Every query is short, so that a reader never holds up a run."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from time import time
from typing import Any, Literal, NamedTuple

from arena.common.errors import ArenaError
from arena.records.bots import BotId
from arena.records.games import GameRecord, deal_id, game_id, game_numbers
from arena.records.history import Finality, History
from arena.records.manifest import Manifest, Pick, Placement
from arena.records.terms import Terms
from arena.store import encoding, notes
from arena.store.attachments import Attached, decode_attachments
from arena.store.connection import connect_to_nothing, explained
from arena.store.database import ROWS_AT_ONCE, Database
from arena.store.schema import NUMBER_BITS

_RECORDS_AT_ONCE = 200
_BYTES_AT_ONCE = 1_000_000  # One game of free-form moves can have as many.
ALL_ROUNDS = range(2**31)
# These are the names of facts.
FRESH_DEALS = "fresh deals"  # Text that joins a closed ladder's seed, so that shared deals are new.
FINAL = "final"  # When the results were frozen, or only "yes". It is empty if they are not.
REOPENED = "reopened"  # When frozen results were last reopened.
# The latest deadline of a ladder's entrants who have longer, or "inf" while an upload waits.
EXTENSION = "extension"
AMENDED = "amended"  # When a late upload last changed frozen results.
SECRET_SEED = "secret"  # The seed of a league that names none.
HISTORY = "history"
INPUTS = "inputs"  # The entries and the roster that the last run read.
PARTS = "parts of {name} {version}"  # The hashes of the files and settings of a bot.
# A row of this query has the game's number, and then the columns.
_GAMES_FROM = (
    "SELECT games.id - ?, {columns} FROM games JOIN details USING (id) JOIN ways"
    " ON ways.id = way WHERE games.id >= ? AND games.id < ? ORDER BY games.id LIMIT ?"
)
_WHOLE_GAMES = _GAMES_FROM.format(
    columns=f"{', '.join(encoding.ResultKind._fields)}, points, {encoding.DETAILS}"
)
_GAME_ID = r"(?P<table>[0-9a-f]+)-(?P<round>[1-9]\d{0,9})-[1-9]\d?"


class StoredTable(NamedTuple):
    """This is a table as the store knows it: without its bots' files or its secret."""

    id: int  # The table's row in the database.
    key: str
    bots: tuple[BotId, ...]
    context: str

    def row_ids(self, rounds: range) -> range:
        """Return the row ids that the games of these rounds have, if they are stored."""
        numbers = game_numbers(rounds, len(self.bots))
        first = self.id << NUMBER_BITS
        return range(first + numbers.start, first + min(numbers.stop, 1 << NUMBER_BITS))


class StoredGame(NamedTuple):
    """This is a game's record, with the terms and the table that it was played under."""

    terms: Terms
    table: StoredTable
    record: GameRecord
    stage: int | None = None  # The stage that it belongs to, in a Swiss or a knockout.
    attached: Attached = Attached()  # This is empty until `Store.with_attachments` fills it.

    @property
    def is_hosted(self) -> bool:
        """Tell whether the game ran its own loop, and so cannot be played again."""
        return self.record.checksum is not None

    @property
    def id(self) -> str:
        """Return the id by which users name this game."""
        return game_id(self.table.key, self.record.number, len(self.table.bots))

    @property
    def row_id(self) -> int:
        return (self.table.id << NUMBER_BITS) + self.record.number

    @property
    def deal(self) -> str:
        """Return an id that all games with the same deal share."""
        dealt_for = self.table.context if self.terms.shares_deals else self.table.key
        return deal_id(dealt_for, self.record.round)

    @property
    def seated(self) -> list[BotId]:
        """Return the bot in each seat."""
        return [self.table.bots[place] for place in self.record.seating]


class Store(Database):
    """A store reads the facts, tables and games in an output folder."""

    def fact(self, name: str) -> str | None:
        """Return the text that is stored under `name`, if there is any."""
        rows = self.query("SELECT value FROM facts WHERE name = ?", name)
        return rows[0][0] if rows else None

    def last_manifest(self) -> Manifest | None:
        """Return the latest run's manifest, or None if no run has stored one."""
        text = self.fact("manifest")
        return encoding.decode_manifest(text) if text else None

    def manifest(self) -> Manifest:
        """Return the latest run's manifest, or raise ArenaError if no run has stored one."""
        if not (manifest := self.last_manifest()):
            raise ArenaError(f"{self.folder} has no results yet")
        return manifest

    def history(self) -> History:
        """Return what earlier runs played. It is empty for results that predate such records."""
        text = self.fact(HISTORY)
        return encoding.decode_history(text) if text else History()

    def parts_of(self, name: str, version: str) -> dict[str, str] | None:
        """Return the hash of each file and setting of a bot's version, if a run has stored them."""
        text = self.fact(PARTS.format(name=name, version=version))
        return json.loads(text) if text else None

    def finality(self) -> Finality:
        """Return whether the results are frozen, or have been reopened."""
        sql = "SELECT name, value FROM facts WHERE name IN (?, ?, ?, ?)"
        facts = dict(self.query(sql, FINAL, REOPENED, EXTENSION, AMENDED))
        if not (frozen := facts.get(FINAL)):
            return Finality(reopened_at=float(facts[REOPENED]) if facts.get(REOPENED) else None)
        return Finality(
            is_frozen=True,
            frozen_at=None if frozen == "yes" else float(frozen),
            has_extension=float(facts.get(EXTENSION) or 0) > time(),
            amended_at=float(facts[AMENDED]) if facts.get(AMENDED) else None,
        )

    def terms_of(self, context: str) -> Terms | None:
        """Return the terms of a context that any run's manifest has had."""
        rows = self.query("SELECT terms FROM contexts WHERE key = ?", context)
        return encoding.decode_terms(json.loads(rows[0][0])) if rows else None

    def contexts(self) -> list[str]:
        """Return the key of each context that has any tables."""
        return [key for (key,) in self.query("SELECT DISTINCT context FROM tables ORDER BY id")]

    def has_context(self, key: str) -> bool:
        """Return whether any run's manifest has had a division with this context."""
        return bool(self.query("SELECT 1 FROM contexts WHERE key = ?", key))

    def tables(self, context: str) -> list[StoredTable]:
        """Return every table that is stored under a context, whether or not it still counts."""
        rows = self.query("SELECT id, key, members FROM tables WHERE context = ?", context)
        return [StoredTable(id, key, encoding.decode_bots(bots), context) for id, key, bots in rows]

    def table(self, key: str) -> StoredTable | None:
        """Return the table with this key, or None if nothing is stored for it."""
        rows = self.query("SELECT id, members, context FROM tables WHERE key = ?", key)
        if not rows:
            return None
        id, bots, context = rows[0]
        return StoredTable(id, key, encoding.decode_bots(bots), context)

    def picks(self, context: str) -> list[Pick]:
        """Return the rounds that a format has chosen under a context, the earliest first."""
        sql = "SELECT members, rounds, is_placement FROM picks JOIN tables ON tables.id = table_id"
        rows = self.query(f"{sql} WHERE context = ? ORDER BY picks.id", context)
        return [
            (Placement if is_placement else Pick)(encoding.decode_bots(bots), rounds)
            for bots, rounds, is_placement in rows
        ]

    def timeout_streaks(self, context: str) -> dict[BotId, int]:
        """Return in how many games in a row each bot has timed out under a context."""
        rows = self.query("SELECT member, timeouts FROM strikes WHERE context = ?", context)
        return {encoding.decode_bots(bot)[0]: timeouts for bot, timeouts in rows}

    def count(self, table: StoredTable, rounds: range) -> int:
        """Return how many games of these rounds are stored."""
        ids = table.row_ids(rounds)
        sql = "SELECT count(*) FROM games WHERE id >= ? AND id < ?"
        return int(self.query(sql, ids.start, ids.stop)[0][0])

    def counts(self, tables: Sequence[tuple[StoredTable, range]]) -> list[int]:
        """Return `count` for each table and its rounds. One query serves many small tables."""
        sql = (
            "SELECT (SELECT count(*) FROM games WHERE games.id >= column1 AND games.id < column2)"
            " FROM {ranges}"
        )
        ranges = [table.row_ids(rounds) for table, rounds in tables]
        return [games for (games,) in self.query_each(sql, ranges)]

    def chunks(self, columns: str, table: StoredTable, rounds: range) -> Iterator[list[Any]]:
        """Yield the stored games of these rounds in order, as lists of up to `ROWS_AT_ONCE` rows.

        A row has the game's number, and then `columns` from `games`, `details` and `ways`.
        """
        first = table.id << NUMBER_BITS
        ids = table.row_ids(rounds)
        sql = _GAMES_FROM.format(columns=columns)
        while rows := self.query(sql, first, ids.start, ids.stop, ROWS_AT_ONCE):
            yield rows
            if len(rows) < ROWS_AT_ONCE:
                break
            last_number = rows[-1][0]
            ids = range(first + last_number + 1, ids.stop)

    def records(self, table: StoredTable, rounds: range) -> Iterator[GameRecord]:
        """Yield the stored games of these rounds in order, holding about a megabyte at a time."""
        first = table.id << NUMBER_BITS
        ids = table.row_ids(rounds)
        while ids:
            with explained(self.path):
                rows = self._lock_wait.retry(partial(self._first_games, first, ids))
            if not rows:
                break
            yield from map(encoding.decode_game, rows)
            last_number = rows[-1][0]
            ids = range(first + last_number + 1, ids.stop)

    def _first_games(self, first: int, ids: range) -> list[Any]:
        """Return the rows of the first few games among `ids`, which are numbered from `first`."""
        rows, size = [], 0
        values = (first, ids.start, ids.stop, _RECORDS_AT_ONCE)
        with closing(self._database.execute(_WHOLE_GAMES, values)) as cursor:
            for row in cursor:
                rows.append(row)
                *_, moves, _, times, _, remarks, _ = row
                size += len(moves) + len(times) + len(remarks or "")
                if size > _BYTES_AT_ONCE:
                    break
        return rows

    def round(self, table: StoredTable, number: int) -> list[GameRecord]:
        """Return the stored games of one round. Rounds are numbered from 0."""
        return list(self.records(table, range(number, number + 1)))

    def has_any(self, kind: Literal["notes", "counts"]) -> bool:
        """Tell whether any stored game has notes, or has counters or waits."""
        return bool(self.query(f"SELECT 1 FROM {kind} LIMIT 1"))

    def counter_totals(self, ranges: Sequence[range]) -> Iterator[tuple[int, int, str, float]]:
        """Yield parts of the totals of the games with these row ids, as `notes.TOTALS` has them."""
        return self.query_each(notes.TOTALS, ranges)

    def with_notes(self, game: StoredGame) -> StoredGame:
        """Return a game with its notes, which are too large to be read with every record."""
        if not (rows := self.query("SELECT contents FROM notes WHERE id = ?", game.row_id)):
            return game
        return game._replace(record=game.record._replace(notes=notes.decode_notes(rows[0][0])))

    def with_attachments(self, game: StoredGame, *, and_notes: bool = True) -> StoredGame:
        """Return a game with its notes, and with all that a hosted game has shown and attached."""
        game = self.with_notes(game) if and_notes else game
        sql = "SELECT contents FROM attachments WHERE id = ?"
        rows = self.query(sql, game.row_id) if game.is_hosted else []
        return game._replace(attached=decode_attachments(rows[0][0])) if rows else game

    def find_game(self, id: str) -> StoredGame:
        """Return the game with this id, whether or not it still counts, or raise ArenaError."""
        match = re.fullmatch(_GAME_ID, id.strip().lower())
        table = self.table(match["table"]) if match else None
        if match and table and (terms := self.terms_of(table.context)):
            for record in self.round(table, int(match["round"]) - 1):
                game = StoredGame(terms=terms, table=table, record=record)
                if game.id == match.group():
                    return game
        raise ArenaError(f"{self.folder} has no game {id!r}; `arena export` lists the ids")


class EmptyStore(Store):
    """This store reads as a folder does in which nothing has been played. It touches no file."""

    def _connect(self) -> sqlite3.Connection:
        return connect_to_nothing(self.path)
