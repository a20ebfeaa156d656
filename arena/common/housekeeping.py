"""This module names the files that other tools leave about, and finds arena's own cache."""

import os
from pathlib import Path

from arena.common.errors import ArenaError

# Editors, version control and the like make these. They are never part of a bot or a game.
# A new name, such as desktop.ini, would change the version of every stored bot that has one.
LITTER = frozenset(
    ".git .hg .svn .venv .idea .vscode .DS_Store .ipynb_checkpoints __pycache__ __MACOSX"
    " .mypy_cache .pytest_cache .ruff_cache Thumbs.db".split()
)


def _users_cache() -> Path:
    """Return the folder in which programs keep their caches for this user."""
    if chosen := os.environ.get("XDG_CACHE_HOME"):
        return Path(chosen)
    # Windows sets this. WSL may pass it on, but paths have no drive there.
    local = Path(os.environ.get("LOCALAPPDATA", ""))
    return local if local.drive else Path.home() / ".cache"


def cache_folder(name: str) -> Path:
    """Return the folder of this name in the user's cache, creating it if need be."""
    folder = _users_cache() / "arena" / name
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        reason = f"{error.strerror}; set XDG_CACHE_HOME to a folder that you can write to"
        raise ArenaError(f"cannot keep {name} in {folder}: {reason}") from None
    # Windows moves what the Store's Python makes in AppData. Other programs need the real path.
    return folder.resolve() if folder.drive else folder
