"""A bot may be a script, a source file, a program or a folder. Each form has its commands."""

from pathlib import Path

from arena.common.file_names import WINDOWS_PROGRAM_SUFFIXES
from arena.process import system
from arena.process.files import refusal
from arena.records.bots import Command

# This word stands for the league's interpreter, whose path differs between machines.
PYTHON = "{python}"
_INTERPRETERS = {
    ".py": (PYTHON,),
    ".js": ("node",),
    ".mjs": ("node",),
    ".cjs": ("node",),
    ".sh": ("bash",),
}
_COMPILERS = {".c": "cc", ".cpp": "c++", ".cc": "c++"}
_NOTEBOOK_START = b"# Code cell 1\n"  # A script that was made of a notebook starts so.
_MAX_NOTEBOOK_BYTES = 50 * 2**20
_RUN_WITH_DISPLAY = """\
import builtins, os, sys
builtins.display = lambda *values, log=sys.stderr, **_: builtins.print(*values, file=log)
sys.path[0], sys.argv[0], __file__ = os.getcwd(), "main.py", os.path.abspath("main.py")
exec(compile(open(__file__, "rb").read(), __file__, "exec"))
"""


def default_commands(path: Path) -> tuple[Command, Command | None]:
    """Return the command that runs the bot at `path` and the one, if any, that builds it.

    Both are to be run in the bot's copy. Raise BotError if the bot has no form that arena knows.
    """
    if path.is_dir():
        if (path / "main.py").is_file():
            return (PYTHON, "main.py"), None
        raise refusal("the folder has neither a main.py nor a bot.yaml")
    file = f"./{path.name}"
    suffix = path.suffix.lower()
    with path.open("rb") as contents:
        first_line = contents.readline(200)
    has_shebang = first_line.startswith(b"#!")
    needs_unix_lines = suffix == ".sh" or (suffix not in _INTERPRETERS and has_shebang)
    if needs_unix_lines and first_line.endswith(b"\r\n"):
        raise refusal("the script has Windows line endings; save it with LF")
    if suffix in _INTERPRETERS:
        return (*_INTERPRETERS[suffix], file), None
    if suffix in _COMPILERS:
        return ("./bot",), (_COMPILERS[suffix], "-O2", "-pthread", "-o", "bot", file, "-lm")
    if system.is_program(path):
        return (file,), None
    if suffix in WINDOWS_PROGRAM_SUFFIXES:
        raise refusal("it is a program for Windows", hint="Give arena its source instead.")
    raise refusal(
        "it is not a .py, .js, .sh, .c, .cpp, .java, .rs or .go file, and is not executable",
        hint="For any other language, make a folder with a bot.yaml. Data, such as a checkpoint,"
        " needs a `harness` (--harness) to load it.",
    )


def with_display(command: Command, folder: Path) -> Command:
    """Return a command that gives a notebook's script Jupyter's `display`, if it calls that.

    The script itself cannot define the name, since its bytes are the bot's version.
    """
    script = folder / "main.py"
    if command == (PYTHON, script.name) and script.is_file():
        with script.open("rb") as code:
            is_notebook = code.read(len(_NOTEBOOK_START)) == _NOTEBOOK_START
            if is_notebook and b"display(" in code.read(_MAX_NOTEBOOK_BYTES):
                return PYTHON, "-c", _RUN_WITH_DISPLAY
    return command


def command_line(command: Command, args: tuple[str, ...], python: str) -> list[str]:
    """Return the words that run `command` with `args`, where `python` is the interpreter's path."""
    if isinstance(command, str):
        # The arguments are passed beside the script, so the shell never interprets them.
        script = command.strip() + (' "$@"' if args else "")
        return ["bash", "-c", script, "bot", *args]
    return [*(python if word == PYTHON else word for word in command), *args]


def spell_command(command: Command) -> str:
    """Return a command as one line of text, for a person to read."""
    return command if isinstance(command, str) else " ".join(command).replace(PYTHON, "python")
