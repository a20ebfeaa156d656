"""A game that is a folder is packed into bytes, so that it can be hashed, sent and stored."""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import TypeGuard

from arena.common import out_folder
from arena.common.drafts import draft_of
from arena.common.errors import ArenaError
from arena.common.file_names import flaws_on_windows
from arena.common.housekeeping import LITTER, cache_folder

MAX_BYTES = 20 * 2**20
MAX_FILES = 5000
DESCRIPTION = "game.yaml"  # The file that makes a folder a referee's.
_INDEX_START = b'{"game.yaml": "{'  # Base 64 has no braces, so no packed folder starts so.
_PRIVATE = "private/"  # The part of a game's folder that bots are never given.


def walk(folder: Path, max_bytes: int) -> Iterator[Path]:
    """Yield the files and subfolders of a game's folder, or raise ArenaError if it is too large."""
    size = count = 0
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        skipped = set(LITTER)
        if out_folder.RESULTS in names:  # A run's own output is no part of the game.
            skipped.update(out_folder.ALL)
        subfolders[:] = [name for name in subfolders if name not in skipped]
        files = [Path(parent, name) for name in names if name not in skipped]
        for path in filter(Path.is_file, files):
            size += path.stat().st_size
            count += 1
            if size > max_bytes or count > MAX_FILES:
                limit = f"{max_bytes // 2**20:,} MB or {MAX_FILES:,} files"
                raise ArenaError(f"the game folder {folder} is over the limit of {limit}")
            yield path
        yield from (Path(parent, name) for name in subfolders)


def pack(folder: Path) -> bytes:
    """Return a folder's files as JSON that maps each relative path to its contents in base 64.

    This raises ArenaError if the folder is too large.
    """
    files = {
        path.relative_to(folder).as_posix(): b64encode(path.read_bytes()).decode()
        for path in walk(folder, MAX_BYTES)
        if path.is_file()
    }
    return json.dumps(files, sort_keys=True).encode()


def has_referee(folder: str | Path) -> bool:
    """Say whether a folder holds a referee. Beside a `game.py`, a `game.yaml` is only data."""
    return Path(folder, DESCRIPTION).is_file() and not Path(folder, "game.py").is_file()


def is_index(source: bytes | None) -> TypeGuard[bytes]:
    """Say whether a game's source is the index of a referee's folder, and not packed code."""
    return source is not None and source.startswith(_INDEX_START)


def has_private_files(packed: bytes) -> bool:
    """Say whether a packed folder has any file under `private/`."""
    return any(name.lower().startswith(_PRIVATE) for name in json.loads(packed))


def public_files(packed: bytes) -> dict[str, object]:
    """Return what a packed folder or an index holds for each file outside `private/`."""
    files = json.loads(packed)
    return {name: files[name] for name in files if not name.lower().startswith(_PRIVATE)}


def unpack(packed: bytes, target: Path, *, with_private: bool) -> None:
    """Write a packed folder's files into `target`, where any user can read and run them."""
    files = json.loads(packed)
    if target.absolute().drive and (flaws := flaws_on_windows(files)):
        name, flaw = next(iter(flaws.items()))
        raise ArenaError(f"the game's file {name!r} cannot be unpacked, since {flaw}")
    for name, contents in files.items():
        if with_private or not name.lower().startswith(_PRIVATE):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(b64decode(contents))
    for path in (target, *target.rglob("*")):
        path.chmod(0o755)


def unpacked(packed: bytes) -> Path:
    """Return the path of the whole folder, unpacked in a cache that only this user can read."""
    cache = cache_folder("games")
    if not (target := cache / sha256(packed).hexdigest()[:24]).exists():
        with draft_of(target) as draft:
            unpack(packed, draft, with_private=True)
    return target
