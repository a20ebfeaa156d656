"""A scratch is a temporary folder and a set of processes that never outlive their owner."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

from arena.process import system, watchdog

# On Linux the watchdog needs no library, and starts sooner if it looks for none.
_FLAGS = ("-P", "-S") if sys.platform == "linux" else ("-P",)


class Scratch:
    """A scratch opens a temporary `folder`, and starts the watchdog process that will clear up.

    When it is closed, or its owner dies in any way, the watchdog removes the folder. It also kills
    the processes that it was told to `watch`, and any that have `mark` in their environment.
    """

    def __init__(self, parent: str | None = None) -> None:
        """Open a folder in `parent`, which by default is the user's temporary folder."""
        name = watchdog.FOLDER_PREFIX + os.urandom(watchdog.NAME_DIGITS // 2).hex()
        self.folder = Path(parent or tempfile.gettempdir()).resolve() / name
        self.mark = {watchdog.MARK_VARIABLE: self.folder.name}
        self._watchdog = subprocess.Popen(
            [sys.executable, *_FLAGS, watchdog.__file__, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **system.DETACHED,
        )
        try:  # The watchdog has started first, so no kill can leave the folder behind.
            self.folder.mkdir(0o700)
            self._lock = watchdog.claim(str(self.folder))
        except BaseException:
            self._watchdog.communicate()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def expect_launch(self) -> None:
        """Tell the watchdog that a process with `mark` will start, so that it looks for those."""
        self._tell("launch")

    def watch(self, target: int) -> None:
        """Have the watchdog kill `target` at the end: a process id, or minus a group's id."""
        self._tell(f"watch {target}")

    def forget(self, target: int) -> None:
        """Withdraw a `target` that has ended, since its id may be given to another process."""
        self._tell(f"forget {target}")

    def _tell(self, line: str) -> None:
        """Send one line to the watchdog."""
        assert self._watchdog.stdin
        with suppress(OSError):  # Bots still end normally without their watchdog.
            self._watchdog.stdin.write(f"{line}\n".encode())

    def close(self) -> None:
        """Have the watchdog clear up, and wait until it has finished."""
        self._lock.close()  # Windows cannot remove a file that is open.
        self._watchdog.communicate()
