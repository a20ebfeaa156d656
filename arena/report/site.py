"""Putting a whole report in place: `index.html`, and `report/` with all that it links to."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.interrupts import deferred_interrupts
from arena.common.out_folder import INDEX, PAGES, REPORT_DRAFT, REPORT_LOCK
from arena.process import system
from arena.report.pages import is_arenas_page
from arena.results.standings import LeagueResults
from arena.version import VERSION

# The stamp says which results the report was made from, and then lists each file that arena wrote.
_STAMP = "stamp.txt"
# The first release's stamp lists no files, so its files are known by these names.
_UNLISTED = re.compile(
    r"stamp\.txt|style\.css|(sort|games|replay)\.js|(balance|settings)\.html|pairs\.csv"
    r"|standings\.(csv|json)|[\w-]+-[0-9a-f]{6}/"
    r"((index|games|replay|bot-[\w-]+)\.html|reel-\d+\.js|(ratings|settling)\.svg)"
)


def _stamp_lines(out: Path) -> list[str]:
    """Return the lines of the present report's stamp, or none if there is no valid stamp."""
    file = out / PAGES / _STAMP
    lines = file.read_text(errors="replace").splitlines() if file.is_file() else []
    return lines if lines and re.fullmatch(r"arena \S+, results \w+", lines[0]) else []


def _files_in(folder: Path) -> Iterator[str]:
    """Yield the relative path of each file and link under `folder`, in order."""
    for path in sorted(folder.rglob("*")):
        if path.is_symlink() or not path.is_dir():
            yield str(path.relative_to(folder))


def check_place(out: Path) -> None:
    """Raise ArenaError if a report would replace what arena did not write."""
    index, pages = out / INDEX, out / PAGES
    is_empty = pages.is_dir() and not any(pages.iterdir())
    for path, is_own in (
        (index, is_arenas_page(index, f'href="{PAGES}/style.css"')),
        (pages, is_empty or _stamp_lines(out)),
    ):
        if os.path.lexists(path) and (path.is_symlink() or not is_own):
            raise ArenaError(
                f"{path} is not arena's, and the report would replace it; move it, or choose"
                " another output folder"
            )


def write_report(results: LeagueResults, *, unless_current: bool = False) -> Path:
    """Write the report into the results' folder, and return the path of its first page.

    With `unless_current`, a report of these very results is left alone. A failure leaves the
    earlier report as it was.
    """
    out = results.store.folder.absolute()
    stamp, draft = f"arena {VERSION}, results {results.change}", out / REPORT_DRAFT
    try:
        with (out / REPORT_LOCK).open("a") as lock:
            system.lock(lock)
            check_place(out)
            is_current = (out / INDEX).exists() and _stamp_lines(out)[:1] == [stamp]
            if unless_current and is_current and not draft.exists():
                return out / INDEX
            from arena.report.contents import write_contents  # It is slow to load.

            shutil.rmtree(draft, ignore_errors=True)
            try:
                (draft / PAGES).mkdir(parents=True)
                write_contents(results, draft / INDEX, draft / PAGES)
                lines = [stamp, _STAMP, *_files_in(draft / PAGES)]
                (draft / PAGES / _STAMP).write_text("\n".join(lines) + "\n")
                _carry_over(out, draft / PAGES)
                _swap_in(draft, out)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ArenaError(
            f"cannot write the report in {out}: {error.strerror}. The results are safe, and"
            " `arena report` tries again"
        ) from None
    return out / INDEX


def _carry_over(out: Path, pages: Path) -> None:
    """Copy into `pages` the files that somebody has put among those of the earlier report."""
    listed = set(_stamp_lines(out)[1:])
    for name in _files_in(out / PAGES):
        if not (name in listed if listed else _UNLISTED.fullmatch(name)):
            if (pages / name).exists():
                raise ArenaError(f"{out / PAGES / name} is not arena's, and is in the way; move it")
            (pages / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(out / PAGES / name, pages / name, follow_symlinks=False)


def _swap_in(draft: Path, out: Path) -> None:
    """Replace the report in `out` with the finished draft."""
    with deferred_interrupts():
        if (out / PAGES).exists():
            (out / PAGES).rename(draft / "old")
        (draft / PAGES).rename(out / PAGES)
        (draft / INDEX).replace(out / INDEX)
