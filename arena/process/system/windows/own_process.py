"""These functions ask about arena's own processes, and set them up."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from arena.common.errors import ArenaError
from arena.process.system.windows import kernel

assert sys.platform == "win32"

# With these, Popen's child has a hidden console of its own, and so gets no Ctrl-C. With no console
# at all, any child of its own would open a window.
DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
MOST_WORKERS = 61  # One wait takes 64 handles, and Python keeps some for itself.


def require_unix(purpose: str) -> None:
    """Raise the ArenaError that says that `purpose` does not work on Windows."""
    raise ArenaError(
        f"{purpose} needs Linux or macOS. On Windows, run it inside WSL: `wsl --install` sets it up"
    )


def is_root() -> bool:
    return False


def physical_memory() -> int:
    """Return the bytes of memory that the machine has."""
    return psutil.virtual_memory().total


def most_tasks() -> int | None:
    """Return None, since Windows sets no limit on a user's processes and threads."""
    return None


def most_open_files() -> int | None:
    """Return None, since the pipes to children count against no limit."""
    return None


def keep_to_cores(cores: set[int]) -> bool:
    """Keep this process and its future children to these cores, and tell whether that could be."""
    process = psutil.Process()
    if not cores <= set(process.cpu_affinity()):
        return False
    process.cpu_affinity(sorted(cores))
    return True


@contextmanager
def starting_worker() -> Iterator[None]:
    """Ignore Ctrl-C meanwhile, so that a process that starts inherits this and cannot die of it."""
    kernel.SetConsoleCtrlHandler(None, True)
    try:
        yield
    finally:
        kernel.SetConsoleCtrlHandler(None, False)


def ignore_interrupts() -> None:
    """Make this worker ignore Ctrl-C and Ctrl-Break, and leave them to the runner."""
    for number in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(number, signal.SIG_IGN)


def readable(connections: list[Any], seconds: float) -> list[Any]:
    """Wait for so long at most, and return those of the connections that have news."""
    from multiprocessing.connection import wait

    if not connections:  # Windows would not wait at all.
        time.sleep(seconds)
    try:
        return list(wait(connections, seconds))
    except InterruptedError:  # Ctrl-C is being held back.
        return []
