"""A bot or a build runs as a child process. Each system has its own kind of `Child`."""

import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.process.usage import Usage
from arena.process.watchdog import remove_folder

# Runtimes reserve data that they never touch; the real limit is on resident memory.
_RESERVE_ALLOWANCE = 2**29


class Streams(NamedTuple):
    """These open files become a command's stdin and stdout, in place of pipes to arena."""

    stdin: int
    stdout: int | None  # With None, what the command prints joins its stderr.


class Sandboxing(NamedTuple):
    """This says how to put a command in a sandbox."""

    prefix: Sequence[str]  # The sandbox's command line.
    files: Sequence[int]  # The open files that the sandbox inherits.
    setup: str  # The shell commands that run inside it first.


class Launch(NamedTuple):
    """A launch says what to run, and how."""

    command: list[str]
    folder: Path
    env: dict[str, str]
    memory: int | None = None  # The bytes that it may hold, if it has a limit.
    sandboxing: Sandboxing | None = None
    streams: Streams | None = None


def most_allocated(memory: int) -> int:
    """Return the bytes past which the kernel refuses more to a bot that may hold `memory`.

    This caps what the bot can take between two checks of its resident memory.
    """
    return 2 * memory + _RESERVE_ALLOWANCE


class Child(ABC):
    """A child is a running command and all that it starts, with pipes that never block."""

    def __init__(self, pid: int, *, stdin: int, stdout: int, stderr: int) -> None:
        self.pid = pid
        self.stdin = stdin
        self.stdout = stdout
        self.stderr = stderr
        self.ended = False
        self.has_network = False  # True for a bot that has been granted the network.
        self.own_folder: Path | None = None  # A folder that is removed when the child is ended.

    @abstractmethod
    def read(self, pipe: int) -> bytes | None:
        """Return what has arrived on `pipe`: b"" at its end, and None if there is nothing yet."""

    @abstractmethod
    def has_unread_input(self) -> bool | None:
        """Tell whether bytes still wait in its stdin, or return None if the system cannot say."""

    @abstractmethod
    def close_input(self) -> None:
        """Close the child's stdin, if it is still open."""

    @abstractmethod
    def status(self) -> int | None:
        """Return the exit status, or None while it runs. It is negative for a kill or a crash."""

    @abstractmethod
    def usage(self) -> Usage:
        """Measure the processor time and the memory of the child and all its descendants."""

    @abstractmethod
    def pause(self, pids: Iterable[int]) -> None:
        """Stop the child's processes until `resume`. `pids` are those of its last `usage`."""

    @abstractmethod
    def resume(self, pids: Iterable[int]) -> None:
        """Let the child's processes run again, however often they were paused."""

    @abstractmethod
    def kill(self, pids: Iterable[int]) -> None:
        """Kill the child's processes, and leave its pipes to be read."""

    @abstractmethod
    def ask_where(self) -> None:
        """Have a process that has called `show_where_when_asked` log its stack, and exit."""

    @abstractmethod
    def _release(self) -> None:
        """Wait for the killed child to go, and close its stdout and stderr."""

    def wait(self, seconds: float) -> int | None:
        """Wait up to `seconds` for the child to exit, and return its `status`."""
        deadline = time.perf_counter() + seconds
        while self.status() is None and time.perf_counter() < deadline:
            time.sleep(0.001)
        return self.status()

    def end(self) -> None:
        """Kill the child and its descendants, and close the pipes. A second call does nothing."""
        if self.ended:
            return
        self.kill(self.usage().pids)
        self.ended = True
        self._release()
        self.close_input()
        if self.own_folder:
            try:
                shutil.rmtree(self.own_folder)
            except (OSError, RecursionError):
                remove_folder(self.own_folder)  # This is slower, but removes any folder.
