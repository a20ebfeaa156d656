"""The layout of `results.db`, and opening it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.store.lock_wait import BUSY_SECONDS, LockWait

APPLICATION_ID = int.from_bytes(out_folder.APPLICATION_ID)
# A game's id is `table << NUMBER_BITS | number`, so a table's games are one range of rows.
NUMBER_BITS = 36

# Entry n turns format n into format n + 1. A released entry is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE contexts (key TEXT PRIMARY KEY, terms TEXT NOT NULL)",
        """CREATE TABLE tables (
            id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
            context TEXT NOT NULL REFERENCES contexts, members TEXT NOT NULL)""",
        # What ratings need is kept small and apart from the moves, so that it is quick to read.
        """CREATE TABLE ways (
            id INTEGER PRIMARY KEY, seating TEXT NOT NULL, scores TEXT NOT NULL,
            ending TEXT NOT NULL, fault_seat INTEGER, fault_kind TEXT,
            sandboxed INTEGER NOT NULL)""",
        "CREATE INDEX ways_by_result ON ways (seating, scores)",
        """CREATE TABLE games (
            id INTEGER PRIMARY KEY, way INTEGER NOT NULL REFERENCES ways,
            plies INTEGER NOT NULL, fingerprint INTEGER NOT NULL)""",
        """CREATE TABLE details (
            id INTEGER PRIMARY KEY REFERENCES games, setup TEXT NOT NULL, opening INTEGER NOT NULL,
            moves TEXT NOT NULL, movers BLOB NOT NULL, times BLOB NOT NULL, seeds BLOB NOT NULL,
            remarks TEXT)""",
        """CREATE TABLE picks (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            rounds INTEGER NOT NULL)""",
        """CREATE TABLE strikes (
            context TEXT NOT NULL, member TEXT NOT NULL, timeouts INTEGER NOT NULL,
            PRIMARY KEY (context, member))""",
    ),
    (
        "ALTER TABLE games ADD COLUMN points TEXT",
        "ALTER TABLE ways ADD COLUMN more_faults TEXT",
    ),
)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that say what to do."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_READONLY_DBMOVED" or not path.parent.exists():
            raise ArenaError(
                f"{path} was deleted, moved or replaced while it was in use; run the command again"
            ) from None
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise ArenaError(
                f"cannot write to {path} ({error}): the disk is full or failing. The stored games"
                " are whole; free some space and run the same command again"
            ) from None
        if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            raise ArenaError(f"{path} is damaged, or is not arena's: {error}") from None
        raise ArenaError(f"cannot use {path}: {error}") from None


def connect(path: Path, lock_wait: LockWait, *, writing: bool) -> sqlite3.Connection:
    """Open the results, in today's format. The journal is SQLite's default: a write-ahead log
    does not work on network file systems."""
    # Even a reader may have to roll back what a killed writer left half done.
    address = f"{path.absolute().as_uri()}?mode={'rwc' if writing else 'rw'}"
    with explained(path):
        database = sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            if lock_wait.retry(lambda: _format_of(database, path)) < len(MIGRATIONS):
                if not writing:  # Reading never writes, so a temporary copy is migrated.
                    with closing(database) as stored:
                        stored.backup(database := sqlite3.connect("", isolation_level=None))
                lock_wait.retry(lambda: _migrate(database, path))
        except BaseException:
            database.close()
            raise
    return database


def _format_of(database: sqlite3.Connection, path: Path) -> int:
    version, owner, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise ArenaError(f"{path} is another program's database; choose another output folder")
    if version > len(MIGRATIONS):
        raise ArenaError(
            f"{path} was written by a newer release of arena (format {version}; this one reads up"
            f" to {len(MIGRATIONS)}). Upgrade arena to open it"
        )
    return int(version)


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[_format_of(database, path) :]:
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
