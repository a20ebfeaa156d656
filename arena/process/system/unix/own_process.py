"""These functions ask about arena's own processes, and set them up."""

import os
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

assert sys.platform != "win32"

DETACHED: dict[str, Any] = {"start_new_session": True}  # With these, Popen's child gets no Ctrl-C.
MOST_WORKERS = sys.maxsize
_INTERRUPTS = (signal.SIGINT, signal.SIGTERM)


def require_unix(purpose: str) -> None:
    """Do nothing, since `purpose` works on this system."""


def is_root() -> bool:
    return os.geteuid() == 0


def physical_memory() -> int:
    """Return the bytes of memory that the machine has."""
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _soft_limit(kind: int) -> int | None:
    limit, _ = resource.getrlimit(kind)
    return None if limit == resource.RLIM_INFINITY else limit


def most_tasks() -> int | None:
    """Return how many processes and threads the user may have, or None if there is no limit."""
    return _soft_limit(resource.RLIMIT_NPROC)


def most_open_files() -> int | None:
    """Return how many files this process may have open, or None if there is no limit."""
    return _soft_limit(resource.RLIMIT_NOFILE)


def keep_to_cores(cores: set[int]) -> bool:
    """Keep this process and its future children to these cores, and tell whether that could be."""
    if sys.platform != "linux" or not cores <= os.sched_getaffinity(0):
        return False
    os.sched_setaffinity(0, cores)
    return True


@contextmanager
def starting_worker() -> Iterator[None]:
    """Keep a process that starts meanwhile from dying of Ctrl-C before `ignore_interrupts`."""
    from multiprocess import resource_tracker

    resource_tracker.ensure_running()  # Starting it would unblock the signals again.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def ignore_interrupts() -> None:
    """Make this worker ignore Ctrl-C, which reaches the whole group, and leave it to the runner."""
    for number in _INTERRUPTS:
        signal.signal(number, lambda *_: None)  # Bots would inherit SIG_IGN, but not a handler.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)


def readable(connections: list[Any], seconds: float) -> list[Any]:
    """Wait for so long at most, and return those of the connections that have news."""
    from multiprocessing.connection import wait

    return list(wait(connections, seconds))
