"""Putting a whole report in place: `index.html`, and `report/` with all that it links to."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from arena.common import held_files
from arena.common.errors import ArenaError
from arena.common.interrupts import deferred_interrupts
from arena.common.out_folder import INDEX, PAGES, REPORT_DRAFT, REPORT_LOCK
from arena.common.paths import in_order
from arena.process import system
from arena.process.files import is_link
from arena.report.pages import is_arenas_page
from arena.results.standings import LeagueResults
from arena.version import VERSION

# The stamp says which results the report was made from, and then lists each file that arena wrote.
_STAMP = "stamp.txt"
_OLD = "old"  # The earlier report lies in this folder of the draft while it is replaced.
# The first release's stamp lists no files, so its files are known by these names.
_UNLISTED = re.compile(
    r"stamp\.txt|style\.css|(sort|games|replay)\.js|(balance|settings)\.html|pairs\.csv"
    r"|standings\.(csv|json)|[\w-]+-[0-9a-f]{6}/"
    r"((index|games|replay|bot-[\w-]+)\.html|reel-\d+\.js|(ratings|settling)\.svg)"
)


def _stamp_lines(out: Path) -> list[str]:
    """Return the lines of the present report's stamp, or none if there is no valid stamp."""
    file = out / PAGES / _STAMP
    lines = file.read_text("utf-8", "replace").splitlines() if file.is_file() else []
    return lines if lines and re.fullmatch(r"arena \S+, results \w+", lines[0]) else []


def _files_in(folder: Path) -> Iterator[str]:
    """Yield the relative path of each file and link under `folder`, in order."""
    for path in in_order(folder.rglob("*")):
        if path.is_symlink() or not path.is_dir():
            yield path.relative_to(folder).as_posix()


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
        with (out / REPORT_LOCK).open("ab") as lock:
            system.lock(lock)
            check_place(out)
            is_current = (out / INDEX).exists() and _stamp_lines(out)[:1] == [stamp]
            if unless_current and is_current and not draft.exists():
                return out / INDEX
            from arena.report.contents import write_contents  # It is slow to load.

            _discard(draft)
            try:
                (draft / PAGES).mkdir(parents=True)
                write_contents(results, draft / INDEX, draft / PAGES)
                lines = [stamp, _STAMP, *_files_in(draft / PAGES)]
                (draft / PAGES / _STAMP).write_text("\n".join(lines) + "\n", "utf-8", newline="")
                _carry_over(out, draft / PAGES)
                _swap_in(draft, out)
            except OSError as error:  # The cause is looked for while the draft is still there.
                raise _failure(out, error) from None
            finally:
                _discard(draft)
    except OSError as error:
        raise _failure(out, error) from None
    return out / INDEX


def _failure(out: Path, error: OSError) -> ArenaError:
    return ArenaError(
        f"cannot write the report in {out}: {_explain(error)}. The results are safe, and"
        " `arena report` tries again"
    )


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
    """Replace the report in `out` with the finished draft, or else leave it as it was."""
    moves = [(out / PAGES, draft / _OLD)] if (out / PAGES).exists() else []
    moves += [(draft / PAGES, out / PAGES), (draft / INDEX, out / INDEX)]
    with deferred_interrupts(), ExitStack() as undoing:
        for source, target in moves:
            held_files.replace(source, target)
            undoing.callback(held_files.replace, target, source)
        undoing.pop_all()


def _discard(draft: Path) -> None:
    """Delete a draft, as far as that can be done, but never the only copy of the report."""
    if (draft / _OLD).is_dir() and not (draft.parent / PAGES).exists():
        held_files.replace(draft / _OLD, draft.parent / PAGES)
    shutil.rmtree(draft, ignore_errors=True)
    if draft.is_dir() and not is_link(draft):
        for name in _files_in(draft):
            with suppress(OSError):
                if not is_link(draft / name):
                    (draft / name).chmod(0o600)  # Windows deletes no file that is read-only.
        shutil.rmtree(draft, ignore_errors=True)


def _explain(error: OSError) -> str:
    """Say why the report could not be written. If another program holds a file, name that."""
    if not held_files.is_held(error):
        return held_files.cause_of(error)
    held = Path(error.filename)
    if held.name == INDEX and error.filename2:
        held = Path(error.filename2)
    for name in _files_in(held) if held.is_dir() else ():
        try:  # Renaming a file to its own name changes nothing, but fails if the file is held.
            (held / name).replace(held / name)
        except OSError:
            held /= name
            break
    return f"{held} {held_files.IS_HELD}"
