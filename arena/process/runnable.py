"""This module tells, before a launch, whether a command can be run at all."""

import os
from pathlib import Path

from arena.process import system
from arena.records.bots import Command
from arena.records.games import Problem

_MAX_COMMAND_BYTES = 100_000  # Linux takes 128 kB for one argument.
_MAX_COMMAND_WORDS = 8000  # Bubblewrap takes 9,000, and its own options are among them.


def why_unrunnable(
    command: Command, words: list[str], folder: Path, search_path: str, building: bool
) -> Problem | None:
    """Return the problem if a command is too long, or names a program that is not installed.

    `words` is the whole command line, and `search_path` is the PATH that it will have.
    """
    kind = "build" if building else "start"
    pointer_bytes = 8 * len(words)
    if len(" ".join(words).encode(errors="replace")) + pointer_bytes > _MAX_COMMAND_BYTES:
        return Problem(kind=kind, cause="its command is over the limit of 100 kB")
    if len(words) > _MAX_COMMAND_WORDS:
        cause = f"its command is over the limit of {_MAX_COMMAND_WORDS:,} words"
        return Problem(kind=kind, cause=cause)
    program = command.split()[0] if isinstance(command, str) else words[0]
    if os.path.dirname(program) or system.find_program(program, search_path):
        return None
    if os.path.isfile(folder / program):
        hint = f"To run the file in its own folder, write ./{program}."
        return Problem(kind=kind, cause=f"{program} is no installed program", hint=hint)
    # A shell has commands of its own. If a shell is missing, the launch says how to get one.
    if isinstance(command, str) or program in ("bash", "sh"):
        return None
    cause = f"it needs the program {program}, which is not installed"
    hint = "Install gcc or clang, and put it on the PATH." if program in ("cc", "c++") else ""
    return Problem(kind=kind, cause=cause, hint=hint)
