"""This module tells which of the disks that a ladder writes to are short of room."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.housekeeping import cache_folder
from arena.server.ladder import Ladder

FULL_BYTES = 2**20  # With less room than this, games and uploads fail to be stored.
# A league with a `disk_limit` keeps this much for its games, by taking no more uploads.
RESERVED_BYTES = 2**28
LOW_BYTES = 2**30  # Its organiser is warned from here on.


def folders_with_less_than(free_bytes: int, ladder: Ladder) -> list[Path]:
    """Return the folders that a ladder writes to, and whose disks have less room than this."""
    folders = [ladder.out, ladder.league.submissions, Path(tempfile.gettempdir())]
    with suppress(ArenaError):  # Each build reports a cache that cannot be made.
        folders.append(cache_folder("builds"))
    return [
        folder
        for folder in folders
        if folder and folder.exists() and shutil.disk_usage(folder).free < free_bytes
    ]
