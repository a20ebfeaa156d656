"""This module writes results. An output folder has only one writer at a time."""

import json
import pickle
import secrets
import sqlite3
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import repeat
from pathlib import Path
from time import perf_counter, time

from arena.common import held_files, out_folder
from arena.common.errors import ArenaError
from arena.process import system
from arena.records.bots import BotId
from arena.records.games import GameRecord
from arena.records.history import History
from arena.records.manifest import Manifest
from arena.records.tables import GameRange, Table
from arena.store import attachments, encoding, notes
from arena.store.attachments import EncodedAttachments
from arena.store.connection import connect, explained
from arena.store.encoding import EncodedGame, EncodedTable
from arena.store.notes import EncodedNotes
from arena.store.reader import AMENDED, FINAL, HISTORY, PARTS, REOPENED, SECRET_SEED, Store
from arena.store.schema import NUMBER_BITS

_SECONDS_BETWEEN_COMMITS = 0.5

_Pending = tuple[EncodedTable, list[EncodedGame], list[EncodedAttachments], list[EncodedNotes]]


class Writer(Store):
    """A writer is a store that can also write, and that keeps other runs out until it is closed.

    Games and streaks of timeouts wait in memory for `commit`. All else is written at once.
    Opening a folder creates it if need be, and completes the last run's unfinished commit.
    """

    def __init__(self, folder: Path, warn: Callable[[str], None] = warnings.warn) -> None:
        self._pending_games: list[_Pending] = []
        self._attached_bytes: float | None = None  # At least what attachments take, once known.
        self._tables_in_play: set[int] = set()  # Those with attachments since the last manifest.
        self._pending_streaks: dict[tuple[str, BotId], int] = {}  # By context and bot.
        self._unsaved_file = folder / out_folder.UNSAVED
        with _explaining_bad_folder(folder):
            super().__init__(folder, warn)
            self._lock_file = (folder / out_folder.LOCK).open("ab")
        self._committed_at = perf_counter()
        self._lock_folder()
        self._recover_unsaved_games()

    def _connect(self) -> sqlite3.Connection:
        self.folder.mkdir(parents=True, exist_ok=True)
        return connect(self.path, self._lock_wait, writing=True)

    def _lock_folder(self) -> None:
        """Keep other runs out of the folder. If one is using it, close and raise ArenaError."""
        try:
            system.lock(self._lock_file, wait=False)
        except BlockingIOError:
            self.close()
            raise ArenaError(
                f"another run is using {self.folder}; wait for it, or choose another folder with"
                " --out. `arena standings` and `arena report` work meanwhile"
            ) from None

    def _recover_unsaved_games(self) -> None:
        """Commit any games that the last run had to leave beside the database."""
        if self._unsaved_file.exists():
            unsaved = pickle.loads(self._unsaved_file.read_bytes())
            # Before format 3, an entry had no attachments or notes, and its games had no date.
            for table, games, *added in unsaved:
                attached = added[0] if added else []
                noted = added[1] if len(added) > 1 else []
                dated = list(map(_with_date_column, games))
                self._pending_games.append((table, dated, attached, noted))
            self.commit()
            self._unsaved_file.unlink()

    def close(self) -> None:
        """Release the folder. Games that could not be committed wait in a file for next time."""
        if self._pending_games:
            with suppress(OSError):
                draft = self._unsaved_file.with_suffix(".draft")
                draft.write_bytes(pickle.dumps(self._pending_games))
                held_files.replace(draft, self._unsaved_file)
        super().close()
        self._lock_file.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Make a block's writes all or nothing."""
        with explained(self.path), self._database:
            self.query("BEGIN EXCLUSIVE")  # Any wait for a lock is then here, not at the commit.
            yield

    def _set_fact(self, name: str, value: str) -> None:
        """Write a fact within the transaction that is open."""
        self._database.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def _mark_changed(self) -> None:
        """Give the fact `change` a new value, by which readers know that their pages are stale."""
        self._set_fact("change", secrets.token_hex(8))

    def save_fact(self, name: str, value: str, *, changes_results: bool = True) -> None:
        """Store text under `name`, unless it is there already. An absent fact counts as empty."""
        if value != (self.fact(name) or ""):
            with self._transaction():
                self._set_fact(name, value)
                if changes_results:
                    self._mark_changed()

    def secret_seed(self) -> str:
        """Return the folder's seed for a league that names none, making it on the first call."""
        if not (seed := self.fact(SECRET_SEED)):
            seed = secrets.token_hex(32)
            with self._transaction():
                self._set_fact(SECRET_SEED, seed)
        return seed

    def save_manifest(self, manifest: Manifest, history: History | None = None) -> None:
        """Replace the manifest, and the history with it if one is given.

        Each division's terms are also kept for good, under its context. A game whose change was
        kept replaces the earlier code there, so that every replay is drawn by the latest.
        """
        is_history_new = history is not None and history != self.history()
        if manifest == self.last_manifest() and not is_history_new:
            return
        contexts = [
            (division.context, encoding.encode(division.terms)) for division in manifest.divisions
        ]
        with self._transaction():
            self._set_fact("manifest", encoding.encode(manifest))
            if history is not None:
                self._set_fact(HISTORY, encoding.encode(history))
            self._database.executemany("INSERT OR REPLACE INTO contexts VALUES (?, ?)", contexts)
            self._mark_changed()
        self._tables_in_play.clear()

    def save_parts(self, parts_by_bot: Mapping[BotId, Mapping[str, str]]) -> None:
        """Store the hash of each file and setting of some bots."""
        if parts_by_bot:
            with self._transaction():
                for bot, parts in parts_by_bot.items():
                    name = PARTS.format(name=bot.name, version=bot.version)
                    self._set_fact(name, json.dumps(parts))

    def freeze(self) -> None:
        """Mark the results as frozen, with every game that is finished. Runs then play nothing."""
        self.commit()
        with self._transaction():
            self._set_fact(FINAL, str(time()))
            self._set_fact(REOPENED, "")
            self._mark_changed()

    def reopen(self) -> None:
        """Let frozen results change again, and remember that they were once final."""
        with self._transaction():
            self._set_fact(FINAL, "")
            self._set_fact(AMENDED, "")
            self._set_fact(REOPENED, str(time()))
            self._mark_changed()

    def missing(self, table: Table, rounds: range) -> GameRange:
        """Return the games of these rounds that are not in the database."""
        numbers = table.game_numbers(rounds)
        stored = self.table(table.key)
        if not stored or not (count := self.count(stored, rounds)):
            return GameRange(table, numbers)
        if count == len(numbers):
            return GameRange(table, ())
        present = {number for rows in self.chunks("NULL", stored, rounds) for number, _ in rows}
        return GameRange(table, [number for number in numbers if number not in present])

    def add(self, table: Table, records: list[GameRecord]) -> None:
        """Keep games for the next commit. A game that is already stored stays as it is."""
        games = list(map(encoding.encode_game, records, repeat(int(time()))))
        attached = [
            attachments.encode_attachments(table, record)
            for record in records
            if record.attachments
        ]
        noted = [
            notes.encode_notes(game) for game in records if game.notes or game.counts or game.waits
        ]
        self._pending_games.append((encoding.encode_table(table), games, attached, noted))

    def set_timeout_streak(self, context: str, bot: BotId, timeouts: int) -> None:
        """Keep for the next commit in how many games in a row a bot has timed out."""
        self._pending_streaks[context, bot] = timeouts

    @property
    def is_commit_due(self) -> bool:
        """Return whether games are waiting, and the last commit was long enough ago."""
        if not self._pending_games:
            return False
        return perf_counter() > self._committed_at + _SECONDS_BETWEEN_COMMITS

    def commit(self) -> None:
        """Write the games and the streaks that are waiting, in one transaction."""
        if not self._pending_games and not self._pending_streaks:
            return
        with self._transaction():
            self._insert_pending_games()
            for (context, bot), timeouts in self._pending_streaks.items():
                streak = (context, encoding.encode_bots([bot]), timeouts)
                self._database.execute("INSERT OR REPLACE INTO strikes VALUES (?, ?, ?)", streak)
            self._mark_changed()
        added = sum(
            attachments.size_on_disk(contents)
            for _, _, attached, _ in self._pending_games
            for _, contents, _, _ in attached
        )
        self._pending_games = []
        self._pending_streaks = {}
        if added:
            self._make_room(added)
        self._committed_at = perf_counter()

    def _insert_pending_games(self) -> None:
        kind_id = cache(self._kind_id)
        for table, games, attached, noted in self._pending_games:
            first = self._table_id(table) << NUMBER_BITS
            if attached:
                attachments.insert(self._database, first, attached)
                self._tables_in_play.add(first >> NUMBER_BITS)
            if noted:
                notes.insert(self._database, first, noted)
            self._database.executemany(
                "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?)",
                [(first + number, kind_id(kind), *summary) for number, kind, summary, _ in games],
            )
            self._database.executemany(
                "INSERT OR IGNORE INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(first + number, *details) for number, _, _, details in games],
            )

    def _make_room(self, added: int) -> None:
        """Drop some games' attachments, if `added` more bytes have taken them past their room."""
        if self._attached_bytes is not None:
            self._attached_bytes += added
        if self._attached_bytes is None or self._attached_bytes > attachments.ROOM:
            self._attached_bytes = self.query(attachments.USED)[0][0]
        if self._attached_bytes > attachments.ROOM:
            current = self._current_tables()
            with explained(self.path):  # Choosing only reads, and so keeps no reader waiting.
                rows = self._lock_wait.retry(lambda: attachments.surplus(self._database, current))
            with self._transaction():
                attachments.drop(self._database, rows)
            self._attached_bytes = None

    def _current_tables(self) -> set[int]:
        """Return the ids of the tables whose games count, or are played so that they will."""
        current, manifest = set(self._tables_in_play), self.last_manifest()
        for division in manifest.divisions if manifest else ():
            bots, tables = set(division.playing), self.tables(division.context)
            current.update(table.id for table in tables if bots.issuperset(table.bots))
        return current

    def _table_id(self, table: EncodedTable) -> int:
        """Return the id of a table's row, adding the row if it is new."""
        key, _, _ = table
        self._database.execute("INSERT OR IGNORE INTO tables VALUES (NULL, ?, ?, ?)", table)
        return int(self.query("SELECT id FROM tables WHERE key = ?", key)[0][0])

    def _kind_id(self, kind: tuple[object, ...]) -> int:
        """Return the id of the row that has these fields of a `ResultKind`, adding it if new."""
        same = " AND ".join(f"{field} IS ?" for field in encoding.ResultKind._fields)
        if rows := self.query(f"SELECT id FROM ways WHERE {same}", *kind):
            return int(rows[0][0])
        sql = "INSERT INTO ways VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
        return self._database.execute(sql, kind).lastrowid or 0

    def add_picks(self, picks: Sequence[tuple[Table, int]], *, as_placements: bool = False) -> None:
        """Store a format's choice of tables, each with its number of further rounds."""
        with self._transaction():
            for table, rounds in picks:
                row = (self._table_id(encoding.encode_table(table)), rounds, as_placements)
                self._database.execute("INSERT INTO picks VALUES (NULL, ?, ?, ?)", row)

    def forget(self, context: str, bot: BotId) -> None:
        """Delete a bot's games and its streak of timeouts under a context."""
        with self._transaction():
            for table in self.tables(context):
                if bot in table.bots:
                    ids = (table.id << NUMBER_BITS, (table.id + 1) << NUMBER_BITS)
                    for name in ("games", "details", "attachments", "claims", "notes", "counts"):
                        self._database.execute(f"DELETE FROM {name} WHERE id >= ? AND id < ?", ids)
            streak = (context, encoding.encode_bots([bot]))
            self._database.execute("DELETE FROM strikes WHERE context = ? AND member = ?", streak)
            self._mark_changed()


def _with_date_column(game: EncodedGame) -> EncodedGame:
    """Return an encoded game, with an empty date after its details if they have none."""
    number, kind, summary, details = game
    return number, kind, summary, (*details, None)[: len(encoding.DETAILS.split())]


@contextmanager
def _explaining_bad_folder(folder: Path) -> Iterator[None]:
    """Turn an OSError into an ArenaError that says why `folder` cannot hold results."""
    try:
        yield
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        raise ArenaError(f"cannot use {folder} as the output folder: {reason}") from None
