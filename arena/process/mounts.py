"""Files that a bot reads where they lie. They may be large, so their hashes are remembered."""

import json
import os
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path

from arena.common import out_folder
from arena.common.housekeeping import LITTER, cache_folder
from arena.process.files import hash_of, reading
from arena.process.sandbox import OWN_FOLDERS
from arena.records.games import BotError, Problem

MAX_FILES = 200_000


def checked_mount(path: Path) -> Path:
    """Raises ValueError for one that no sandbox could show."""
    path = Path(os.path.abspath(path))
    if not (path.is_dir() or path.is_file()):
        raise ValueError(f"there is no file or folder {path}")
    for place in (path, path.resolve()):
        if str(place) in ("/", "/etc", "/tmp", "/var") or any(
            map(place.is_relative_to, OWN_FOLDERS)
        ):
            raise ValueError(
                f"a sandbox has its own {place}; mount another folder, or one further in"
            )
    return path


def _refusal(cause: str, quote: object, hint: str) -> BotError:
    return BotError(Problem("start", cause, str(quote), hint))


def _is_arenas_own(folder: Path) -> bool:
    return os.path.exists(folder / out_folder.RESULTS) or folder == _cache()


@cache
def _cache() -> Path:
    return cache_folder("mounts").parent.resolve()


def _entries(path: Path, hidden: list[str] | None = None) -> Iterator[Path]:
    yield path
    if path.is_dir() and not path.is_symlink():
        for entry in sorted(path.iterdir()):
            if not _is_arenas_own(entry):
                yield from () if entry.name in LITTER else _entries(entry, hidden)
            elif hidden is not None:
                hidden.append(str(entry))


@cache
def hidden_in(mount: Path) -> list[str]:
    """Any league's results, and arena's cache."""
    hidden: list[str] = []
    deque(_entries(mount.resolve(), hidden), 0)
    return hidden


def hash_mounts(mounts: tuple[Path, ...], withheld: Path | None) -> tuple[tuple[str, str], ...]:
    """Each with the hash of what it holds."""
    roots = [mount.resolve() for mount in mounts]
    for root in roots:
        has_secrets = withheld and withheld.resolve().is_relative_to(root)
        if has_secrets or os.path.exists(root / out_folder.RESULTS):
            cause = "a mount would show it the league's secrets"
            raise _refusal(cause, root, "Keep what it reads in a folder of its own.")
    with reading():
        return tuple((str(mount), _hash_tree(mount.resolve(), roots)) for mount in mounts)


def _hash_tree(root: Path, roots: list[Path]) -> str:
    if len(entries := list(islice(_entries(root), MAX_FILES + 1))) > MAX_FILES:
        raise _refusal(f"a mount is over the limit of {MAX_FILES:,} files", root, "Mount less.")
    memory, known = cache_folder("mounts") / sha256(os.fsencode(root)).hexdigest(), {}
    with suppress(FileNotFoundError, ValueError):
        known = json.loads(memory.read_text())
    hashes, contents = {}, []
    for entry in entries:
        name = str(entry.relative_to(root))
        if entry.is_symlink():
            if not any(map(Path(os.path.realpath(entry)).is_relative_to, roots)):
                raise _refusal("a link leads out of its mounts", entry, "Mount its target too.")
            contents.append((name, os.readlink(entry)))
        elif entry.is_file():
            stamp = f"{(status := entry.stat()).st_size} {status.st_mtime_ns} {name}"
            hashes[stamp] = known.get(stamp) or hash_of(entry)
            contents.append((name, hashes[stamp]))
    if hashes != known:
        with tempfile.NamedTemporaryFile("w", dir=memory.parent, delete=False) as draft:
            json.dump(hashes, draft)
        os.replace(draft.name, memory)
    return sha256(json.dumps(contents).encode()).hexdigest()


def check_readable_by_all(mount: Path) -> None:
    """Under root, each sandbox has a user of its own."""
    for entry in _entries(mount.resolve()):
        needed = 0o5 if entry.is_dir() else 0o4
        if entry.stat().st_mode & needed != needed:
            hint = "When arena runs as root, every user must be able to: chmod -R o+rX."
            raise _refusal("it could not read a mount", entry, hint)
