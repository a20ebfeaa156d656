"""This module opens `results.db`, waits for other programs' locks, and explains SQLite's errors."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from arena.common.errors import ArenaError, DiskError
from arena.common.interrupts import check_interrupt
from arena.store import schema

T = TypeVar("T")

# SQLite's own wait for a lock is kept short: it cannot be interrupted, and a writer that waits in
# it shuts readers out.
_BUSY_SECONDS = 0.2
_WARN_AFTER_SECONDS = 2.0


class LockWait(NamedTuple):
    """This waits for another program to unlock the database at `path`, and tells the user so."""

    path: Path
    warn: Callable[[str], None]

    def retry(self, action: Callable[[], T]) -> T:
        """Call `action` until it does not find the database locked, and return its result."""
        warn_at = perf_counter() + _WARN_AFTER_SECONDS
        while True:
            try:
                return action()
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
            check_interrupt()
            if perf_counter() > warn_at:
                warn_at = inf
                self.warn(
                    f"waiting for another program that has locked {self.path}, such as a database"
                    " viewer or a notebook with an open query; close it there"
                )
            sleep(_BUSY_SECONDS)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors about the file at `path` into ArenaErrors that say what to do."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        # The second code means that the journal went during a commit, as its folder was emptied.
        is_gone = code in ("SQLITE_READONLY_DBMOVED", "SQLITE_IOERR_DELETE_NOENT")
        if is_gone or not path.parent.exists():
            raise ArenaError(
                f"{path} was deleted, moved or replaced while it was in use; run the command again"
            ) from None
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise DiskError(
                f"cannot write to {path} ({error}): the disk is full or failing. The stored games"
                " are whole"
            ) from None
        if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
            raise ArenaError(f"{path} is damaged, or is not arena's: {error}") from None
        raise ArenaError(f"cannot use {path}: {error}") from None


def address_of(path: Path, mode: str) -> str:
    """Return the URI by which SQLite opens a file in a mode such as "rw".

    Even the separators are escaped, since SQLite refuses the server's name in a UNC path's URI.
    """
    return f"file:{quote(bytes(path.absolute()), safe='')}?mode={mode}"


def connect(path: Path, lock_wait: LockWait, *, writing: bool) -> sqlite3.Connection:
    """Open the results in the latest format. A writer creates or migrates the file as needed.

    The journal is SQLite's default, since a write-ahead log does not work on network file systems.
    """
    # Even a reader may have to roll back what a killed writer left half done.
    address = address_of(path, "rwc" if writing else "rw")
    with explained(path):
        database = sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            if lock_wait.retry(lambda: schema.needs_migration(database, path)):
                if not writing:  # Reading never writes, so a temporary copy is migrated.
                    with closing(database) as original:
                        database = sqlite3.connect("", isolation_level=None)
                        original.backup(database)
                lock_wait.retry(lambda: schema.migrate(database, path))
        except BaseException:
            database.close()
            raise
    return database


def connect_to_nothing(path: Path) -> sqlite3.Connection:
    """Return an empty database in memory, to stand in for a file at `path` that is not there."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    schema.migrate(database, path)
    return database
