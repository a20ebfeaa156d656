"""This module reads a user's file that is only allowed to be small."""

from pathlib import Path

from arena.common.errors import ArenaError


def read_small_file(path: Path, name: str, max_bytes: int) -> bytes:
    """Return a file's contents. Raise an ArenaError that calls it `name` if that cannot be done."""
    try:
        with path.open("rb") as file:
            contents = file.read(max_bytes + 1)
    except OSError as error:
        raise ArenaError(f"cannot read {name}: {error.strerror}") from None
    if len(contents) > max_bytes:
        raise ArenaError(f"{name} is over the limit of {max_bytes // 10**6} MB")
    return contents
