"""A referee's folder may be large, so only an index of it is sent about and stored.

The index is JSON. It maps `game.yaml` to the description, and every other path to a hash. The files
themselves are kept in the user's cache, and reach a cluster's worker once.
"""

import json
from collections.abc import Callable
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path

from arena.common.drafts import draft_of
from arena.common.errors import ArenaError
from arena.common.housekeeping import cache_folder
from arena.common.paths import relative_path
from arena.games import folders
from arena.games.folders import DESCRIPTION
from arena.games.referees.description import Description

MAX_BYTES = 2**30
_DIGITS = 24


def take(folder: Path) -> bytes:
    """Copy a referee's folder to the cache, and return its index. Raise ArenaError if it is bad."""
    from arena.games.referees.game_file import read_description  # Workers do without YAML.

    description = read_description(Path(relative_path(folder / DESCRIPTION)))
    hashes = {}
    try:
        for path in folders.walk(folder, MAX_BYTES):
            name = path.relative_to(folder).as_posix()
            if path.is_dir():  # Even an empty one counts, since a referee may write there.
                hashes[f"{name}/"] = ""
            elif name != DESCRIPTION and path.suffix != ".log":
                status = path.stat()
                # On Windows, `ctime` is when the file was made.
                stamp = status.st_size, status.st_ctime_ns, status.st_mtime_ns
                hashes[name] = _hash_of(path, *stamp)
        index = {DESCRIPTION: description.to_text(), **dict(sorted(hashes.items()))}
        source = json.dumps(index).encode()
        keep(source, lambda name: (folder / name).read_bytes())
    except OSError as error:
        raise ArenaError(f"cannot copy {error.filename or folder}: {error.strerror}") from None
    return source


@cache
def _hash_of(file: Path, *_stamp: int) -> str:
    """Return a file's hash, which is worked out again only if its stamp is new."""
    with file.open("rb") as contents:
        return file_digest(contents, "sha256").hexdigest()[:_DIGITS]


def description_in(source: bytes) -> Description:
    """Return the description that an index holds."""
    return Description.from_text(json.loads(source)[DESCRIPTION])


def _hashes_in(source: bytes) -> dict[str, str]:
    return {name: value for name, value in json.loads(source).items() if name != DESCRIPTION}


def identity(source: bytes) -> bytes:
    """Return all of an index that can affect a finished game, which `limit` cannot."""
    description = description_in(source)._replace(limit_ms=0)
    return json.dumps([description, _hashes_in(source)]).encode()


def _place(source: bytes) -> Path:
    contents = json.dumps(_hashes_in(source)).encode()
    return cache_folder("referees") / sha256(contents).hexdigest()[:_DIGITS]


def keep(source: bytes, read: Callable[[str], bytes]) -> None:
    """Put an index's files in the cache, unless they are there. `read` gives a file by its name."""
    if (target := _place(source)).exists():
        return
    with draft_of(target) as draft:
        for name, expected_hash in _hashes_in(source).items():  # A folder precedes its contents.
            if name.endswith("/"):
                (draft / name).mkdir()
                continue
            contents = read(name)
            if sha256(contents).hexdigest()[:_DIGITS] != expected_hash:
                raise ArenaError(f"the referee's {name} changed while it was copied; try again")
            (draft / name).write_bytes(contents)
            (draft / name).chmod(0o700)


def kept(source: bytes) -> Path:
    """Return the cached folder that holds an index's files. It must not be written to."""
    if not (folder := _place(source)).exists():
        name = description_in(source).name
        raise ArenaError(f"the files of {name} are gone from {folder.parent}; run its league again")
    return folder


def contents_of(source: bytes) -> dict[str, bytes]:
    """Return the contents of each of an index's files, for `keep` on another machine."""
    folder = kept(source)
    names = (name for name in _hashes_in(source) if not name.endswith("/"))
    return {name: (folder / name).read_bytes() for name in names}
