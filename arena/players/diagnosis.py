"""Putting a bot's failure into plain words, with the likely fix."""

import fcntl
import re
import sys
import termios
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL

from arena.common.errors import MachineError
from arena.common.text import megabytes, shorten
from arena.players.connection import Connection
from arena.process.child import Child, spell_status
from arena.process.machine import out_of_memory_kills
from arena.records.games import Problem
from arena.records.terms import Bot, Limits, spell_milliseconds

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|bad_alloc|out of memory|cannot allocate memory|memory allocation of"
    r"|allocation failed",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(
    r"No module named|No such file|Cannot find module|ENOENT|not found|cannot open"
)
_NO_NETWORK = re.compile(r"Network is unreachable|name resolution|Connection refused|EAI_AGAIN")
_ERROR_LINE = re.compile(r"^\S*(Error|Exception)\b|^Exception in|panic")
_FLUSH = "flush stdout after each line (in C, fflush(stdout))"
_OWN_LINE = "`{}` must start its line: end other output with a line break, or send it to stderr."
EXIT_PATIENCE = 0.5


def diagnose(kind: str, connection: Connection, limits: Limits, prompt: str) -> Problem:
    """Why no answer to `prompt` came. `add_output` completes it."""
    listener = connection.listener
    starting = prompt.startswith("arena ")
    if kind == "memory":
        return _memory(limits)
    if kind == "flood":
        return Problem(
            kind,
            f"wrote over 1 MB to stdout {'before `ready`' if starting else 'for one move'}",
            hint="Look for a loop that prints, and send debug output to stderr.",
        )
    if kind == "crash":
        status = connection.child.wait(EXIT_PATIENCE)
        if status == -SIGKILL and out_of_memory_kills() > connection.kills_before:
            connection.child.end()
            raise MachineError(
                "the machine ran out of memory, and ended a bot; lower `workers` or `memory`"
            )
        how = "closed its stdout" if status is None else spell_status(status)
        hint = ""
        if status == 0:
            hint = "A bot must read its input until `quit`. With the SDK, end with `run(choose)`."
        elif status is not None and status < 0:
            hint = "To find where, give it `arena replay OUT ID --transcript SEAT` in a debugger."
        return Problem(kind, f"{how} before saying `ready`" if starting else how, hint=hint)
    if starting:
        cause = f"did not say `ready` within {spell_milliseconds(limits.startup_ms)}"
    elif limits.time.increment_ms is None:
        cause = f"did not answer within {limits.time}"
    else:
        cause = f"ran out of time on its {limits.time} clock"
    debug = listener.last_debug.decode(errors="replace").lower()
    said = debug.split()[-1:]
    legal = re.search(r"^legal (.*)", prompt, re.MULTILINE)
    is_move = said and legal and said[0] in legal[1].lower().split()
    if listener.unfinished.strip():
        hint = "Its last line has no line break: print one, and do not ask a person for input."
    elif starting and debug.rstrip().endswith("ready"):
        hint = _OWN_LINE.format("ready")
    elif is_move and debug.rsplit(maxsplit=1)[0].endswith("move"):
        hint = _OWN_LINE.format("move")
    elif is_move:
        hint = "It printed a move without the word `move`: the answer is `move MOVE`."
    elif starting and _has_unread_input(connection.child):
        hint = "It has not read its input. If it needs longer to load, raise `startup` (--startup)."
    elif starting:
        hint = f"Answer the line `arena 1` with `ready`, and {_FLUSH}."
    elif re.search(r"(?m)^result ", prompt):
        hint = (
            "Its time also had to cover the last game's `result` line and the new `game` line:"
            " do little on those, or answer `ready sync=game` (in the SDK, use `finished`)."
        )
    elif _has_unread_input(connection.child):
        hint = "It is not reading its input."
    elif connection.thought > limits.time.base_ms / 2000 or limits.time.increment_ms is not None:
        hint = "It is too slow, or loops. Stop well before the time in `go`: see turn.time_left()."
    else:
        hint = f"If it printed its move, {_FLUSH}; if not, it is too slow or is stuck waiting."
    return Problem(kind, cause, hint=hint)


def diagnose_engine(
    kind: str, connection: Connection, limits: Limits, prompt: str, *, is_move: bool
) -> Problem:
    """The same for an engine. It is told of a move by its time, and otherwise by `startup`."""
    asked = prompt.splitlines()[-1].split()[0]
    problem = diagnose(kind, connection, limits, "")._replace(hint="")
    if kind == "timeout" and not is_move:
        cause = f"did not answer `{asked}` within {spell_milliseconds(limits.startup_ms)}"
        problem = problem._replace(
            cause=cause, hint="If it needs longer, raise `startup` (--startup)."
        )
    elif kind == "timeout":
        problem = problem._replace(
            hint="Allow more `time`, lower its own limits, or raise its option for move overhead."
        )
    if kind != "memory" and asked in ("uci", "list_commands"):
        hint = (
            "Is `protocol` right? Some engines need an argument for it, as in `--mode gtp`;"
            " a bot for arena's own needs `protocol: arena`."
            f" Else {_FLUSH}, or raise `startup` (--startup)."
        )
        cause = (
            problem.cause if kind == "timeout" else f"{problem.cause} before answering `{asked}`"
        )
        problem = problem._replace(cause=cause, hint=hint)
    return problem


def diagnose_sync(kind: str, connection: Connection, limits: Limits) -> Problem:
    """The same for a bot that said `ready sync=game`, and has been sent a `game` line."""
    if kind != "timeout":
        return diagnose(kind, connection, limits, "")
    return Problem(
        kind,
        f"did not say `ready` within {spell_milliseconds(limits.startup_ms)} of a `game` line",
        hint="With `sync=game` it answers each. If it needs longer, raise `startup` (--startup).",
    )


def _memory(limits: Limits) -> Problem:
    return Problem("memory", f"used more than its {megabytes(limits.memory)} of memory")


def _has_unread_input(child: Child) -> bool:
    with suppress(OSError):
        return any(fcntl.ioctl(child.stdin, termios.FIONREAD, bytes(4)))
    return False


def add_output(problem: Problem, output: str, bot: Bot, limits: Limits) -> Problem:
    """Add what the bot wrote, and what that says about the cause."""
    problem = problem._replace(output=output)
    if problem.kind == "crash":
        lines = [line.strip() for line in output.splitlines() if line.strip()]
        telling = [line for line in lines[-20:] if _ERROR_LINE.search(line)] or lines
        quote = shorten(telling[-1], 300) if telling else ""
        if _OUT_OF_MEMORY.search(quote) or any(map(_OUT_OF_MEMORY.search, _fatal(lines))):
            return _memory(limits)._replace(last_input=problem.last_input, output=output)
        problem = problem._replace(quote=quote)
    if problem.kind in ("crash", "build"):
        problem = problem._replace(hint=_hint_from_output(output, bot) or problem.hint)
    return problem


def _fatal(lines: list[str]) -> list[str]:
    return [line for line in lines if line.lower().startswith(("fatal error", "what():"))]


def _hint_from_output(output: str, bot: Bot) -> str:
    for folder, name in re.findall(r'File "(.{,500}?)(\w{1,50})\.py"', output):
        is_own = "/lib/python" not in folder and "/arena/" not in folder
        if is_own and name in sys.stdlib_module_names and "partially initialized" in output:
            return f"Its {name}.py hides Python's own module of that name; rename the file."
    missing = "\n".join(filter(_NOT_FOUND.search, output.splitlines()))
    names = set(re.findall(r"[\w.-]+", missing))

    def is_missed(file: str) -> bool:
        name = Path(file).name
        return name in names or (
            name.endswith((".py", ".js", ".so")) and name.split(".")[0] in names
        )

    if file := next(filter(is_missed, bot.not_in_git), None):
        return f"It needs {file}, which git lacks at that revision: `git add -f` it, and commit."
    if any(map(is_missed, bot.neighbours or ())):
        return (
            "It uses a file that lay beside it, but a one-file bot is copied alone."
            " Make it a folder bot: a folder with main.py, or with a bot.yaml."
        )
    if program := re.search(r"(\S+): command not found", output):
        return f"Install {program[1]}; or, if it is a file of the bot's own, write ./{program[1]}."
    if "cannot make a state from a view" in output:
        return "This game has no `sample`, so a bot cannot use turn.state; use turn.view."
    if "Cannot choose from an empty sequence" in output and "turn.legal" in output:
        return "If this game lists no moves, turn.legal is empty; turn.random_move() gives one."
    if "$'" in output and "\\r'" in output:
        return "The script has Windows line endings; save it with LF."
    if "No module named" in missing:
        return "Do without that library, or have it installed in the league's `python`."
    if "must return a move" in output:
        return "Every path through the function needs a `return`; printing a move does not play it."
    if not bot.network and _NO_NETWORK.search(output):
        return "A sandbox has no network, unless the league says `network: true` (or --network)."
    if re.search(r"No such file or directory: '/(?!bot/|arena/)", missing):
        return "A sandbox shows no other file, unless the league lists it in `mounts` (or --mount)."
    if "Read-only file system" in output:
        return "In the sandbox a bot can write only to /tmp."
    return ""
