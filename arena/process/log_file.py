"""A log file takes lines in the layout of fastchess's `-log`, from any number of processes."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime

from arena.process import system


class LogFile:
    """Each write is one append under a lock, so that different processes' lines never mix."""

    def __init__(self, path: str, warn: Callable[[str], None]) -> None:
        """Name the file. `warn` is told if a write fails, which ends the log but not the games."""
        self._path = path
        self._warn = warn
        self._has_failed = False

    def write(self, label: str, lines: Iterable[str]) -> None:
        """Append lines, each after the label, the time of day and this process's number."""
        prefix = f"[{label:<6}] [{datetime.now():%H:%M:%S.%f}] <{os.getpid():>20}> "
        text = "".join(f"{prefix}{line}\n" for line in lines)
        if self._has_failed or not text:
            return
        try:
            with open(self._path, "ab") as file:
                # Windows appends by seeking and then writing, so two lines could land in one place.
                with suppress(OSError):  # A device has no locks.
                    system.lock(file)
                file.write(text.encode(errors="backslashreplace"))
        except OSError as error:
            self._has_failed = True
            self._warn(f"the log {self._path} is cut short: {error.strerror}")
