"""Windows takes some names for drives, devices, hidden streams or other files.

Each `name` here is a path within `folder`, written with `/`, which a stranger may have chosen.
"""

import os
import sys
import winreg
from functools import cache
from pathlib import Path, PurePosixPath

from arena.common.file_names import LONGEST_FOLDER, WINDOWS_PROGRAM_SUFFIXES, flaw_on_windows

assert sys.platform == "win32"

PROGRAM_SUFFIXES: tuple[str, ...] = WINDOWS_PROGRAM_SUFFIXES
_MAX_NAME = 255
_SETTINGS = r"SYSTEM\CurrentControlSet\Control\FileSystem"


def path_flaw(folder: Path, name: str) -> str:
    """Say why no file can be written at exactly this path, or return ""."""
    parts = PurePosixPath(name).parts
    if flaw := next(filter(None, map(flaw_on_windows, parts)), ""):
        return flaw
    if any(_length(part) > _MAX_NAME for part in parts):
        return f"Windows forbids a name of over {_MAX_NAME} letters"
    if _length(os.path.abspath(folder / name)) > LONGEST_FOLDER and not _has_long_paths():
        return "the path is too long for Windows, unless its setting LongPathsEnabled is on"
    for part in parts:
        if not os.path.lexists(folder := folder / part):
            break
        if (spelt := _name_on_disk(folder)) != part:
            return f"Windows cannot tell {part!r} from {spelt!r}"
    return ""


def exists_as_spelt(folder: Path, name: str) -> bool:
    """Tell whether a folder has something at the path `name`, in the same case."""
    for part in PurePosixPath(name).parts:
        if part == "..":
            folder = folder.parent
            continue
        if flaw_on_windows(part) or not os.path.exists(folder := folder / part):
            return False
        if _name_on_disk(folder) != part:
            return False
    return True


def _name_on_disk(path: Path) -> str:
    """Return a file's own name, if it is reached in another case or by a short one like A~1."""
    return path.name if path.is_symlink() else os.path.basename(os.path.realpath(path))


def _length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@cache
def _has_long_paths() -> bool:
    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _SETTINGS) as settings:
            return bool(winreg.QueryValueEx(settings, "LongPathsEnabled")[0])
    except OSError:
        return False
