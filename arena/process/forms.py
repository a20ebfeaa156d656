"""How each form of bot is built and run."""

import os
from pathlib import Path

from arena.records.games import BotError, Problem
from arena.records.terms import Command

PYTHON = "{python}"  # Stands for the league's interpreter, which differs between machines.
_INTERPRETERS = {
    ".py": (PYTHON,),
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".sh": ("bash",),
}
_COMPILERS = {".c": "cc", ".cpp": "c++", ".cc": "c++"}


def default_commands(path: Path) -> tuple[Command, Command | None]:
    """The command that runs the bot at `path`, in its copy, and the one that builds it."""
    if path.is_dir():
        if (path / "main.py").is_file():
            return (PYTHON, "main.py"), None
        raise BotError(Problem("start", "the folder has neither a main.py nor a bot.yaml"))
    file, suffix = f"./{path.name}", path.suffix.lower()
    with path.open("rb") as contents:
        first_line = contents.readline(200)
    by_shell = suffix == ".sh" or (suffix not in _INTERPRETERS and first_line.startswith(b"#!"))
    if by_shell and first_line.endswith(b"\r\n"):
        raise BotError(Problem("start", "the script has Windows line endings; save it with LF"))
    if suffix in _INTERPRETERS:
        return (*_INTERPRETERS[suffix], file), None
    if suffix in _COMPILERS:
        return ("./bot",), (_COMPILERS[suffix], "-O2", "-pthread", "-o", "bot", file, "-lm")
    if os.access(path, os.X_OK):
        return (file,), None
    raise BotError(
        Problem(
            "start",
            "it is not a .py, .js, .sh, .c or .cpp file, and is not executable",
            hint="For any other language, make a folder with a bot.yaml.",
        )
    )


def command_line(command: Command, args: tuple[str, ...], python: str) -> list[str]:
    if isinstance(command, str):
        # The arguments are passed beside the script, so the shell never interprets them.
        return ["bash", "-c", command.strip() + (' "$@"' if args else ""), "bot", *args]
    return [*(python if word == PYTHON else word for word in command), *args]


def spell_command(command: Command) -> str:
    return command if isinstance(command, str) else " ".join(command).replace(PYTHON, "python")
