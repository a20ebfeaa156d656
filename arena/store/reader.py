"""Reading stored results. Every query is short, so that a reader never holds up a run."""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.records.games import GameRecord, deal_id, game_id, game_numbers
from arena.records.manifest import Manifest, Pick
from arena.records.terms import BotId, Terms
from arena.store import encoding, schema
from arena.store.lock_wait import LockWait
from arena.store.schema import NUMBER_BITS

ROWS_AT_ONCE = 20_000
# Facts that a ladder stores: what makes its shared deals new once it has closed, and its end.
FRESH_DEALS = "fresh deals"
FINAL = "final"
_WHOLE_GAME = f"{', '.join(encoding.ResultKind._fields)}, points, {encoding.DETAILS}"


class StoredTable(NamedTuple):
    id: int
    key: str
    bots: tuple[BotId, ...]
    context: str

    def row_ids(self, rounds: range) -> range:
        numbers, first = game_numbers(rounds, len(self.bots)), self.id << NUMBER_BITS
        return range(first + numbers.start, first + min(numbers.stop, 1 << NUMBER_BITS))


class StoredGame(NamedTuple):
    terms: Terms
    table: StoredTable
    record: GameRecord
    stage: int | None = None  # Of an event.

    @property
    def id(self) -> str:
        return game_id(self.table.key, self.record.number, len(self.table.bots))

    @property
    def deal(self) -> str:
        return deal_id(
            self.table.context if self.terms.shares_deals else self.table.key, self.record.round
        )

    @property
    def seated(self) -> list[BotId]:
        return [self.table.bots[place] for place in self.record.seating]


class Store:
    _writing = False

    def __init__(self, folder: Path, warn: Callable[[str], None] = warnings.warn) -> None:
        self.folder = folder
        self.path = folder / out_folder.RESULTS
        if not self._writing and not self.path.is_file():
            raise ArenaError(
                f"{folder} holds no {out_folder.RESULTS}; name a folder that `arena run` wrote,"
                " by default reports/NAME for NAME.yaml"
            )
        self._lock_wait = LockWait(self.path, warn)
        self._database = schema.connect(self.path, self._lock_wait, writing=self._writing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def query(self, sql: str, *values: object) -> list[Any]:
        with schema.explained(self.path):
            return self._lock_wait.retry(lambda: self._database.execute(sql, values).fetchall())

    def fact(self, name: str) -> str | None:
        rows = self.query("SELECT value FROM facts WHERE name = ?", name)
        return rows[0][0] if rows else None

    def last_manifest(self) -> Manifest | None:
        text = self.fact("manifest")
        return encoding.decode_manifest(text) if text else None

    def manifest(self) -> Manifest:
        if not (manifest := self.last_manifest()):
            raise ArenaError(f"{self.folder} has no results yet")
        return manifest

    def tables(self, context: str) -> list[StoredTable]:
        rows = self.query("SELECT id, key, members FROM tables WHERE context = ?", context)
        return [StoredTable(id, key, encoding.decode_bots(bots), context) for id, key, bots in rows]

    def has_context(self, key: str) -> bool:
        return bool(self.query("SELECT 1 FROM contexts WHERE key = ?", key))

    def table(self, key: str) -> StoredTable | None:
        rows = self.query("SELECT id, members, context FROM tables WHERE key = ?", key)
        return (
            StoredTable(rows[0][0], key, encoding.decode_bots(rows[0][1]), rows[0][2])
            if rows
            else None
        )

    def picks(self, context: str) -> list[Pick]:
        sql = "SELECT members, rounds FROM picks JOIN tables ON tables.id = table_id"
        rows = self.query(f"{sql} WHERE context = ? ORDER BY picks.id", context)
        return [Pick(encoding.decode_bots(bots), rounds) for bots, rounds in rows]

    def timeout_streaks(self, context: str) -> dict[BotId, int]:
        rows = self.query("SELECT member, timeouts FROM strikes WHERE context = ?", context)
        return {encoding.decode_bots(bot)[0]: timeouts for bot, timeouts in rows}

    def count(self, table: StoredTable, rounds: range) -> int:
        ids, sql = table.row_ids(rounds), "SELECT count(*) FROM games WHERE id >= ? AND id < ?"
        return int(self.query(sql, ids.start, ids.stop)[0][0])

    def chunks(self, columns: str, table: StoredTable, rounds: range) -> Iterator[list[Any]]:
        """Rows of a table's games, in order, each starting with the game's number."""
        first, ids = table.id << NUMBER_BITS, table.row_ids(rounds)
        sql = (
            f"SELECT games.id - ?, {columns} FROM games JOIN details USING (id) JOIN ways"
            " ON ways.id = way WHERE games.id >= ? AND games.id < ? ORDER BY games.id LIMIT ?"
        )
        while rows := self.query(sql, first, ids.start, ids.stop, ROWS_AT_ONCE):
            yield rows
            if len(rows) < ROWS_AT_ONCE:
                break
            ids = range(first + rows[-1][0] + 1, ids.stop)

    def records(self, table: StoredTable, rounds: range) -> Iterator[GameRecord]:
        for rows in self.chunks(_WHOLE_GAME, table, rounds):
            yield from map(encoding.decode_game, rows)

    def round(self, table: StoredTable, number: int) -> list[GameRecord]:
        return list(self.records(table, range(number, number + 1)))

    def find_game(self, id: str) -> StoredGame:
        """Any stored game, whether or not it still counts."""
        parts = re.fullmatch(r"([0-9a-f]+)-([1-9]\d{0,9})-[1-9]\d?", id.strip().lower())
        if parts and (table := self.table(parts[1])):
            sql = "SELECT terms FROM tables JOIN contexts ON contexts.key = context WHERE id = ?"
            terms = encoding.decode_terms(json.loads(self.query(sql, table.id)[0][0]))
            for record in self.round(table, int(parts[2]) - 1):
                if (game := StoredGame(terms, table, record)).id == parts[0]:
                    return game
        raise ArenaError(f"{self.folder} has no game {id!r}; `arena export` lists the ids")
