"""A command keeps its games and its report in the cache when the user names no folder."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from arena.common.housekeeping import cache_folder
from arena.common.out_folder import INDEX, LOCK
from arena.process import system
from arena.report.site import check_place
from arena.runner.strict import StrictStop

MOST_KEPT = 10
_IN_USE = ".in-use"


@contextmanager
def out_or_cache(out: Path | None, command: str) -> Iterator[Path]:
    """Give the output folder to use: `out`, or else a new one in the command's cache.

    A folder in the cache stays only if it gets a report or a strict run stops in it, and only
    while it is among the latest few.
    """
    if out:
        check_place(out)
        yield out
        return
    parent = cache_folder(command)
    # The names must sort by age, even within one second.
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-", dir=parent))
    has_fault_to_show = False
    try:
        with (folder / _IN_USE).open("ab") as claim:
            system.lock(claim)
            for old_folder in sorted(parent.iterdir())[:-MOST_KEPT]:
                _remove_unless_used(old_folder)
            yield folder
    except StrictStop:
        has_fault_to_show = True
        raise
    finally:
        if not (has_fault_to_show or (folder / INDEX).exists()):
            shutil.rmtree(folder, ignore_errors=True)


def _remove_unless_used(folder: Path) -> None:
    """Delete a cached folder, unless the command that made it or a later run holds its lock."""
    with suppress(OSError):
        with (folder / _IN_USE).open("rb") as claim, (folder / LOCK).open("ab") as run_lock:
            for lock in (claim, run_lock):
                system.lock(lock, wait=False)
            shutil.rmtree(folder, ignore_errors=True)
        shutil.rmtree(folder)  # Windows keeps the two files for as long as they are open.
