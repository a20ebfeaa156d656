"""This module defines the layout of `results.db`, and brings an older file up to date.

Some stored names differ from the code's: `members` are a table's bots, a row of `ways` is a
`ResultKind`, and `strikes` are streaks of timeouts.
"""

import sqlite3
from pathlib import Path

from arena.common import out_folder
from arena.common.errors import ArenaError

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
    (
        # Hosted games' positions and files can be large, and only a replay reads them.
        "CREATE TABLE attachments (id INTEGER PRIMARY KEY REFERENCES games, contents BLOB)",
        """CREATE TABLE claims (
            id INTEGER NOT NULL REFERENCES attachments, queue INTEGER NOT NULL,
            weight INTEGER NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (id, queue)
        ) WITHOUT ROWID""",
        "ALTER TABLE details ADD COLUMN ended_at INTEGER",
        "ALTER TABLE picks ADD COLUMN is_placement INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE notes (id INTEGER PRIMARY KEY REFERENCES games, contents BLOB NOT NULL)",
        """CREATE TABLE counts (
            id INTEGER NOT NULL REFERENCES games, place INTEGER NOT NULL, name TEXT NOT NULL,
            amount REAL NOT NULL, PRIMARY KEY (id, place, name)
        ) WITHOUT ROWID""",
    ),
)


def needs_migration(database: sqlite3.Connection, path: Path) -> bool:
    return _format_of(database, path) < len(MIGRATIONS)


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """Bring a database, which may be empty, to the latest format in one transaction."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[_format_of(database, path) :]:
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _format_of(database: sqlite3.Connection, path: Path) -> int:
    """Return how many migrations a database has had. Raise ArenaError if arena cannot use it."""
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
