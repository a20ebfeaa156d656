"""This module reads a failed bot's output, to quote its error and to suggest the fix."""

import re
import sys
from pathlib import Path

from arena.common.cells import WHOLE_NOTEBOOK
from arena.common.file_names import BATCH_SUFFIXES
from arena.common.text import megabytes, shorten
from arena.common.wrong_setting import WRONG_SETTING
from arena.players.code_lines import (
    STACK_HEADING,
    as_unix_path,
    entrants_line,
    harness_line,
    running_line,
)
from arena.players.diagnosis import DEBUGGER_HINT, ONLY_DEFINES_HINT, out_of_memory
from arena.process.forms import spell_command
from arena.process.harness_startup import EXIT_NOTE, NO_INPUT
from arena.process.sandbox import TEMP_BYTES
from arena.protocol import GREETING
from arena.records.bots import Bot, Fitting
from arena.records.games import Problem
from arena.records.terms import Limits

NO_MODEL = "it cannot use its model"  # The cause, if a model bot gives up as it starts.
_OUT_OF_MEMORY = re.compile(
    r"MemoryError|bad_alloc|out of memory|cannot allocate memory|memory allocation of"
    r"|allocation failed",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(
    r"No module named|No such file|Cannot find module|ENOENT|not found|cannot open"
    r"|cannot find the (?:file|path)"
)
_LIBRARY_FOLDER = re.compile(r"/lib/python|/arena/|^/[A-Za-z]:.*/[Ll]ib/")
_NO_COMMAND = re.compile(r"'(\S+)' is not recognized as an internal or external command")
_NO_NETWORK = re.compile(r"Network is unreachable|name resolution|Connection refused|EAI_AGAIN")
_KEY_REFUSED = re.compile(r"(\S+: )?HTTP 401\b")  # bots/llm.py puts its `url` first.
_ERROR_LINE = re.compile(r"^\S*(Error|Exception)\b|^Exception in|panic")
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
_NOT_UTF_8 = re.compile(r"Error: (Non-UTF-8 code|\(unicode error\) 'utf-8'|source code .{,30}null)")
_NO_PATH_FOR_CMD = re.compile(r"cannot find the (path|file)|is not recognized as|Can't recognize")
_COPIED_ALONE = "A one-file bot is copied alone. If it needs what lies beside it, name its folder."
_MISSING_NAME = re.compile(
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"
    r"|cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)


def add_output(problem: Problem, output: str, bot: Bot, limits: Limits) -> Problem:
    """Return the problem with the bot's output added, and with what that shows of the cause."""
    problem = problem._replace(output=output)
    if problem.kind == "crash":
        lines = [line.strip() for line in output.splitlines() if line.strip()]
        error_lines = [line for line in lines[-20:] if _ERROR_LINE.search(line)] or lines
        quote = shorten(error_lines[-1], 300) if error_lines else ""
        if problem.last_input == GREETING and lines and lines[-1].startswith(WRONG_SETTING):
            return _wrong_setting(problem, lines[-1].removeprefix(WRONG_SETTING), bot)
        fatal = [line for line in lines if line.lower().startswith(("fatal error", "what():"))]
        if any(_OUT_OF_MEMORY.search(line) for line in (quote, *fatal)):
            problem = out_of_memory(limits)._replace(last_input=problem.last_input, output=output)
        else:
            problem = problem._replace(quote=quote)
    if problem.kind in ("crash", "build"):
        hint = _hint_from_output(output, bot) or _hint_on_lost_files(problem, bot)
        problem = problem._replace(hint=hint or problem.hint)
    if problem.kind == "build" and not (problem.hint or bot.fitting) and "make: *** " in output:
        problem = problem._replace(hint="`make` has failed, so start from its first error above.")
    if problem.kind == "timeout" and bot.engine.protocol == "kaggle":
        line = running_line(output)
        quote = f"{line}: this line was running" if line else problem.quote
        return problem._replace(quote=quote, hint=_KAGGLE_CLOCK)
    return _told_to_entrant(problem, bot.fitting) if bot.fitting else problem


def _hint_on_lost_files(problem: Problem, bot: Bot) -> str:
    """Return the fix for a missing DLL, or for a file that a batch file cannot find."""
    suffixes = {Path(name).suffix.lower() for name in bot.neighbours or ()}
    if "a DLL that it needs" in problem.cause:
        if ".dll" in suffixes and problem.kind == "crash":
            return _COPIED_ALONE
        return "Put the right DLL beside the program or on the PATH, or link it statically."
    is_batch = spell_command(bot.command).lower().endswith(BATCH_SUFFIXES)
    is_lost = is_batch and bot.neighbours and _NO_PATH_FOR_CMD.search(problem.output)
    return _COPIED_ALONE if is_lost else ""


def _wrong_setting(problem: Problem, reason: str, bot: Bot) -> Problem:
    """Return the problem of a model bot that has given up as it starts."""
    problem = problem._replace(cause=NO_MODEL, quote=reason, hint="")
    if not bot.network:
        return problem._replace(hint="It needs `network: true` (--network).")
    if _KEY_REFUSED.match(reason) and not bot.secrets:
        hint = "Pass it a key with `secrets: [OPENAI_API_KEY]` (--secret OPENAI_API_KEY)."
        problem = problem._replace(hint=hint)
    return problem._replace(kind="start")  # This kind is no fault.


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
        return problem._replace(hint="") if problem.hint == ONLY_DEFINES_HINT else problem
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
    elif hint == DEBUGGER_HINT:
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
        is_bots_file = not _LIBRARY_FOLDER.search(as_unix_path(folder))
        if is_bots_file and name in sys.stdlib_module_names and "partially initialized" in output:
            return f"Its {name}.py hides Python's own module of that name; rename the file."
    complaints = "\n".join(filter(_NOT_FOUND.search, output.splitlines()))
    names = set(re.findall(r"[\w.-]+", complaints))

    def is_missed(file: str) -> bool:
        """Tell whether the output complains that this file, or its module, was not found."""
        name = Path(file).name
        return name in names or (
            name.endswith((".py", ".js", ".so", ".pyd")) and name.split(".")[0] in names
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
    if program := _NO_COMMAND.search(output):
        return f"Install {program[1]}, and put its folder on the PATH."
    if "cannot make a state from a view" in output:
        return "This game has no `sample`, so a bot cannot use turn.state; use turn.view."
    if "Cannot choose from an empty sequence" in output and "turn.legal" in output:
        return "If this game lists no moves, turn.legal is empty; turn.random_move() gives one."
    if "$'" in output and "\\r'" in output:
        return "The script has Windows line endings; save it with LF."
    if _NOT_UTF_8.search(output):
        return "Save the file as UTF-8. In Notepad, that is the Encoding in Save As."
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
