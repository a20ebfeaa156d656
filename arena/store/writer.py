"""The one writer of an output folder."""

import fcntl
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import monotonic

from arena.errors import ArenaError
from arena.records.manifest import Manifest, Member
from arena.records.played import GameRecord
from arena.records.terms import Stint, Table
from arena.store import encoding, schema
from arena.store.reader import Store, Way
from arena.store.schema import SLOT_BITS

_COMMIT_EVERY = 0.5
# A record is its slot, its way, its plies and fingerprint, and then its details.
_PLIES, _SETUP = map(GameRecord._fields.index, ("plies", "setup"))


class Writer(Store):
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            super().__init__(folder, schema.connect(folder / schema.FILE_NAME, create=True))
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
        self._games: list[tuple[str, Table, list[GameRecord]]] = []
        self._strikes: dict[tuple[str, Member], int] = {}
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

    def _table_id(self, table: Table) -> int | None:
        rows = self._query("SELECT id FROM tables WHERE key = ?", table.key)
        return rows[0][0] if rows else None

    def _enter_table(self, context: str, table: Table) -> int:
        if table_id := self._table_id(table):
            return table_id
        members = encoding.encode_members(map(Member.of, table.bots))
        sql = "INSERT INTO tables VALUES (NULL, ?, ?, ?)"
        return int(self._database.execute(sql, (table.key, context, members)).lastrowid or 0)

    def _enter_way(self, way: tuple[object, ...]) -> int:
        same = " AND ".join(f"{field} IS ?" for field in Way._fields)
        if rows := self._query(f"SELECT id FROM ways WHERE {same}", *way):
            return int(rows[0][0])
        sql = "INSERT INTO ways VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        return int(self._database.execute(sql, way).lastrowid or 0)

    def missing(self, table: Table, rounds: range) -> Stint:
        """The games of `rounds` that are not stored."""
        slots = range(rounds.start * len(table.bots), rounds.stop * len(table.bots))
        table_id = self._table_id(table)
        if table_id is None or not (stored := self.count(table_id, slots)):
            return Stint(table, slots)
        if stored == len(slots):
            return Stint(table, ())
        have = {int(n) for some in self.summaries(table_id, slots) for n in some.slots.split(",")}
        return Stint(table, [slot for slot in slots if slot not in have])

    def add(self, context: str, table: Table, records: list[GameRecord]) -> None:
        """Keep games for the next commit. A game that is already stored stays as it is."""
        self._games.append((context, table, records))

    def set_strikes(self, context: str, member: Member, timeouts: int) -> None:
        self._strikes[context, member] = timeouts

    def commit_if_due(self) -> None:
        if monotonic() > self._committed + _COMMIT_EVERY:
            self.commit()

    def commit(self) -> None:
        games, strikes, self._games, self._strikes = self._games, self._strikes, [], {}
        if not games and not strikes:
            return
        way_id = cache(self._enter_way)
        with self._transaction():
            for context, table, records in games:
                first = self._enter_table(context, table) << SLOT_BITS
                self._database.executemany(
                    "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?)",
                    [
                        (first + r.slot, way_id(r[1:_PLIES]), r.plies, r.fingerprint)
                        for r in records
                    ],
                )
                self._database.executemany(
                    "INSERT OR IGNORE INTO details VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    [(first + record[0], *record[_SETUP:]) for record in records],
                )
            for (context, member), timeouts in strikes.items():
                row = (context, encoding.encode_members([member]), timeouts)
                self._database.execute("INSERT OR REPLACE INTO strikes VALUES (?, ?, ?)", row)
            self._mark_changed()
        self._committed = monotonic()

    def add_picks(self, context: str, picks: Sequence[tuple[Table, int]]) -> None:
        with self._transaction():
            for table, rounds in picks:
                row = (self._enter_table(context, table), rounds)
                self._database.execute("INSERT INTO picks VALUES (NULL, ?, ?)", row)

    def forget(self, context: str, member: Member) -> None:
        """Delete a bot's games and its run of timeouts."""
        with self._transaction():
            for table in self.tables(context):
                rows = (table.id << SLOT_BITS, table.id + 1 << SLOT_BITS)
                for name in ("games", "details") if member in table.members else ():
                    self._database.execute(f"DELETE FROM {name} WHERE id >= ? AND id < ?", rows)
            row = (context, encoding.encode_members([member]))
            self._database.execute("DELETE FROM strikes WHERE context = ? AND member = ?", row)
            self._mark_changed()
