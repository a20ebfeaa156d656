"""The one writer of an output folder."""

import fcntl
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import monotonic

from arena.errors import ArenaError
from arena.records.games import GameRecord, game_numbers
from arena.records.manifest import Manifest
from arena.records.terms import BotId, GameRange, Table
from arena.store import encoding, schema
from arena.store.reader import Store
from arena.store.schema import NUMBER_BITS

_COMMIT_EVERY = 0.5


class Writer(Store):
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            super().__init__(folder, schema.connect(folder / schema.FILE_NAME, writing=True))
            self._lock = (folder / ".lock").open("a")
        except OSError as error:
            reason = "it is a file" if folder.is_file() else error.strerror
            raise ArenaError(f"cannot use {folder} as the output folder: {reason}") from None
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise ArenaError(
                f"another run is using {folder}; wait for it, or choose another folder with --out."
                " `arena standings` and `arena report` work meanwhile"
            ) from None
        self._games: list[tuple[Table, list[GameRecord]]] = []
        self._streaks: dict[tuple[str, BotId], int] = {}
        self._committed = monotonic()

    def close(self) -> None:
        super().close()
        self._lock.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with schema.explained(self.path), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def _set_fact(self, name: str, value: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def secret_seed(self) -> str:
        """The seed of a league that names none. It is made once."""
        if not (seed := self.fact("secret")):
            with self._transaction():
                self._set_fact("secret", seed := secrets.token_hex(32))
        return seed

    def save_manifest(self, manifest: Manifest) -> None:
        if manifest == self.last_manifest():
            return
        with self._transaction():
            self._set_fact("manifest", encoding.encode(manifest))
            self._database.executemany(
                "INSERT OR IGNORE INTO contexts VALUES (?, ?)",
                [(one.context, encoding.encode(one.terms)) for one in manifest.divisions],
            )
            self._mark_changed()

    def _mark_changed(self) -> None:
        self._set_fact("change", secrets.token_hex(8))

    def _enter_table(self, table: Table) -> int:
        if stored := self.table(table.key):
            return stored.id
        row = (table.key, table.context, encoding.encode_bots(bot.id for bot in table.bots))
        return (
            self._database.execute("INSERT INTO tables VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
        )

    def _enter_kind(self, kind: tuple[object, ...]) -> int:
        same = " AND ".join(f"{field} IS ?" for field in encoding.ResultKind._fields)
        if rows := self.query(f"SELECT id FROM ways WHERE {same}", *kind):
            return int(rows[0][0])
        sql = "INSERT INTO ways VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        return self._database.execute(sql, kind).lastrowid or 0

    def missing(self, table: Table, rounds: range) -> GameRange:
        """The games of `rounds` that are not stored."""
        numbers, stored = game_numbers(rounds, len(table.bots)), self.table(table.key)
        if not stored or not (count := self.count(stored, rounds)):
            return GameRange(table, numbers)
        if count == len(numbers):
            return GameRange(table, ())
        have = {row[0] for rows in self.chunks("NULL", stored, rounds) for row in rows}
        return GameRange(table, [number for number in numbers if number not in have])

    def add(self, table: Table, records: list[GameRecord]) -> None:
        """Keep games for the next commit. A game that is already stored stays as it is."""
        self._games.append((table, records))

    def set_timeout_streak(self, context: str, bot: BotId, timeouts: int) -> None:
        self._streaks[context, bot] = timeouts

    @property
    def is_commit_due(self) -> bool:
        return bool(self._games) and monotonic() > self._committed + _COMMIT_EVERY

    def commit(self) -> None:
        games, streaks, self._games, self._streaks = self._games, self._streaks, [], {}
        if not games and not streaks:
            return
        kind_id = cache(self._enter_kind)
        with self._transaction():
            for table, records in games:
                first = self._enter_table(table) << NUMBER_BITS
                self._database.executemany(
                    "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?)",
                    [
                        (
                            first + r.number,
                            kind_id(encoding.encode_kind(r)),
                            len(r.moves),
                            r.fingerprint,
                        )
                        for r in records
                    ],
                )
                self._database.executemany(
                    "INSERT OR IGNORE INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    [(first + one.number, *encoding.encode_details(one)) for one in records],
                )
            for (context, bot), timeouts in streaks.items():
                row = (context, encoding.encode_bots([bot]), timeouts)
                self._database.execute("INSERT OR REPLACE INTO strikes VALUES (?, ?, ?)", row)
            self._mark_changed()
        self._committed = monotonic()

    def add_picks(self, picks: Sequence[tuple[Table, int]]) -> None:
        with self._transaction():
            for table, rounds in picks:
                row = (self._enter_table(table), rounds)
                self._database.execute("INSERT INTO picks VALUES (NULL, ?, ?)", row)

    def forget(self, context: str, bot: BotId) -> None:
        """Delete a bot's games and its streak of timeouts."""
        with self._transaction():
            for table in self.tables(context):
                rows = (table.id << NUMBER_BITS, table.id + 1 << NUMBER_BITS)
                for name in ("games", "details") if bot in table.bots else ():
                    self._database.execute(f"DELETE FROM {name} WHERE id >= ? AND id < ?", rows)
            row = (context, encoding.encode_bots([bot]))
            self._database.execute("DELETE FROM strikes WHERE context = ? AND member = ?", row)
            self._mark_changed()
