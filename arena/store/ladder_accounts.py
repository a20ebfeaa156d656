"""This module opens a ladder's `accounts.db`, for the commands that only read it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.common import out_folder
from arena.store.connection import address_of, explained

_LOCK_WAIT_SECONDS = 60


@contextmanager
def open_accounts(out: Path) -> Iterator[sqlite3.Connection | None]:
    """Give the accounts in an output folder, or None if it has none that this user may read."""
    path = out / out_folder.LADDER / "accounts.db"
    if not os.access(path, os.R_OK):
        yield None
        return
    address = address_of(path, "rw")  # A killed writer's work may need rolling back.
    with explained(path), closing(sqlite3.connect(address, _LOCK_WAIT_SECONDS, uri=True)) as file:
        yield file
