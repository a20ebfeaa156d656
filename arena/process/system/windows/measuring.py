"""A bot's processes are measured here. Windows does not count waits for a core."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf
from typing import Any

import psutil

from arena.process.system.windows import jobs
from arena.process.usage import Usage

assert sys.platform == "win32"

KNOWS_WAITS = False
# Windows charges a whole tick of 16 ms to whichever thread it finds running, so a short spell of
# work can be overstated by several.
_CPU_ERROR = 0.1


def _memories(pids: Iterable[int]) -> Iterator[Any]:
    """Yield psutil's figures for the memory of each of these processes that is still there."""
    for pid in pids:
        with suppress(psutil.Error, OSError):
            yield psutil.Process(pid).memory_info()


def measure(job: jobs.Job) -> Usage:
    """Measure the processes of a job."""
    pids = job.pids()
    resident = sum(memory.rss for memory in _memories(pids))
    return Usage(job.cpu_seconds(), resident, threads={}, pids=pids, cpu_error=_CPU_ERROR)


def read_clocks(pids: Iterable[int]) -> float:
    """Return infinity, since no exact clock of another process can be read."""
    return inf


def peak_resident(usage: Usage, limit: int) -> int:
    """Return the bytes in use, or the most that one of the processes ever held if that is more.

    The quick sum in `usage` counts a page once for each process that shares it. If that is over
    `limit`, no process is charged for more than its own commit, which psutil calls `vms`.
    """
    memories = list(_memories(usage.pids))
    in_use = usage.resident
    if in_use > limit:
        in_use = sum(min(memory.rss, memory.vms) for memory in memories)
    return max([in_use, *(int(memory.peak_wset) for memory in memories)])
