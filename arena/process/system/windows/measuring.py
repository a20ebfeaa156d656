"""A bot's processes are measured here, through psutil. Windows does not count waits for a core."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf
from typing import Any

import psutil

from arena.process.usage import Usage

assert sys.platform == "win32"

KNOWS_WAITS = False
# Windows charges a whole tick of 16 ms to whichever thread it finds running, so a short spell of
# work can be overstated by several.
_CPU_ERROR = 0.1


def _readings(pids: Iterable[int]) -> Iterator[tuple[Any, Any]]:
    """Yield the processor times and the memory of each of these processes that is still there."""
    for pid in pids:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            yield process.cpu_times(), process.memory_info()


def measure(pids: list[int]) -> Usage:
    """Measure these processes."""
    readings = list(_readings(pids))
    cpu = sum(times.user + times.system for times, _ in readings)
    resident = sum(memory.wset for _, memory in readings)
    return Usage(cpu=cpu, resident=resident, threads={}, pids=pids, cpu_error=_CPU_ERROR)


def read_clocks(pids: Iterable[int]) -> float:
    """Return infinity, since no exact clock of another process can be read."""
    return inf


def peak_resident(usage: Usage, limit: int) -> int:
    """Return the bytes in use, or the most that one of the processes ever held if that is more.

    The quick sum in `usage` counts a page once for each process that shares it. If that is over
    `limit`, no process is charged for more than its private memory.
    """
    memories = [memory for _, memory in _readings(usage.pids)]
    in_use = usage.resident
    if in_use > limit:
        in_use = sum(min(memory.wset, memory.private) for memory in memories)
    return max([in_use, *(int(memory.peak_wset) for memory in memories)])
