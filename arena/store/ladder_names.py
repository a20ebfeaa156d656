"""This module reads the names that a ladder's organisers have given to entrants.

A renamed entry keeps its stored name, so that its games go on counting. Only readers change it.
"""

from pathlib import Path

from arena.store.ladder_accounts import open_accounts

RENAMES = "SELECT name, new_name FROM renames ORDER BY id"
_HAS_RENAMES = "SELECT 1 FROM sqlite_master WHERE name = 'renames'"


def read_new_names(out: Path) -> dict[str, str]:
    """Return the name that each renamed entrant now has, by their stored name."""
    with open_accounts(out) as file:
        if not (file and file.execute(_HAS_RENAMES).fetchall()):
            return {}
        return latest_names(file.execute(RENAMES).fetchall())


def latest_names(rows: list[tuple[str, str]]) -> dict[str, str]:
    """Return what `read_new_names` does, given the rows of the query `RENAMES`."""
    return {name: new_name for name, new_name in dict(rows).items() if new_name != name}
