"""This module puts a bot's failure into plain words, with the likely fix."""

import fcntl
import re
import sys
import termios
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL

from arena.common.cells import WHOLE_NOTEBOOK
from arena.common.errors import MachineError
from arena.common.text import megabytes, shorten
from arena.players.code_lines import STACK_HEADING, entrants_line, harness_line, running_line
from arena.players.connection import Connection
from arena.process.child import Child, spell_status
from arena.process.harness_startup import EXIT_NOTE, NO_INPUT
from arena.process.machine import out_of_memory_kills
from arena.process.sandbox import TEMP_BYTES
from arena.protocol import GREETING
from arena.records.games import Problem
from arena.records.terms import Bot, Fitting, Limits, spell_milliseconds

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
_DEBUGGER = "To find where, give it `arena replay OUT ID --transcript SEAT` in a debugger."
_ONLY_DEFINES = (
    "If it only defines a function or a class, it needs a `harness` (--harness) to call that, or"
    " the SDK's `run(choose)` at its end. A bot must read its input until `quit`."
)
_DOES_NOT_FIT = (
    "The error shows in the harness, so {} does not fit it: keep the template's names and types,"
    " close every bracket, and add no `main`."
)
_RUNS_AT_IMPORT = (
    "Code outside functions runs as the file is imported; put your own trials under"
    ' `if __name__ == "__main__":`.'
)
_KAGGLE_CLOCK = (
    "It is too slow, or loops. A turn may take configuration.actTimeout seconds, and what is left"
    " of observation.remainingOverageTime."
)
_MISSING_NAME = re.compile(
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"
    r"|cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)
MACHINE_OUT_OF_MEMORY = (
    "the machine ran out of memory, and ended a bot; lower `workers` or `memory`"
)
EXIT_SECONDS = 0.5  # The time that a silent bot is given to exit, and so show its status.


def diagnose(
    kind: str,
    connection: Connection,
    limits: Limits,
    prompt: str = "",
    *,
    is_greeting: bool = False,
) -> Problem:
    """Explain why a bot gave no answer to the greeting, or to the request for a move in `prompt`.

    `kind` is the kind of fault. `add_output` completes the problem once the bot has been ended.
    """
    if kind == "memory":
        return out_of_memory(limits)
    if kind == "flood":
        when = "before `ready`" if is_greeting else "for one move"
        hint = "Look for a loop that prints, and send debug output to stderr."
        return Problem(kind=kind, cause=f"wrote over 1 MB to stdout {when}", hint=hint)
    if kind == "crash":
        return _crash(connection, is_greeting)
    if is_greeting:
        cause = f"did not say `ready` within {spell_milliseconds(limits.startup_ms)}"
    elif limits.time.is_unlimited:
        cause = "did not answer within an hour"
    elif bank_ms := limits.time.bank_ms:
        bank = spell_milliseconds(bank_ms)
        cause = f"ran over its {limits.time.without_bank()} a move, and used up its bank of {bank}"
    elif not limits.time.is_game_clock:
        cause = f"did not answer within {limits.time}"
    else:
        cause = f"ran out of time on its {limits.time} clock"
    if limits.time.margin_ms and not is_greeting:
        cause += f", even with a margin of {spell_milliseconds(limits.time.margin_ms)}"
    if connection.listener.unfinished_line.strip():
        hint = "Its last line has no line break: print one, and do not ask a person for input."
    elif is_greeting:
        hint = _hint_for_late_greeting(connection)
    else:
        hint = _hint_for_late_move(connection, limits, prompt)
    return Problem(kind=kind, cause=cause, hint=hint)


def _crash(connection: Connection, is_greeting: bool) -> Problem:
    """Explain how a bot's process ended, or raise MachineError if the machine ended it."""
    status = connection.child.wait(EXIT_SECONDS)
    if status == -SIGKILL and out_of_memory_kills() > connection.kills_before:
        connection.child.end()
        raise MachineError(MACHINE_OUT_OF_MEMORY)
    cause = "closed its stdout" if status is None else spell_status(status)
    if is_greeting:
        cause += " before saying `ready`"
    hint = ""
    if status == 0 and is_greeting:
        hint = _ONLY_DEFINES
    elif status == 0:
        hint = "A bot must read its input until `quit`. With the SDK, end with `run(choose)`."
    elif status is not None and status < 0:
        hint = _DEBUGGER
    return Problem(kind="crash", cause=cause, hint=hint)


def _hint_for_late_greeting(connection: Connection) -> str:
    """Return advice for the author of a bot that did not say `ready` in time."""
    if _last_debug_text(connection).rstrip().endswith("ready"):
        return _OWN_LINE.format("ready")
    if _has_unread_input(connection.child):
        return "It has not read its input. If it needs longer to load, raise `startup` (--startup)."
    return f"Answer the line `arena 1` with `ready`, and {_FLUSH}."


def _hint_for_late_move(connection: Connection, limits: Limits, prompt: str) -> str:
    """Return advice for the author of a bot that did not answer `prompt` in time."""
    debug_words = _last_debug_text(connection).split()
    legal = re.search(r"^legal (.*)", prompt, re.MULTILINE)
    if debug_words and legal and debug_words[-1] in legal[1].lower().split():
        word_before = debug_words[-2] if len(debug_words) > 1 else debug_words[0]
        if word_before.endswith("move"):
            return _OWN_LINE.format("move")
        return "It printed a move without the word `move`: the answer is `move MOVE`."
    if re.search(r"^result ", prompt, re.MULTILINE):
        return (
            "Its time also had to cover the last game's `result` line and the new `game` line:"
            " do little on those, or answer `ready sync=game` (in the SDK, use `finished`)."
        )
    if _has_unread_input(connection.child):
        return "It is not reading its input."
    half_the_limit = limits.time.base_ms / 2000
    if connection.cpu_seconds > half_the_limit or limits.time.is_game_clock:
        return (
            "It is too slow, or loops. Stop well before the time in `go` (in the SDK, see"
            " turn.time_left())."
        )
    return f"If it printed its move, {_FLUSH}; if not, it is too slow or is stuck waiting."


def _last_debug_text(connection: Connection) -> str:
    """Return the end of what a bot printed to stdout besides its answers, in lower case."""
    return connection.listener.last_debug.decode(errors="replace").lower()


def suggest_protocol(problem: Problem, protocol: str) -> Problem:
    """Add a hint that a bot which failed arena's greeting may be an engine for `protocol`."""
    if problem.kind not in ("timeout", "crash", "flood"):
        return problem
    hint = (
        f"If it is a {protocol.upper()} engine, give it `protocol: {protocol}`"
        f" (or --protocol {protocol})."
    )
    if problem.hint:
        hint += f" Otherwise: {problem.hint}"
    return problem._replace(hint=hint)


def diagnose_engine(
    kind: str,
    connection: Connection,
    limits: Limits,
    prompt: str,
    *,
    is_move: bool,
    is_greeting: bool,
) -> Problem:
    """Explain why a UCI or GTP engine gave no reply to `prompt`.

    `is_move` is true if the prompt went on the engine's clock, and not on its start-up time.
    """
    command = prompt.splitlines()[-1].split()[0]
    problem = diagnose(kind, connection, limits)
    cause = problem.cause
    hint = ""
    if kind == "timeout" and is_move:
        hint = "Allow more `time`, lower its own limits, or raise its option for move overhead."
    elif kind == "timeout":
        cause = f"did not answer `{command}` within {spell_milliseconds(limits.startup_ms)}"
        hint = "If it needs longer, raise `startup` (--startup)."
    if is_greeting and kind != "memory":
        hint = (
            "Is `protocol` right? Some engines need an argument for it, as in `--mode gtp`;"
            " a bot for arena's own needs `protocol: arena`."
            f" Else {_FLUSH}, or raise `startup` (--startup)."
        )
        if kind != "timeout":
            cause += f" before answering `{command}`"
    return problem._replace(cause=cause, hint=hint)


def diagnose_sync(kind: str, connection: Connection, limits: Limits) -> Problem:
    """Explain why a bot that said `ready sync=game` gave no answer to a `game` line."""
    if kind != "timeout":
        return diagnose(kind, connection, limits)
    limit = spell_milliseconds(limits.startup_ms)
    return Problem(
        kind=kind,
        cause=f"did not say `ready` within {limit} of a `game` line",
        hint="With `sync=game` it answers each. If it needs longer, raise `startup` (--startup).",
    )


def out_of_memory(limits: Limits) -> Problem:
    """Return the problem of a bot that has gone over its limit of memory."""
    return Problem(kind="memory", cause=f"used more than its {megabytes(limits.memory)} of memory")


def _has_unread_input(child: Child) -> bool:
    """Tell whether bytes that were sent to the process still wait in its stdin pipe."""
    with suppress(OSError):
        return any(fcntl.ioctl(child.stdin, termios.FIONREAD, bytes(4)))
    return False


def add_output(problem: Problem, output: str, bot: Bot, limits: Limits) -> Problem:
    """Return the problem with the bot's output added, and with what that shows of the cause."""
    problem = problem._replace(output=output)
    if problem.kind == "crash":
        lines = [line.strip() for line in output.splitlines() if line.strip()]
        error_lines = [line for line in lines[-20:] if _ERROR_LINE.search(line)] or lines
        quote = shorten(error_lines[-1], 300) if error_lines else ""
        fatal = [line for line in lines if line.lower().startswith(("fatal error", "what():"))]
        if any(_OUT_OF_MEMORY.search(line) for line in (quote, *fatal)):
            problem = out_of_memory(limits)._replace(last_input=problem.last_input, output=output)
        else:
            problem = problem._replace(quote=quote)
    if problem.kind in ("crash", "build"):
        problem = problem._replace(hint=_hint_from_output(output, bot) or problem.hint)
    if problem.kind == "build" and not (problem.hint or bot.fitting) and "make: *** " in output:
        problem = problem._replace(hint="`make` has failed, so start from its first error above.")
    if problem.kind == "timeout" and bot.engine.protocol == "kaggle":
        line = running_line(output)
        quote = f"{line}: this line was running" if line else problem.quote
        return problem._replace(quote=quote, hint=_KAGGLE_CLOCK)
    return _told_to_entrant(problem, bot.fitting) if bot.fitting else problem


def _told_to_entrant(problem: Problem, fitting: Fitting) -> Problem:
    """Put the entrant's own line first, and leave out advice that only a harness could follow."""
    if problem.kind not in ("crash", "build", "timeout", "memory"):
        return problem
    if name := name_missing_from_entry(problem.quote, fitting):
        hint = f"{fitting.entry} must define `{name}`, outside any `if __name__ == ...` block."
        return problem._replace(quote=problem.quote.partition(". Did you mean")[0], hint=hint)
    if not (line := entrants_line(problem.output, fitting)):
        if problem.kind == "build" and harness_line(problem.output, fitting):
            hint = f"{_DOES_NOT_FIT.format(fitting.entry)} {problem.hint}"
            return problem._replace(hint=hint.strip())
        return problem._replace(hint="") if problem.hint == _ONLY_DEFINES else problem
    hint = problem.hint
    if problem.kind == "timeout":
        if STACK_HEADING not in problem.output:  # The line is that of an error that it caught.
            return problem
        line = line._replace(error="this line was running")
        hint = "It is too slow, or loops."
        if problem.last_input == GREETING:
            hint = f"{hint} {_RUNS_AT_IMPORT}"
    elif NO_INPUT in line.error or line.error.startswith(EXIT_NOTE):
        hint = "Take that call out."
        if problem.last_input == GREETING:
            hint = _RUNS_AT_IMPORT
    elif hint == _DEBUGGER:
        hint = ""
    elif problem.kind == "crash" and not line.error:
        line = line._replace(error=problem.quote)
    quote = f"{line}\n{problem.quote}" if problem.kind == "build" else str(line)
    return problem._replace(quote=quote, hint=hint)


def name_missing_from_entry(error: str, fitting: Fitting) -> str:
    """Return the name that an error says the entry's module lacks, or else ""."""
    if missing := _MISSING_NAME.search(error):
        module = missing["module"] or missing["source"]
        if module.rpartition(".")[2] == Path(fitting.entry).stem:
            return missing["name"] or missing["imported"]
    return ""


def _hint_from_output(output: str, bot: Bot) -> str:
    """Return the fix for a well-known mistake that a failed bot's output shows, or else ""."""
    if WHOLE_NOTEBOOK in output:
        return (
            "Every cell of this notebook runs as the agent. Put the agent alone in a cell that"
            " starts with %%writefile main.py, or name the file that you submit to Kaggle."
        )
    for folder, name in re.findall(r'File "(.{,500}?)(\w{1,50})\.py"', output):
        is_bots_file = "/lib/python" not in folder and "/arena/" not in folder
        if is_bots_file and name in sys.stdlib_module_names and "partially initialized" in output:
            return f"Its {name}.py hides Python's own module of that name; rename the file."
    complaints = "\n".join(filter(_NOT_FOUND.search, output.splitlines()))
    names = set(re.findall(r"[\w.-]+", complaints))

    def is_missed(file: str) -> bool:
        """Tell whether the output complains that this file, or its module, was not found."""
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
    if bot.fitting and any(map(is_missed, bot.fitting.harness_neighbours)):
        return (
            "It uses a file that lay beside its harness, but a one-file harness is copied alone."
            " Put both in a folder, with the harness as its main.py."
        )
    if program := re.search(r"(?<!\S)(\S+): command not found", output):
        return f"Install {program[1]}; or, if it is a file of the bot's own, write ./{program[1]}."
    if "cannot make a state from a view" in output:
        return "This game has no `sample`, so a bot cannot use turn.state; use turn.view."
    if "Cannot choose from an empty sequence" in output and "turn.legal" in output:
        return "If this game lists no moves, turn.legal is empty; turn.random_move() gives one."
    if "$'" in output and "\\r'" in output:
        return "The script has Windows line endings; save it with LF."
    if "name '__file__' is not defined" in output and bot.engine.protocol == "kaggle":
        return 'Kaggle sets no __file__ either; configuration["__raw_path__"] is the agent\'s path.'
    if "No module named" in complaints:
        return "Do without that library, or have it installed in the league's `python`."
    if "must return a move" in output:
        return "Every path through the function needs a `return`; printing a move does not play it."
    if not bot.network and _NO_NETWORK.search(output):
        return "A sandbox has no network, unless the league says `network: true` (or --network)."
    if re.search(r"No such file or directory: '/(?!bot/|arena/)", complaints):
        return "A sandbox shows no other file, unless the league lists it in `mounts` (or --mount)."
    if "Read-only file system" in output:
        return (
            "In the sandbox a bot can write only to /tmp and its own folder, and cannot change its"
            " large files."
        )
    if "[Errno 28] No space left on device" in output:
        return f"A sandboxed bot may write {megabytes(TEMP_BYTES)} in all, to /tmp and its folder."
    if "undefined reference to `main'" in output and not bot.fitting:
        return "If it only defines a function, it needs a `harness` (--harness) to call that."
    return ""
