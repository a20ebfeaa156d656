"""A confined Python works for its parent, which watches its time and its memory."""

import os
import subprocess
import sys
from typing import Any

from arena.process.system.windows import jobs, measuring

assert sys.platform == "win32"

_LATE, _FULL = 124, 125
OUT_OF_TIME = (_LATE,)
# Python can crash when it is refused memory: by an access violation, a full stack or an abort.
OUT_OF_MEMORY = (_FULL, 0xC0000005, 0xC00000FD, 0xC0000409)


class Confined:
    """This is the parent's handle on a Python, which gets `far_end`'s number after its `args`."""

    def __init__(self, args: list[str], far_end: Any, memory: int, **options: Any) -> None:
        os.set_handle_inheritable(far_end.fileno(), True)
        # A virtual environment's python.exe only starts the real one, with this variable.
        options["env"] = options["env"] | {"__PYVENV_LAUNCHER__": sys.executable}
        self.process = subprocess.Popen(
            [vars(sys)["_base_executable"], *args, str(far_end.fileno())],
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": [far_end.fileno()]}),
            creationflags=subprocess.CREATE_NO_WINDOW,
            **options,
        )
        self._memory = memory
        self._most_cpu = 0.0
        self._job = jobs.Job(memory)
        self._job.add(self.process.pid)

    def __del__(self) -> None:
        if hasattr(self, "_job"):
            self._job.close()

    def allow(self, seconds: float) -> None:
        """Let the process use so much more processor time."""
        self._most_cpu = self._job.cpu_seconds() + seconds

    def look(self) -> None:
        """End the process if it is over a limit."""
        usage = measuring.measure(self._job)
        if usage.cpu > self._most_cpu:
            self._job.kill(_LATE)
        elif usage.resident > self._memory:
            self._job.kill(_FULL)


def enter(number: int, memory: int) -> Any:
    """Return the confined process's connection to its parent."""
    from multiprocessing.connection import PipeConnection

    return PipeConnection(number)


def limit_own_time(seconds: float) -> None:
    """Do nothing, since the parent watches the time."""


def has_outlived(parent: int) -> bool:
    """Return False, since the confined process ends with its parent's handle on its job."""
    return False
