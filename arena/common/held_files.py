"""This module copes with files that another program holds open.

Windows lets nobody replace such a file, or rename its folder. A virus scanner holds each new file
for a moment, and Excel holds one for as long as it shows it.
"""

import errno
import os
from pathlib import Path
from time import perf_counter, sleep

from arena.common.errors import ArenaError
from arena.common.file_names import LONGEST_FOLDER

IS_HELD = "seems to be open in another program, such as Excel; close it there"
_PATIENCE_SECONDS = 3.0
_RETRY_SECONDS = 0.05


def is_held(error: OSError) -> bool:
    """Tell whether a file was refused although its permissions allow all that could be asked."""
    if error.errno != errno.EACCES or not isinstance(error.filename, str | Path):
        return False
    paths = [Path(name) for name in (error.filename, error.filename2) if name]
    if not os.path.exists(paths[0]) or (len(paths) == 1 and os.path.isdir(paths[0])):
        return False
    return all(
        os.access(path.parent, os.W_OK | os.X_OK)
        and (os.access(path, os.R_OK | os.W_OK) or not os.path.exists(path))
        for path in paths
    )


def cause_of(error: OSError) -> str:
    """Say why a file could not be used. Windows itself says only that permission is denied."""
    if is_held(error):
        return f"it {IS_HELD}"
    path = os.path.abspath(error.filename) if isinstance(error.filename, str) else ""
    if error.errno == errno.ENOENT and Path(path).drive and len(path) > LONGEST_FOLDER:
        return "its path is too long for Windows; use shorter names, or enable long paths"
    return error.strerror or str(error)


def message_of(error: Exception) -> str:
    """Return an error's own message, unless `cause_of` knows more than that says."""
    if isinstance(error, OSError) and error.filename and cause_of(error) != error.strerror:
        return f"cannot use {error.filename2 or error.filename}: {cause_of(error)}"
    return str(error)


def write(file: Path, contents: bytes) -> None:
    """Write a file that a user has named. If it is held, leave it whole and raise ArenaError."""
    try:
        file.write_bytes(contents)
    except OSError as error:
        if not is_held(error):
            raise
        raise ArenaError(f"cannot write {file}: {cause_of(error)}") from None


def replace(source: str | Path, target: str | Path) -> None:
    """Rename a file or a folder as `os.replace` does, but wait a moment if it is held."""
    give_up_at = perf_counter() + _PATIENCE_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except OSError as error:
            # Windows gives the same error for a folder that is in the way.
            if not is_held(error) or os.path.isdir(target) or perf_counter() > give_up_at:
                raise
        sleep(_RETRY_SECONDS)
