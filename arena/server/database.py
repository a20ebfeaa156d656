"""The ladder's own SQLite file: people, uploads, and the rating that each version reached."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from arena.common.errors import ArenaError

_FILE = "accounts.db"
_FORMAT = 1
_TABLES = """
CREATE TABLE secret (value TEXT);
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, is_organiser INTEGER, closes REAL,
    folded TEXT UNIQUE, token_hash TEXT UNIQUE, last_check REAL DEFAULT 0);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER, file TEXT, game TEXT, time REAL,
    status TEXT DEFAULT 'queued', reason TEXT DEFAULT '', versions TEXT DEFAULT '');
CREATE INDEX by_account ON uploads (account);
CREATE INDEX by_status ON uploads (status);
CREATE TABLE ratings (
    bot TEXT, version TEXT, division TEXT, rating TEXT, PRIMARY KEY (bot, version, division))
"""


class Database:
    """Each use has a connection of its own, so any thread or process may share it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE
        if folder.exists() and not self._path.exists() and any(folder.iterdir()):
            raise ArenaError(f"{folder} is not arena's; move it, or choose another --out")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with self.transaction() as connection:
            if (found := connection.execute("PRAGMA user_version").fetchone()[0]) > _FORMAT:
                raise ArenaError(f"{self._path} is from a later arena; upgrade this one")
            if not found:
                for statement in (*_TABLES.split(";"), f"PRAGMA user_version = {_FORMAT}"):
                    connection.execute(statement)
                connection.execute("INSERT INTO secret VALUES (?)", [secrets.token_hex()])
        self.secret: str = self.query("SELECT value FROM secret")[0][0]

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, 60, isolation_level=None)) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise OSError(f"{self._path}: {error}") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(sql, values).fetchall()
