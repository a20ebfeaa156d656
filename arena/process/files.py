"""Copying a stranger's files: regular files only, within limits."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from arena.records.games import BotError, Problem
from arena.text import megabytes

MAX_BYTES = 2**30
MAX_FILES = 20_000
MAX_DEPTH = 40
_MAX_PATH = 500
_LITTER = frozenset(
    ".git .hg .svn .venv .idea .vscode .DS_Store .ipynb_checkpoints __pycache__ __MACOSX"
    " .mypy_cache .pytest_cache .ruff_cache Thumbs.db".split()
)


def _refusal(cause: str, quote: str = "") -> BotError:
    return BotError(Problem("start", cause, quote))


def _walk(folder: Path, root: Path, depth: int = 0) -> Iterator[Path]:
    if depth > MAX_DEPTH or len(os.fsencode(folder.relative_to(root))) > _MAX_PATH:
        raise _refusal(f"its folders are over the limit of {MAX_DEPTH} deep or {_MAX_PATH} letters")
    for path in sorted(folder.iterdir()):
        # A league's results hold its secret seed.
        if path.name in _LITTER or (path / "results.db").exists():
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            raise _refusal("it has a link that leads out of its folder", path.name)
        if path.is_dir():
            yield from _walk(path, root, depth + 1)
        elif path.is_file():
            yield path


def list_files(path: Path) -> dict[str, Path]:
    """The files of the bot at `path`, by their names within its copy."""
    try:
        return _list_files(path)
    except OSError as error:
        name = Path(error.filename or "").name
        raise _refusal(f"it could not be read: {error.strerror}", name) from None


def _list_files(path: Path) -> dict[str, Path]:
    if not path.is_dir() and not path.is_file():
        raise _refusal("it is neither a file nor a folder")
    root = path.resolve()
    files = {}
    size = 0
    for file in _walk(root, root) if path.is_dir() else [path]:
        files[str(file.relative_to(root)) if path.is_dir() else file.name] = file
        with file.open("rb") as contents:
            size += os.fstat(contents.fileno()).st_size
        if size > MAX_BYTES or len(files) > MAX_FILES:
            raise _refusal(f"it is over the limit of {megabytes(MAX_BYTES)} or {MAX_FILES:,} files")
    return files


def copy_files(files: dict[str, Path], target: Path) -> dict[str, str]:
    """Copy `files` so that any user may read and run them. Returns each copy's hash."""
    hashes = {}
    target.mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        copy = target / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        with copy.open("rb") as contents:
            hashes[name] = hashlib.file_digest(contents, "sha256").hexdigest()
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
