"""The one writer of an output folder."""

import fcntl
import pickle
import secrets
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Any

from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.records.games import GameRecord, game_numbers
from arena.records.manifest import Manifest
from arena.records.terms import BotId, GameRange, Table
from arena.store import encoding, schema
from arena.store.reader import Store
from arena.store.schema import NUMBER_BITS

_COMMIT_EVERY = 0.5
# A table's key, context and bots, and its games as `encode_game` gives them.
_Rows = tuple[tuple[str, str, str], list[tuple[Any, ...]]]


class Writer(Store):
    _writing = True

    def __init__(self, folder: Path, warn: Callable[[str], None] = warnings.warn) -> None:
        self._games: list[_Rows] = []
        self._unsaved = folder / out_folder.UNSAVED
        try:
            folder.mkdir(parents=True, exist_ok=True)
            super().__init__(folder, warn)
            self._lock = (folder / out_folder.LOCK).open("a")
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
        self._streaks: dict[tuple[str, BotId], int] = {}
        self._committed = monotonic()
        if self._unsaved.exists():
            self._games = pickle.loads(self._unsaved.read_bytes())
            self.commit()
            self._unsaved.unlink()

    def close(self) -> None:
        """Games that a lock kept out of the database wait beside it for the next run."""
        if self._games:
            with suppress(OSError):
                (draft := self._unsaved.with_suffix(".draft")).write_bytes(
                    pickle.dumps(self._games)
                )
                draft.replace(self._unsaved)
        super().close()
        self._lock.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with schema.explained(self.path), self._database:
            self.query("BEGIN EXCLUSIVE")  # Any wait is then here, and not at the commit.
            yield

    def _set_fact(self, name: str, value: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def save_fact(self, name: str, value: str) -> None:
        if value != (self.fact(name) or ""):
            with self._transaction():
                self._set_fact(name, value)
                self._mark_changed()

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

    def _enter_table(self, row: tuple[str, str, str]) -> int:
        self._database.execute("INSERT OR IGNORE INTO tables VALUES (NULL, ?, ?, ?)", row)
        return int(self.query("SELECT id FROM tables WHERE key = ?", row[0])[0][0])

    def _enter_kind(self, kind: tuple[object, ...]) -> int:
        same = " AND ".join(f"{field} IS ?" for field in encoding.ResultKind._fields)
        if rows := self.query(f"SELECT id FROM ways WHERE {same}", *kind):
            return int(rows[0][0])
        sql = "INSERT INTO ways VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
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
        self._games.append((encoding.encode_table(table), list(map(encoding.encode_game, records))))

    def set_timeout_streak(self, context: str, bot: BotId, timeouts: int) -> None:
        self._streaks[context, bot] = timeouts

    @property
    def is_commit_due(self) -> bool:
        return bool(self._games) and monotonic() > self._committed + _COMMIT_EVERY

    def commit(self) -> None:
        if not self._games and not self._streaks:
            return
        kind_id = cache(self._enter_kind)
        with self._transaction():
            for table, rows in self._games:
                first = self._enter_table(table) << NUMBER_BITS
                self._database.executemany(
                    "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?)",
                    [(first + row[0], kind_id(row[1]), *row[2]) for row in rows],
                )
                self._database.executemany(
                    "INSERT OR IGNORE INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    [(first + row[0], *row[3]) for row in rows],
                )
            for (context, bot), timeouts in self._streaks.items():
                streak = (context, encoding.encode_bots([bot]), timeouts)
                self._database.execute("INSERT OR REPLACE INTO strikes VALUES (?, ?, ?)", streak)
            self._mark_changed()
        self._games, self._streaks, self._committed = [], {}, monotonic()

    def add_picks(self, picks: Sequence[tuple[Table, int]]) -> None:
        with self._transaction():
            for table, rounds in picks:
                row = (self._enter_table(encoding.encode_table(table)), rounds)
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
