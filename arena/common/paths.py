"""These functions sort and spell paths in the same way on every system."""

import os
from collections.abc import Iterable
from pathlib import Path


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sort paths by their names. Windows would otherwise ignore case."""
    return sorted(paths, key=lambda path: path.parts)


def with_slashes(path: str | Path) -> str:
    """Return a path with `/` between its names, which every system reads."""
    return os.fspath(path).replace(os.sep, "/")


def relative_path(path: str | Path, start: str | Path = os.curdir) -> str:
    """Return the way from `start` to `path`, or the whole path if that is on another drive."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return os.path.abspath(path)
