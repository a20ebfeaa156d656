"""Commands are split, quoted and found as a Unix shell would do it."""

import os
import shlex
import shutil
from pathlib import Path

from arena.records.bots import Command

MAY_SANDBOX = True


def split_words(text: str) -> list[str]:
    """Split a command that a user has typed. Raise ValueError if a quote is not closed."""
    return shlex.split(text)


def quote(*words: str | Path) -> str:
    """Return words as the user would type them in a terminal."""
    return shlex.join(map(str, words))


def without_shell(command: Command) -> Command:
    """Return a command as it is, since a shell is always at hand."""
    return command


def in_folder(program: Path, folder: Path, *, may_be_gone: bool) -> tuple[str, ...]:
    """Return the command that runs a program in a folder of the user's."""
    enter = f"cd {shlex.quote(str(folder))} {'2>/dev/null;' if may_be_gone else '&&'}"
    return ("sh", "-c", f'{enter} exec "$0" "$@"', str(program))


def find_program(name: str, search_path: str | None = None) -> str | None:
    """Return the path of an installed program, if it is on `search_path` or else the PATH."""
    return shutil.which(name, path=search_path)


def is_program(file: Path) -> bool:
    """Tell whether a file is meant to be run as it is."""
    return os.access(file, os.X_OK)


def variable_name(name: str) -> str:
    """Return the name of an environment variable as `os.environ` lists it."""
    return name
