"""This module names the files that other tools leave about, and finds arena's own cache."""

import os
from pathlib import Path

from arena.common.errors import ArenaError

# Editors, version control and the like make these. They are never part of a bot or a game.
LITTER = frozenset(
    ".git .hg .svn .venv .idea .vscode .DS_Store .ipynb_checkpoints __pycache__ __MACOSX"
    " .mypy_cache .pytest_cache .ruff_cache Thumbs.db".split()
)


def cache_folder(name: str) -> Path:
    """Return the folder of this name in the user's cache, creating it if need be."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "arena" / name
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        reason = f"{error.strerror}; set XDG_CACHE_HOME to a folder that you can write to"
        raise ArenaError(f"cannot keep {name} in {folder}: {reason}") from None
    return folder
