"""Files that tools leave about, and arena's own cache."""

import os
from pathlib import Path

from arena.common.errors import ArenaError

LITTER = frozenset(
    ".git .hg .svn .venv .idea .vscode .DS_Store .ipynb_checkpoints __pycache__ __MACOSX"
    " .mypy_cache .pytest_cache .ruff_cache Thumbs.db".split()
)


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "arena" / name
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        reason = f"{error.strerror}; set XDG_CACHE_HOME to a folder that you can write to"
        raise ArenaError(f"cannot keep {name} in {folder}: {reason}") from None
    return folder
