"""A temporary folder and a set of processes that never outlive their owner."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

from arena.process import watchdog


class Scratch:
    def __init__(self) -> None:
        self.folder = Path(tempfile.gettempdir()).resolve() / f"arena-{os.urandom(8).hex()}"
        self.mark = {watchdog.MARK_VARIABLE: self.folder.name}
        self._watchdog = subprocess.Popen(
            [sys.executable, "-P", watchdog.__file__, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self.folder.mkdir(0o700)  # Only now, so that no kill can leave it unwatched.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def expect_launch(self) -> None:
        self._tell("launch")

    def watch(self, target: int) -> None:
        """`target` is a process id or, as for `kill`, minus a group's."""
        self._tell(f"watch {target}")

    def forget(self, target: int) -> None:
        self._tell(f"forget {target}")

    def _tell(self, line: str) -> None:
        assert self._watchdog.stdin
        with suppress(BrokenPipeError):  # Bots still end normally without their watchdog.
            self._watchdog.stdin.write(f"{line}\n".encode())

    def close(self) -> None:
        self._watchdog.communicate()
