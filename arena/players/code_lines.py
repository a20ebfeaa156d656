"""This module finds the line of code that a failed bot's output points at.

A bot in a harness has two authors, and each wants their own line. The output is the bot's own word,
so what is found here may be shown as a quote, but proves nothing.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.common.text import shorten
from arena.process.harness_startup import CELL_NAMES
from arena.records.bots import Fitting

STACK_HEADING = "(most recent call first):"  # Python shows where it is stuck, or was killed, so.
_TRACEBACK_HEADING = "Traceback (most recent call last):"
_CHAINED = (
    "During handling of the above exception, another exception occurred:",
    "The above exception was the direct cause of the following exception:",
)
_PYTHON_FRAME = re.compile(r'^  File "([^"\n]{1,600})", line (\d{1,9}).*(?:\n    (.*))?', re.M)
_PYTHON_ERROR = re.compile(r"^[A-Za-z_][\w.<>]*(?::.*)?$", re.M)
# Compilers, and the stacks of other languages, name a line as in "agent.c:12".
_FILE_AND_LINE = re.compile(
    r"(?<![^\s(])(?:file://)?([\w./\\-]{1,600}\.(?:c|cc|cpp|h|hpp|[cm]?js|ts|java|rs|go|rb|lua|sh))"
    r":(?: line )?(\d{1,9})"
)
_DRIVE = re.compile(r"(?<!\w)[A-Za-z]:[/\\]")
_NO_ERROR = re.compile(r": (?:warning|note):|^(?:In file included)? +from ")
_MAX_CODE = 100
_MAX_ERROR = 300


class CodeLine(NamedTuple):
    """This is a line of a bot's code, with what the output says of it."""

    file: str  # Its path in the bot's folder.
    number: int
    code: str = ""
    error: str = ""

    def __str__(self) -> str:
        code = f", at `{shorten(self.code, _MAX_CODE)}`" if self.code else ""
        error = f": {shorten(self.error, _MAX_ERROR)}" if self.error else ""
        return f"{self.file}, line {self.number}{code}{error}"


def entrants_line(output: str, fitting: Fitting) -> CodeLine | None:
    """Return the entrant's line that was running when a bot failed, if the output shows one."""

    def is_entrants(file: str) -> bool:
        if file.startswith("<"):
            return file.startswith(CELL_NAMES)
        if file.endswith(".java"):  # Java's stacks name the library's files without a folder too.
            return PurePosixPath(file).name == PurePosixPath(fitting.entry).name
        # Without a sandbox, a log shows arena's own files under `library/`.
        return not file.startswith(("/", "library/")) and file not in fitting.harness_files

    return _first_line(output, is_entrants)


def running_line(output: str) -> CodeLine | None:
    """Return the bot's own line that was running, if a late bot has logged its stack."""
    _, heading, stack = output.rpartition(STACK_HEADING)
    return (
        _first_line(heading + stack, lambda file: not file.startswith(("/", "<", "library/")))
        if heading
        else None
    )


def harness_line(output: str, fitting: Fitting) -> CodeLine | None:
    """Return the harness's line that was running when a bot failed, if the output shows one."""
    return _first_line(output, lambda file: file in fitting.harness_files)


def _first_line(output: str, is_wanted: Callable[[str], bool]) -> CodeLine | None:
    for line in _lines_named(output.replace("\r\n", "\n")):
        if is_wanted(file := as_unix_path(line.file).removeprefix("/bot/").removeprefix("./")):
            return line._replace(file=file)
    return None


def as_unix_path(file: str) -> str:
    """Return a path from a log with `/` between its folders, and at its start if it is absolute."""
    return ("/" if _DRIVE.match(file) else "") + file.replace("\\", "/")


def _lines_named(output: str) -> Iterator[CodeLine]:
    """Yield the lines of the output's last failure, from the innermost call outwards."""
    _, heading, stack = output.rpartition(STACK_HEADING)
    if heading and _TRACEBACK_HEADING not in stack:
        for frame in _PYTHON_FRAME.finditer(stack):
            yield CodeLine(frame[1], int(frame[2]))
    elif _PYTHON_FRAME.search(output):
        yield from _lines_of_traceback(output)
    else:
        for text in output.splitlines():
            if not _NO_ERROR.search(text) and (place := _FILE_AND_LINE.search(text)):
                if _DRIVE.search(text, 0, place.start()):
                    continue  # This is only the end of a path with a blank, as in Program Files.
                _, _, message = text[place.end() :].partition(": ")
                yield CodeLine(place[1], int(place[2]), error=message.strip())


def _lines_of_traceback(output: str) -> Iterator[CodeLine]:
    """Yield the frames of the last Python traceback, and then those of the errors behind it."""
    while output:
        # A syntax error in the main program has a frame, but no heading.
        output, _, traceback = output.rpartition(_TRACEBACK_HEADING)
        if frames := list(_PYTHON_FRAME.finditer(traceback)):
            error = _PYTHON_ERROR.search(traceback, frames[-1].end())
            for frame in reversed(frames):
                code = (frame[3] or "").strip()
                yield CodeLine(frame[1], int(frame[2]), code, error[0] if error else "")
        if not output.rstrip().endswith(_CHAINED):
            return
