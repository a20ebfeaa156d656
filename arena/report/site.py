"""Putting a whole report in place: `index.html`, and `report/` with all that it links to."""

import fcntl
import shutil
from pathlib import Path

from arena.errors import ArenaError
from arena.interrupts import deferred_interrupts
from arena.results.standings import LeagueResults
from arena.version import VERSION

INDEX = "index.html"
PAGES = "report"
_STAMP = "stamp.txt"


def write_report(results: LeagueResults, *, unless_current: bool = False) -> Path:
    """Returns the first page. A failure leaves the earlier report as it was."""
    out = results.store.folder.absolute()
    stamp = f"arena {VERSION}, results {results.change}\n"
    stamp_file, draft = out / PAGES / _STAMP, out / ".report-draft"
    try:
        with (out / ".report-lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if (out / PAGES).exists() and not stamp_file.exists():
                raise ArenaError(f"{out / PAGES} is not arena's; move it, or use another folder")
            current = (out / INDEX).exists() and stamp_file.exists() and stamp_file.read_text()
            if unless_current and current == stamp and not draft.exists():
                return out / INDEX
            from arena.report.contents import write_contents  # It loads matplotlib.

            shutil.rmtree(draft, ignore_errors=True)
            try:
                (draft / PAGES).mkdir(parents=True)
                write_contents(results, draft / INDEX, draft / PAGES)
                (draft / PAGES / _STAMP).write_text(stamp)
                _swap_in(draft, out)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ArenaError(
            f"cannot write the report in {out}: {error.strerror}. The results are safe, and"
            " `arena report` tries again"
        ) from None
    return out / INDEX


def _swap_in(draft: Path, out: Path) -> None:
    with deferred_interrupts():
        if (out / PAGES).exists():
            (out / PAGES).rename(draft / "old")
        (draft / PAGES).rename(out / PAGES)
        (draft / INDEX).replace(out / INDEX)
