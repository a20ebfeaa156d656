"""Waiting for another program to let go of the results."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple, TypeVar

from arena.common.interrupts import check_interrupt

T = TypeVar("T")

# SQLite's own wait cannot be interrupted, and a writer that waits in it shuts readers out.
BUSY_SECONDS = 0.2
_SAY_AFTER = 2.0


class LockWait(NamedTuple):
    path: Path
    warn: Callable[[str], None]

    def retry(self, action: Callable[[], T]) -> T:
        say_at = monotonic() + _SAY_AFTER
        while True:
            try:
                return action()
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
            check_interrupt()
            if monotonic() > say_at:
                say_at = float("inf")
                self.warn(
                    f"waiting for another program that has locked {self.path}, such as a database"
                    " viewer or a notebook with an open query; close it there"
                )
            sleep(BUSY_SECONDS)
