"""This module opens the SQLite file with a ladder's accounts, uploads and versions' ratings."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from arena.common.errors import ArenaError

LARGEST_NUMBER = 2**62  # SQLite's integers have 64 bits, so a number from outside is kept to this.
_FILE = "accounts.db"
_LOCK_WAIT_SECONDS = 60
# Entry n turns format n into format n + 1. A released entry is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE secret (value TEXT)",
        """CREATE TABLE accounts (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, is_organiser INTEGER, closes REAL,
            folded TEXT UNIQUE, token_hash TEXT UNIQUE, last_check REAL DEFAULT 0)""",
        """CREATE TABLE uploads (
            id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER, file TEXT, game TEXT, time REAL,
            status TEXT DEFAULT 'queued', reason TEXT DEFAULT '', versions TEXT DEFAULT '')""",
        "CREATE INDEX by_account ON uploads (account)",
        "CREATE INDEX by_status ON uploads (status)",
        """CREATE TABLE ratings (
            bot TEXT, version TEXT, division TEXT, rating TEXT,
            PRIMARY KEY (bot, version, division))""",
    ),
    (
        # These are the people whom an organiser removed, and who have not been invited since.
        "CREATE TABLE removed (folded TEXT PRIMARY KEY, name TEXT NOT NULL)",
        # These are the links that the site's forms have made, whether or not they still work.
        """CREATE TABLE form_links (
            token_hash TEXT PRIMARY KEY, name TEXT NOT NULL, ended_another INTEGER NOT NULL)""",
        "ALTER TABLE uploads ADD COLUMN games TEXT DEFAULT '[]'",
        "ALTER TABLE uploads ADD COLUMN is_heavy INTEGER DEFAULT 0",
    ),
    (
        "ALTER TABLE uploads ADD COLUMN shared_entry TEXT NOT NULL DEFAULT '' COLLATE NOCASE",
        "CREATE INDEX by_shared_entry ON uploads (shared_entry) WHERE shared_entry != ''",
        "ALTER TABLE uploads ADD COLUMN is_gone INTEGER NOT NULL DEFAULT 0",
        # A row says that the entry stored as `name` is shown as `new_name`. The newest counts.
        "CREATE TABLE renames (id INTEGER PRIMARY KEY, name TEXT NOT NULL, new_name TEXT NOT NULL)",
        # A team's links are here, and not in `accounts`. `link_by` is the team-mate who made one.
        """CREATE TABLE members (
            id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER NOT NULL, name TEXT NOT NULL,
            token_hash TEXT UNIQUE, link_by INTEGER)""",
        "CREATE INDEX members_by_account ON members (account)",
        "CREATE TABLE senders (upload INTEGER PRIMARY KEY, name TEXT NOT NULL)",
        # This numbers a team's invitations, of which only the latest works.
        "ALTER TABLE accounts ADD COLUMN invitation INTEGER NOT NULL DEFAULT 0",
        # A notice without a form's key was added by a change of rules.
        """CREATE TABLE notices (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, text TEXT NOT NULL,
            form_key TEXT, UNIQUE (form_key, text))""",
        # Its one row holds the rules as the entrants were last told of them, as JSON.
        "CREATE TABLE announced_rules (facts TEXT NOT NULL)",
        # A row says that an upload's check used the build that the cache has under `key`.
        "CREATE TABLE builds (upload INTEGER, key TEXT, PRIMARY KEY (upload, key))",
        "ALTER TABLE accounts ADD COLUMN has_signed_up INTEGER NOT NULL DEFAULT 0",
    ),
)


class Database:
    """This class gives access to `accounts.db`, and reports SQLite's errors as OSError.

    Each use has a connection of its own, so any thread or process may share the file. In a process
    that never forks, `keep_connections` spares the queries that cost.
    """

    def __init__(self, folder: Path) -> None:
        """Open the file in `folder`. Make both if they do not exist."""
        self._path = folder / _FILE
        self._of_thread: threading.local | None = None
        if folder.exists() and not self._path.exists() and any(folder.iterdir()):
            raise ArenaError(f"{folder} is not arena's; move it, or choose another --out")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        self._migrate()
        # The secret signs the site's cookies.
        self.secret: str = self.query("SELECT value FROM secret")[0][0]

    def _migrate(self) -> None:
        """Bring the file, which may be empty, to the latest format in one transaction.

        Raise ArenaError if it has a later format.
        """
        with self.transaction() as connection:
            stored_format = connection.execute("PRAGMA user_version").fetchone()[0]
            if stored_format > len(MIGRATIONS):
                raise ArenaError(f"{self._path} is from a later arena; upgrade this one")
            if stored_format == len(MIGRATIONS):
                return
            for statements in MIGRATIONS[stored_format:]:
                for statement in statements:
                    connection.execute(statement)
            if not stored_format:
                connection.execute("INSERT INTO secret VALUES (?)", [secrets.token_hex()])
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def keep_connections(self) -> None:
        """From now on, let each thread use one connection for all its queries."""
        self._of_thread = threading.local()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, _LOCK_WAIT_SECONDS, isolation_level=None)

    @contextmanager
    def _connected(self, kept: threading.local | None = None) -> Iterator[sqlite3.Connection]:
        try:
            if kept is None:
                with closing(self._connect()) as connection:
                    yield connection
            else:
                if not hasattr(kept, "connection"):
                    kept.connection = self._connect()
                yield kept.connection
        except sqlite3.DatabaseError as error:
            raise OSError(f"{self._path}: {error}") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Give a connection that holds the write lock, and commit unless the block raises."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def query(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, which may also change the file, and return its rows."""
        with self._connected(self._of_thread) as connection:
            return connection.execute(sql, values).fetchall()
