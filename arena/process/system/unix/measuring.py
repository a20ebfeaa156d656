"""A bot's processes are measured here: their processor time, memory, and waits for a core."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from math import inf

from arena.process.usage import Thread, Usage

assert sys.platform != "win32"

_PAGE = os.sysconf("SC_PAGE_SIZE")
_TICK = 1 / os.sysconf("SC_CLK_TCK")
# These are the positions in what `_stat_fields` returns. proc(5) numbers each three higher.
_STATE = 0
_CHILDREN_USER_TICKS = 13
_CHILDREN_SYSTEM_TICKS = 14
_THREAD_COUNT = 17
_RESIDENT_PAGES = 21


def _read(path: str) -> bytes:
    """Read a small file of /proc, with fewer system calls than `open` would make."""
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 8192)
    finally:
        os.close(file)


def _stat_fields(path: str) -> list[bytes]:
    """Return a `stat` file's fields from the third on. The second, a name, may hold anything."""
    return _read(path).rpartition(b")")[2].split(maxsplit=22)


def read_clocks(pids: Iterable[int]) -> float:
    """Return the seconds of processor time that these processes have used, finished threads too.

    The result is infinite if one of the processes has gone.
    """
    total = 0.0
    try:
        for pid in pids:
            total += time.clock_gettime(~pid << 3 | 2)  # clock_getcpuclockid gives this id.
    except OSError:
        return inf
    return total


def measure_from_proc(root: int) -> Usage:
    """Measure the process `root` and all its descendants through Linux's /proc."""
    finished_children = clocks = 0.0
    resident = 0
    threads = {}
    pids = [root]
    for pid in pids:  # The list grows as children are found.
        with suppress(OSError, IndexError, ValueError):  # Any process may end while it is read.
            fields = _stat_fields(f"/proc/{pid}/stat")
            resident += int(fields[_RESIDENT_PAGES]) * _PAGE
            ticks = int(fields[_CHILDREN_USER_TICKS]) + int(fields[_CHILDREN_SYSTEM_TICKS])
            finished_children += ticks * _TICK
            if (clock := read_clocks((pid,))) < inf:
                clocks += clock
            has_one_thread = fields[_THREAD_COUNT] == b"1"
            thread_ids = [pid] if has_one_thread else map(int, os.listdir(f"/proc/{pid}/task"))
            for thread_id in thread_ids:
                task = f"/proc/{pid}/task/{thread_id}"
                with suppress(OSError, IndexError, ValueError):
                    thread_fields = fields if thread_id == pid else _stat_fields(f"{task}/stat")
                    runnable = thread_fields[_STATE] == b"R"
                    pids += map(int, _read(f"{task}/children").split())
                    ran, waited, _ = _read(f"{task}/schedstat").split()
                    threads[thread_id] = Thread(int(ran), int(waited) / 1e9, runnable)
    return Usage(finished_children + clocks, resident, threads, pids, clocks)


def measure_portably(root: int) -> Usage:
    """Measure the process `root` and its descendants through psutil, which knows of no waits."""
    import psutil

    cpu = 0.0
    resident = 0
    pids = []
    with suppress(psutil.Error):
        parent = psutil.Process(root)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                pids.append(process.pid)
                times = process.cpu_times()
                cpu += times.user + times.system + times.children_user + times.children_system
                resident += process.memory_info().rss
    return Usage(cpu=cpu, resident=resident, threads={}, pids=pids)


KNOWS_WAITS = all(os.path.exists(f"/proc/thread-self/{name}") for name in ("schedstat", "children"))
measure = measure_from_proc if KNOWS_WAITS else measure_portably


def peak_resident(usage: Usage, limit: int) -> int:
    """Return the bytes in use, or the most that one of the processes ever held if that is more.

    The quick sum in `usage` counts a page once for each process that shares it. If that is over
    `limit`, a slower way counts each page once.
    """
    in_use = usage.resident
    if in_use > limit:
        count_once = _proportional_size_from_proc if KNOWS_WAITS else _proportional_size_portably
        in_use = count_once(usage.pids)
    return max([in_use, *(_size_in(f"/proc/{pid}/status", b"VmHWM") for pid in usage.pids)])


def _proportional_size_from_proc(pids: list[int]) -> int:
    """Return the bytes that these processes hold, with a shared page split between its users.

    A process that hides its share is charged for all its resident memory.
    """
    return sum(
        _size_in(f"/proc/{pid}/smaps_rollup", b"Pss") or _size_in(f"/proc/{pid}/status", b"VmRSS")
        for pid in pids
    )


def _proportional_size_portably(pids: list[int]) -> int:
    """Return the bytes that these processes hold, counting no shared page twice, through psutil.

    A process that hides its share, as most do on macOS, is charged for all its resident memory.
    """
    import psutil

    memories = []
    hidden = 0
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            try:
                memories.append(process.memory_full_info())
            except psutil.AccessDenied:
                hidden += process.memory_info().rss
    shares = sum(getattr(memory, "pss", memory.uss) for memory in memories)
    # Processes always share something. A system that shows no sharing does not know of it.
    if shares > 0.99 * sum(memory.rss for memory in memories):
        shares = max(memory.rss for memory in memories)
    return hidden + int(shares)


def _size_in(path: str, key: bytes) -> int:
    """Return the bytes that a file of /proc gives on its line `key: N kB`, or 0 if it has none."""
    try:
        return int(_read(path).split(b"\n%b:" % key)[1].split()[0]) << 10
    except (OSError, IndexError):
        return 0
