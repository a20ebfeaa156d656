"""These functions say how many cores and how much memory this process may use.

A container may allow less than the machine has, so its control groups are read too.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.process import system

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
_WORKER_MEMORY = 256 * 2**20  # The bytes that a worker needs, with a table of ordinary bots.
_TASKS_IF_UNLIMITED = 2**15


def _cgroup_folders(controller: str) -> Iterator[Path]:
    """Yield the folder of each control group that holds this process, and those of its parents."""
    if not OWN_CGROUPS.exists():
        return
    for line in OWN_CGROUPS.read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # Version 2 names none.
            innermost = Path(path.lstrip("/"))
            for group in (innermost, *innermost.parents):
                yield CGROUPS / controllers / group


def _cgroup_limits(controller: str, *names: str) -> Iterator[list[int]]:
    """Yield the numbers in the named files, for each control group that sets a limit there."""
    for folder in _cgroup_folders(controller):
        with suppress(OSError, ValueError):  # A group that sets no limit has `max`, or -1.
            numbers = [int(word) for name in names for word in (folder / name).read_text().split()]
            if min(numbers) > 0:
                yield numbers


def usable_cores() -> int:
    """Return how many whole cores this process may keep busy, which is at least one."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    quotas = [
        *_cgroup_limits("cpu", "cpu.max"),
        *_cgroup_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return max(1, min([cores, *(quota // period for quota, period in quotas)]))


def usable_memory() -> int:
    """Return how many bytes of memory this process and its children may use."""
    caps = [
        *_cgroup_limits("memory", "memory.max"),
        *_cgroup_limits("memory", "memory.limit_in_bytes"),
    ]
    return min([system.physical_memory(), *(cap for (cap,) in caps)])


def usable_tasks() -> int:
    """Return how many processes and threads may exist at once."""
    user_limit = system.most_tasks() or _TASKS_IF_UNLIMITED
    return min([user_limit, *(cap for (cap,) in _cgroup_limits("pids", "pids.max"))])


def usual_workers(cores_each: int = 1) -> int:
    """Return the default number of workers: as many as the cores and the memory allow."""
    by_memory = usable_memory() // _WORKER_MEMORY
    return max(1, min(usable_cores() // cores_each, by_memory, system.MOST_WORKERS))


def out_of_memory_kills() -> int:
    """Return how many processes the kernel has ended for want of memory, or 0 if it cannot say."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_text().split("\noom_kill ")[1].split()[0])
    return 0
