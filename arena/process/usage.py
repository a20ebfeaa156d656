"""What a bot's processes are using: processor time, memory, and time spent waiting for a core."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import NamedTuple

_PAGE = os.sysconf("SC_PAGE_SIZE")
_TICK = 1 / os.sysconf("SC_CLK_TCK")


class Thread(NamedTuple):
    ran: int  # Nanoseconds on a core.
    waited: float  # Seconds ready to run without a core. A wait is added only once it is over.
    runnable: bool


class Usage(NamedTuple):
    cpu: float
    resident: int
    threads: dict[int, Thread]
    pids: list[int]
    clocks: float = 0.0  # What `read_clocks` would have given.


NOTHING = Usage(0.0, 0, {}, [])


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 8192)
    finally:
        os.close(file)


def _stat_fields(path: str) -> list[bytes]:
    """The fields of a `stat` file from the third on; the second, a name, may hold anything."""
    return _read(path).rpartition(b")")[2].split(maxsplit=22)


def read_clocks(pids: Iterable[int]) -> float:
    """Their processor time, with that of their finished threads. Infinite if one has gone."""
    total = 0.0
    try:
        for pid in pids:
            total += time.clock_gettime(~pid << 3 | 2)  # The id that clock_getcpuclockid gives.
    except OSError:
        return inf
    return total


def measure_from_proc(root: int) -> Usage:
    cpu, clocks, resident = 0.0, 0.0, 0
    threads = {}
    pids = [root]
    for pid in pids:  # The list grows as children are found.
        with suppress(OSError, IndexError, ValueError):  # Any process may end while it is read.
            fields = _stat_fields(f"/proc/{pid}/stat")
            resident += int(fields[21]) * _PAGE
            cpu += (int(fields[13]) + int(fields[14])) * _TICK  # Its finished children.
            clocks += clock if (clock := read_clocks((pid,))) < inf else 0
            for tid in [pid] if fields[17] == b"1" else map(int, os.listdir(f"/proc/{pid}/task")):
                task = f"/proc/{pid}/task/{tid}"
                with suppress(OSError, IndexError, ValueError):
                    state = fields[0] if tid == pid else _stat_fields(f"{task}/stat")[0]
                    pids += map(int, _read(f"{task}/children").split())
                    ran, waited, _ = _read(f"{task}/schedstat").split()
                    threads[tid] = Thread(int(ran), int(waited) / 1e9, state == b"R")
    return Usage(cpu + clocks, resident, threads, pids, clocks)


def measure_portably(root: int) -> Usage:
    """For systems that do not say how long a process waited for a core."""
    import psutil

    cpu, resident = 0.0, 0
    pids = []
    with suppress(psutil.Error):
        parent = psutil.Process(root)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                pids.append(process.pid)
                cpu += sum(process.cpu_times()[:4])
                resident += process.memory_info().rss
    return Usage(cpu, resident, {}, pids)


KNOWS_WAITS = all(os.path.exists(f"/proc/thread-self/{name}") for name in ("schedstat", "children"))
NO_WAITS = (
    "this system does not say how long a bot waits for a core, so clocks are wall clocks, and a"
    " busy machine can cost a bot a game; keep it idle, or allow more `time`"
)
measure = measure_from_proc if KNOWS_WAITS else measure_portably


def own_wait() -> float:
    """Seconds that the calling thread has waited for a core."""
    return int(_read("/proc/thread-self/schedstat").split()[1]) / 1e9 if KNOWS_WAITS else 0.0


def peak_resident(usage: Usage, limit: int) -> int:
    """The memory in use now, or the most that one process ever held if that is more."""
    in_use = usage.resident
    if in_use > limit and KNOWS_WAITS:
        # The quick sum counts a page once for each process that shares it; this slow one does not.
        shares = [_size_in(f"/proc/{pid}/smaps_rollup", b"Pss") for pid in usage.pids]
        hidden = [pid for pid, share in zip(usage.pids, shares, strict=True) if not share]
        in_use = sum(shares) + sum(_size_in(f"/proc/{pid}/status", b"VmRSS") for pid in hidden)
    elif in_use > limit:
        in_use = _shared_once(usage.pids)
    return max([in_use, *(_size_in(f"/proc/{pid}/status", b"VmHWM") for pid in usage.pids)])


def _shared_once(pids: list[int]) -> int:
    import psutil

    held = []
    for pid in pids:
        with suppress(psutil.Error):
            held.append(psutil.Process(pid).memory_full_info())
    shares = sum(getattr(one, "pss", one.uss) for one in held)
    # Processes always share something. A system that shows no sharing does not know of it.
    if shares > 0.99 * sum(one.rss for one in held):
        return int(max(one.rss for one in held))
    return int(shares)


def _size_in(path: str, key: bytes) -> int:
    try:
        return int(_read(path).split(b"\n%b:" % key)[1].split()[0]) << 10
    except (OSError, IndexError):
        return 0
