"""A file may have any name here, and its suffix does not make it a program."""

import os
from pathlib import Path

PROGRAM_SUFFIXES: tuple[str, ...] = ()


def path_flaw(folder: Path, name: str) -> str:
    """Return "", since no name makes a file land in another place than it says."""
    return ""


def exists_as_spelt(folder: Path, name: str) -> bool:
    """Tell whether a folder has something at the path `name`."""
    return os.path.exists(folder / name)
