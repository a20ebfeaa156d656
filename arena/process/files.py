"""Copying a stranger's files: regular files only, within limits."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.common import out_folder
from arena.common.housekeeping import LITTER
from arena.common.text import megabytes
from arena.records.games import BotError, Problem

MAX_BYTES = 2**30
MAX_FILES = 20_000
MAX_DEPTH = 40
_MAX_PATH = 500


def _refusal(cause: str, quote: str = "") -> BotError:
    return BotError(Problem("start", cause, quote))


def _walk(folder: Path, root: Path, skipped: list[str] | None, depth: int = 0) -> Iterator[Path]:
    if depth > MAX_DEPTH or len(os.fsencode(folder.relative_to(root))) > _MAX_PATH:
        raise _refusal(f"its folders are over the limit of {MAX_DEPTH} deep or {_MAX_PATH} letters")
    # A league's results hold its secret seed, and its report shows deals.
    results = out_folder.ALL if out_folder.is_results(folder / out_folder.RESULTS) else ()
    for path in sorted(folder.iterdir()):
        if path.name in LITTER or path.name in results or (path / out_folder.RESULTS).exists():
            continue
        if skipped is not None and (path / "pyvenv.cfg").exists():
            skipped.append(str(path.relative_to(root)))
        elif path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            raise _refusal("it has a link that leads out of its folder", path.name)
        elif path.is_dir():
            yield from _walk(path, root, skipped, depth + 1)
        elif path.is_file() and not out_folder.is_results(path):
            yield path


def list_files(path: Path, skipped: list[str] | None = None) -> dict[str, Path]:
    """The files of the bot at `path`, by their names within its copy. With `skipped`, virtual
    environments are left out, and listed there."""
    if not path.is_dir() and not path.is_file():
        raise _refusal("it is neither a file nor a folder")
    root = path.resolve()
    files = {}
    size = 0
    with reading():
        for file in _walk(root, root, skipped) if path.is_dir() else [path]:
            files[str(file.relative_to(root)) if path.is_dir() else file.name] = file
            size += file.stat().st_size
            if size > MAX_BYTES or len(files) > MAX_FILES:
                raise _refusal(
                    f"it is over the limit of {megabytes(MAX_BYTES)} or {MAX_FILES:,} files"
                )
    return files


@contextmanager
def reading() -> Iterator[None]:
    """A file that cannot be read is its bot's problem. A full disk is not."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.EIO):
            raise
        name = Path(error.filename or "").name
        raise _refusal(f"it could not be read: {error.strerror}", name) from None


def hash_of(file: Path) -> str:
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()


def copy_files(files: dict[str, Path], target: Path) -> dict[str, str]:
    """Copy `files` so that any user may read and run them. Returns each copy's hash."""
    hashes = {}
    target.mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        copy = target / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        hashes[name] = hash_of(copy)
    for entry in (target, *target.rglob("*")):
        entry.chmod(0o755)
    return hashes


def move_into_place(draft: Path, target: Path) -> None:
    """Rename a folder that is named by its content, unless an equal one got there first."""
    try:
        draft.rename(target)
    except OSError:
        if not target.is_dir():
            raise
        shutil.rmtree(draft)
