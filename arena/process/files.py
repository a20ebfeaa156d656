"""This module lists, hashes and copies a bot's files, which may come from an untrusted author.

Only regular files are taken, and only within limits. Which files are listed, and in what order, is
part of every bot's version, so neither may change.
"""

import errno
import filecmp
import hashlib
import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.common import held_files, out_folder
from arena.common.housekeeping import LITTER
from arena.common.paths import in_order
from arena.common.text import megabytes
from arena.records.games import BotError, Problem

MAX_BYTES = 2**30
MAX_FILES = 20_000
MAX_DEPTH = 40
_MAX_PATH = 500
_MAX_TEXT_BYTES = 2**20
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.EIO)


def refusal(cause: str, quote: str = "", hint: str = "") -> BotError:
    """Return the error that says why a bot cannot be started."""
    return BotError(Problem(kind="start", cause=cause, quote=quote, hint=hint))


def is_link(path: Path) -> bool:
    """Tell whether a path is a symbolic link, or a junction, which `is_symlink` does not count."""
    try:
        os.readlink(path)
    except (OSError, ValueError):
        return False
    return True


def _walk(
    folder: Path, root: Path, skipped: list[str] | None, without: Collection[Path], depth: int = 0
) -> Iterator[Path]:
    """Yield the files under `folder` that belong in a copy of the bot at `root`, in order."""
    if depth > MAX_DEPTH or len(os.fsencode(folder.relative_to(root))) > _MAX_PATH:
        raise refusal(f"its folders are over the limit of {MAX_DEPTH} deep or {_MAX_PATH} letters")
    # A league's results hold its secret seed, and its report shows deals.
    results = out_folder.ALL if out_folder.is_results(folder / out_folder.RESULTS) else ()
    for path in in_order(folder.iterdir()):
        if path.name in LITTER or path.name in results or (path / out_folder.RESULTS).exists():
            continue
        if without and any(map(Path(os.path.realpath(path)).is_relative_to, without)):
            continue
        if skipped is not None and (path / "pyvenv.cfg").exists():
            skipped.append(path.relative_to(root).as_posix())
        elif is_link(path) and not Path(os.path.realpath(path)).is_relative_to(root):
            raise refusal("it has a link that leads out of its folder", path.name)
        elif path.is_dir():
            yield from _walk(path, root, skipped, without, depth + 1)
        elif path.is_file() and not out_folder.is_results(path):
            yield path


def list_files(
    path: Path, skipped: list[str] | None = None, without: Collection[Path] = ()
) -> dict[str, Path]:
    """Return the files of the bot at `path`, by their names within its copy, which use `/`.

    If a list `skipped` is given, virtual environments are left out and their names are added to it.
    `without` has the real paths of other files and folders to leave out.
    Raise BotError if the bot cannot be read, is too large, or has a link that leads out of it.
    """
    if not path.is_dir() and not path.is_file():
        raise refusal("it is neither a file nor a folder")
    root = path.resolve()
    files = {}
    size = 0
    with reading():
        is_folder = path.is_dir()
        paths = _walk(root, root, skipped, without) if is_folder else [path]
        for file in paths:
            name = file.relative_to(root).as_posix() if is_folder else file.name
            files[name] = file
            size += file.stat().st_size
            if size > MAX_BYTES or len(files) > MAX_FILES:
                raise refusal(
                    f"it is over the limit of {megabytes(MAX_BYTES)} or {MAX_FILES:,} files"
                )
    return files


@contextmanager
def reading() -> Iterator[None]:
    """Turn a failure to read a bot's file into a BotError, unless the machine is at fault."""
    try:
        yield
    except OSError as error:
        if error.errno in _MACHINE_ERRORS:
            raise
        name = Path(error.filename or "").name
        raise refusal(f"it could not be read: {held_files.cause_of(error)}", name) from None


def hash_of(file: Path) -> str:
    """Return the SHA-256 of a file's contents, in hexadecimal."""
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()


def has_same_text(file: Path, other: Path) -> bool:
    """Tell whether two files are equal, but for what an editor changes merely by saving one."""
    if max(file.stat().st_size, other.stat().st_size) > _MAX_TEXT_BYTES:
        return filecmp.cmp(file, other, shallow=False)
    return _plain_text(file) == _plain_text(other)


def _plain_text(file: Path) -> bytes:
    return file.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip(b"\n")


def copy_files(files: dict[str, Path], target: Path) -> dict[str, str]:
    """Copy `files` into `target` under their names, and return the hash of each copy.

    Any user may read and run the copies, since a sandbox may run as a user of its own.
    """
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


def link_files(files: dict[str, Path], target: Path) -> None:
    """Put files that `copy_files` made into `target` too, without using space where possible."""
    for name, file in files.items():
        link = target / name
        link.parent.mkdir(parents=True, exist_ok=True)
        for folder in link.relative_to(target).parents:
            (target / folder).chmod(0o755)
        try:
            os.link(file, link)
        except OSError:  # Some file systems have no hard links.
            shutil.copy(file, link)


def move_into_place(draft: Path, target: Path) -> None:
    """Rename a folder that is named by its content, unless an equal one got there first."""
    try:
        held_files.replace(draft, target)
    except OSError:
        if not target.is_dir():
            raise
        shutil.rmtree(draft)
