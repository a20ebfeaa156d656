"""This module reads the names that a ladder's organisers have given to entrants.

A renamed entry keeps its stored name, so that its games go on counting. Only readers change it.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from arena.common import out_folder
from arena.store.connection import explained

RENAMES = "SELECT name, new_name FROM renames ORDER BY id"
_LOCK_WAIT_SECONDS = 60


def read_new_names(out: Path) -> dict[str, str]:
    """Return the name that each renamed entrant now has, by their stored name."""
    path = out / out_folder.LADDER / "accounts.db"
    if not os.access(path, os.R_OK):
        return {}
    address = f"{path.absolute().as_uri()}?mode=rw"  # A killed writer's work may need rolling back.
    with explained(path), closing(sqlite3.connect(address, _LOCK_WAIT_SECONDS, uri=True)) as file:
        if not file.execute("SELECT 1 FROM sqlite_master WHERE name = 'renames'").fetchall():
            return {}
        return latest_names(file.execute(RENAMES).fetchall())


def latest_names(rows: list[tuple[str, str]]) -> dict[str, str]:
    """Return what `read_new_names` does, given the rows of the query `RENAMES`."""
    return {name: new_name for name, new_name in dict(rows).items() if new_name != name}
