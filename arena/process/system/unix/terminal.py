"""These functions read paths from a command line, and spell commands for the user to type."""

import shlex
from pathlib import Path

THEN = " && "  # This stands between two commands that are to be run in turn.


def expand_path(text: str) -> list[str]:
    """Return a typed path as it is, since the shell has expanded it."""
    return [text]


def spell_cd(folder: Path) -> str:
    """Return the command that enters a folder."""
    return f"cd {shlex.quote(str(folder))}"


def spell_export(name: str) -> list[str]:
    """Return the command that sets a variable, for each shell that needs its own."""
    return [f"export {name}=..."]
