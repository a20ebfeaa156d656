"""This module writes the file of `-log`. The workers add the engines' own lines to it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from arena.commands.fastchess.settings import LOG_LEVELS, Section
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.process.log_file import LogFile

Show = Callable[[str], None]


class _MatchLog(Observer):
    """This passes a match's lines and messages on, and logs those that reach its level."""

    def __init__(self, given: Section, show: Show, other: Observer) -> None:
        self._file = LogFile(given["file"], other.warn)
        self._levels = LOG_LEVELS[LOG_LEVELS.index(given.get("level", "info")) :]
        self._show, self._other = show, other

    def write(self, level: str, text: str) -> None:
        if level in self._levels:
            self._file.write(level.upper(), (f"fastchess --- {line}" for line in text.splitlines()))

    def show(self, line: str) -> None:
        self._show(line)
        self.write("info", line)

    def note(self, text: str) -> None:
        self._other.note(text)
        self.write("info", text)

    def warn(self, text: str) -> None:
        self._other.warn(text)
        self.write("warn", text)


@contextmanager
def logged(
    given: Section, show: Show, observer: Observer, *, is_resumed: bool
) -> Iterator[tuple[Show, Observer]]:
    """Give a `show` and an observer that also write to any log. A resumed match always appends."""
    if "file" not in given:
        yield show, observer
        return
    with ExitStack() as stack:
        try:
            # The file stays open, or the reader of a named pipe would take the log for ended.
            file = stack.enter_context(open(given["file"], "ab"))
            if not (is_resumed or given.get("append", True)) and os.path.isfile(file.name):
                file.truncate(0)
        except OSError as error:
            raise ArenaError(f"-log: cannot write {given['file']}: {error.strerror}") from None
        log = _MatchLog(given, show, observer)
        try:
            yield log.show, log
        except (ArenaError, OSError) as error:
            log.write("fatal", str(error))
            raise
