"""A mount is a file or folder that a bot reads where it lies, without a copy being made.

Its contents are part of the bot's version. It may be large, so its files' hashes are cached.
"""

import json
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path

from arena.common import out_folder
from arena.common.housekeeping import LITTER, cache_folder
from arena.common.paths import in_order, with_slashes
from arena.process.files import hash_of, is_link, reading, refusal
from arena.process.sandbox import OWN_FOLDERS

MAX_FILES = 200_000


def checked_mount(path: Path) -> Path:
    """Return a mount's absolute path. Raise ValueError if no sandbox could show it."""
    path = Path(os.path.abspath(path))
    if not (path.is_dir() or path.is_file()):
        raise ValueError(f"there is no file or folder {path}")
    for place in (path, path.resolve()):
        is_in_own_folder = any(place.is_relative_to(folder) for folder in OWN_FOLDERS)
        if is_in_own_folder or str(place) in ("/", "/etc", "/tmp", "/var"):
            raise ValueError(
                f"a sandbox has its own {place}; mount another folder, or one further in"
            )
    return path


def _is_arenas_own(folder: Path) -> bool:
    """Return whether a folder holds a league's results or arena's cache, which no bot may see."""
    return os.path.exists(folder / out_folder.RESULTS) or folder == _cache_root()


@cache
def _cache_root() -> Path:
    """Return the folder that holds all of arena's caches, with links resolved."""
    return cache_folder("mounts").parent.resolve()


def _entries(path: Path, hidden: list[str] | None = None) -> Iterator[Path]:
    """Yield `path` and all that lies in it, in order, leaving out litter and arena's own folders.

    Arena's own folders are added to the list `hidden`, if one is given. Links are not followed.
    """
    yield path
    if path.is_dir() and not is_link(path):
        for entry in in_order(path.iterdir()):
            if _is_arenas_own(entry):
                if hidden is not None:
                    hidden.append(str(entry))
            elif entry.name not in LITTER:
                yield from _entries(entry, hidden)


@cache
def hidden_in(mount: Path) -> list[str]:
    """Return the folders in a mount that a sandbox must hide: results, and arena's cache."""
    hidden: list[str] = []
    for _ in _entries(mount.resolve(), hidden):
        pass  # The walk fills `hidden`.
    return hidden


def hash_mounts(mounts: tuple[Path, ...], withheld: Path | None) -> tuple[tuple[str, str], ...]:
    """Return each mount's path with a hash of its contents.

    Raise BotError if a mount is an output folder, or holds `withheld`, the file that has the
    league's secrets. Raise it too if a mount is too large or unreadable, or links out of them all.
    """
    roots = [mount.resolve() for mount in mounts]
    for root in roots:
        has_secrets = withheld is not None and withheld.resolve().is_relative_to(root)
        if has_secrets or os.path.exists(root / out_folder.RESULTS):
            cause = "a mount would show it the league's secrets"
            raise refusal(cause, str(root), "Keep what it reads in a folder of its own.")
    with reading():
        return tuple((str(mount), _hash_mount(mount.resolve(), roots)) for mount in mounts)


def _hash_mount(root: Path, all_roots: list[Path]) -> str:
    """Hash the names and contents in one mount. Its links must lead into one of `all_roots`.

    A file is read again only if its size or its date has changed since it was last hashed.
    """
    entries = list(islice(_entries(root), MAX_FILES + 1))
    if len(entries) > MAX_FILES:
        raise refusal(f"a mount is over the limit of {MAX_FILES:,} files", str(root), "Mount less.")
    cache_file = cache_folder("mounts") / sha256(os.fsencode(root)).hexdigest()
    cached_hashes = {}
    with suppress(FileNotFoundError, PermissionError, ValueError):
        cached_hashes = json.loads(cache_file.read_bytes())
    hashes = {}
    contents = []
    for entry in entries:
        name = entry.relative_to(root).as_posix()
        if is_link(entry):
            target = Path(os.path.realpath(entry))
            if not any(target.is_relative_to(allowed) for allowed in all_roots):
                raise refusal("a link leads out of its mounts", str(entry), "Mount its target too.")
            contents.append((name, with_slashes(os.readlink(entry))))
        elif entry.is_file():
            status = entry.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns} {name}"
            hashes[stamp] = cached_hashes.get(stamp) or hash_of(entry)
            contents.append((name, hashes[stamp]))
    if hashes != cached_hashes:  # Other workers may be reading the file, so it is replaced whole.
        with tempfile.NamedTemporaryFile(dir=cache_file.parent, delete=False) as draft:
            draft.write(json.dumps(hashes).encode())
        try:
            os.replace(draft.name, cache_file)
        except PermissionError:  # Windows refuses while one of them has it open.
            os.unlink(draft.name)
    return sha256(json.dumps(contents).encode()).hexdigest()


def check_readable_by_all(mount: Path) -> None:
    """Raise BotError unless every user can read all of a mount.

    That is needed when arena runs as root, since each sandbox then has a user of its own.
    """
    for entry in _entries(mount.resolve()):
        needed = stat.S_IROTH | stat.S_IXOTH if entry.is_dir() else stat.S_IROTH
        if entry.stat().st_mode & needed != needed:
            hint = "When arena runs as root, every user must be able to: chmod -R o+rX."
            raise refusal("it could not read a mount", str(entry), hint)
