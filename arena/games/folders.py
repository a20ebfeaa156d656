"""A game that is a folder is packed into bytes, so that it can be hashed, sent and stored."""

import json
import os
import shutil
import tempfile
from base64 import b64decode, b64encode
from hashlib import sha256
from pathlib import Path

from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.common.housekeeping import LITTER, cache_folder

MAX_BYTES = 20 * 2**20
MAX_FILES = 5000
_PRIVATE = "private/"  # The part of a game's folder that bots are never given.


def pack(folder: Path) -> bytes:
    """Return a folder's files as JSON that maps each relative path to its contents in base 64.

    This raises ArenaError if the folder is too large.
    """
    files: dict[str, str] = {}
    size = 0
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        skipped = set(LITTER)
        if out_folder.RESULTS in names:  # A run's own output is no part of the game.
            skipped.update(out_folder.ALL)
        subfolders[:] = [name for name in subfolders if name not in skipped]
        for path in (Path(parent, name) for name in names if name not in skipped):
            size += path.stat().st_size if path.is_file() else 0
            if size > MAX_BYTES or len(files) == MAX_FILES:
                raise ArenaError(
                    f"the game folder {folder} is over the limit of 20 MB or {MAX_FILES:,} files"
                )
            if path.is_file():
                files[str(path.relative_to(folder))] = b64encode(path.read_bytes()).decode()
    return json.dumps(files, sort_keys=True).encode()


def has_private_files(packed: bytes) -> bool:
    """Say whether a packed folder has any file under `private/`."""
    return any(name.lower().startswith(_PRIVATE) for name in json.loads(packed))


def unpack(packed: bytes, target: Path, *, with_private: bool) -> None:
    """Write a packed folder's files into `target`, where any user can read and run them."""
    for name, contents in json.loads(packed).items():
        if with_private or not name.lower().startswith(_PRIVATE):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(b64decode(contents))
    for path in (target, *target.rglob("*")):
        path.chmod(0o755)


def unpacked(packed: bytes) -> Path:
    """Return the path of the whole folder, unpacked in a cache that only this user can read."""
    cache = cache_folder("games")
    if not (target := cache / sha256(packed).hexdigest()[:24]).exists():
        draft = Path(tempfile.mkdtemp(dir=cache))
        unpack(packed, draft, with_private=True)
        try:
            draft.rename(target)
        except OSError:  # Another process was first.
            shutil.rmtree(draft)
    return target
