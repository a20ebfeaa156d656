"""A Python with this folder on its PYTHONPATH shows arena's code a system like macOS.

Other code still sees Linux, or it would look for libraries that are not here.
"""

import builtins
import os
import sys
from importlib.util import find_spec
from types import SimpleNamespace

ARENA = os.path.dirname(spec.origin) + os.sep if (spec := find_spec("arena")) else None
# Python 3.11 has none of these names on macOS.
ABSENT = {
    "fcntl": "F_ADD_SEALS F_GETPIPE_SZ F_SETPIPE_SZ",
    "os": """
        O_PATH O_TMPFILE P_PIDFD SCHED_BATCH SCHED_IDLE copy_file_range eventfd fdatasync
        memfd_create pidfd_open pipe2 posix_fadvise posix_fallocate sched_getaffinity
        sched_getscheduler sched_setaffinity sched_setscheduler splice waitid
    """,
    "resource": "RUSAGE_THREAD prlimit",
    "select": "epoll",
    "signal": "pidfd_send_signal sigtimedwait sigwaitinfo",
    "sys": "",
    "time": "CLOCK_BOOTTIME pthread_getcpuclockid",
}
real_import = builtins.__import__


class AsOnMacos:
    """This stands in for a module, and hides what only Linux has."""

    def __init__(self, module):
        vars(self).update(_module=module, _absent=ABSENT[module.__name__].split())
        if module is sys:
            vars(self).update(platform="darwin")

    def __getattr__(self, name):
        if name in self._absent:
            raise AttributeError(f"macOS has no {self._module.__name__}.{name}")
        return getattr(self._module, name)

    def __setattr__(self, name, value):
        setattr(self._module, name, value)


def adapt_psutil():
    """Show psutil the moved /proc, in place of the calls that it makes on macOS."""
    psutil = real_import("psutil")
    psutil.PROCFS_PATH = os.environ["MOVED_PROC"]

    def refuse(process):
        raise psutil.AccessDenied(process.pid)

    def without_shares(process):
        memory = process.memory_info()
        return SimpleNamespace(rss=memory.rss, uss=memory.rss - memory.shared)

    # On macOS it takes `task_for_pid`, which is mostly refused to all but root.
    psutil.Process.memory_full_info = refuse if "NOT_ROOT" in os.environ else without_shares


def import_as_on_macos(name, globals=None, *more, **options):
    if not str((globals or {}).get("__file__")).startswith(ARENA):
        return real_import(name, globals, *more, **options)
    if name == "pyseccomp":
        raise ModuleNotFoundError("pyseccomp is installed only on Linux", name=name)
    module = real_import(name, globals, *more, **options)
    if name == "psutil" and module.PROCFS_PATH == "/proc":
        adapt_psutil()
    return AsOnMacos(module) if name in ABSENT else module


if ARENA:
    builtins.__import__ = import_as_on_macos
