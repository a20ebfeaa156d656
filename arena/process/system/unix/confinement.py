"""A confined Python works for its parent, and the kernel limits its time and its memory."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

assert sys.platform != "win32"

OUT_OF_TIME = (-signal.SIGPROF,)
OUT_OF_MEMORY = (-signal.SIGSEGV, -signal.SIGABRT)  # Python can crash when it is refused memory.


class Confined:
    """This is the parent's handle on a Python, which gets `far_end`'s number after its `args`."""

    def __init__(self, args: list[str], far_end: Any, memory: int, **options: Any) -> None:
        self.process = subprocess.Popen(
            [sys.executable, *args, str(far_end.fileno())],
            pass_fds=[far_end.fileno()],
            start_new_session=True,
            **options,
        )

    def allow(self, seconds: float) -> None:
        """Do nothing, since the process limits its own time."""

    def look(self) -> None:
        """Do nothing, since the kernel ends a process that is over a limit."""


def enter(number: int, memory: int) -> Any:
    """Set the confined process up, and return its connection to its parent."""
    from multiprocessing.connection import Connection

    for kind, limit in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, memory)):
        with suppress(ValueError, OSError):  # The limit is lower already, or the system lacks it.
            resource.setrlimit(kind, (limit, limit))
    # Without a handler the signal ends the process, even in the middle of one long call.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    return Connection(number)


def limit_own_time(seconds: float) -> None:
    """End the confined process after so much more processor time. With 0, lift that limit."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def has_outlived(parent: int) -> bool:
    """Tell whether the confined process's parent has died."""
    return os.getppid() != parent
