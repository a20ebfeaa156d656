"""This module opens the results' database, and runs queries that wait for any lock."""

import sqlite3
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.store.connection import LockWait, connect, explained

ROWS_AT_ONCE = 20_000
_RANGES_AT_ONCE = 400  # An older SQLite allows a statement only 999 values.


class Database:
    """This is the database in an output folder. Like a file, it is open until it is closed.

    `warn` is told if another program keeps the results locked.
    """

    def __init__(self, folder: Path, warn: Callable[[str], None] = warnings.warn) -> None:
        self.folder = folder
        self.path = folder / out_folder.RESULTS
        self._lock_wait = LockWait(path=self.path, warn=warn)
        self._database = self._connect()

    def _connect(self) -> sqlite3.Connection:
        if not self.path.is_file():
            raise ArenaError(
                f"{self.folder} holds no {out_folder.RESULTS}; name a folder that `arena run`"
                " wrote, by default reports/NAME for NAME.yaml"
            )
        return connect(self.path, self._lock_wait, writing=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def is_in_a_write(self) -> bool:
        """Tell whether some process seems to be writing, so that a query might have to wait."""
        return Path(f"{self.path}-journal").exists()

    def query(self, sql: str, *values: object) -> list[Any]:
        """Run one statement and return all its rows, waiting for any lock."""
        with explained(self.path):
            return self._lock_wait.retry(lambda: self._database.execute(sql, values).fetchall())

    def query_each(self, sql: str, ranges: Sequence[range]) -> Iterator[Any]:
        """Yield the rows of a query over ranges of row ids, a few ranges at a time.

        `sql` selects from `{ranges}`, in which `column1` is a start, and `column2` is its stop.
        """
        start = 0
        while start < len(ranges):
            stop, rows = start + 1, len(ranges[start])
            while stop < min(len(ranges), start + _RANGES_AT_ONCE):
                if (rows := rows + len(ranges[stop])) > ROWS_AT_ONCE:
                    break
                stop += 1
            values = f"(VALUES {', '.join(['(?, ?)'] * (stop - start))})"
            ends = [end for ids in ranges[start:stop] for end in (ids.start, ids.stop)]
            yield from self.query(sql.format(ranges=values), *ends)
            start = stop
