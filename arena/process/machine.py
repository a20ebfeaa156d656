"""The cores and the memory that this process may use. A container may allow less than it shows."""

import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")
_WORKER_MEMORY = 256 * 2**20  # With a table of ordinary bots.


def _limits(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in the named files, for each group that holds this process and sets them."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # Version 2 names none.
            group = Path(path.lstrip("/"))
            for folder in (CGROUPS / controllers / one for one in (group, *group.parents)):
                with suppress(OSError, ValueError):  # No limit is `max`, or -1.
                    numbers = [
                        int(n) for name in names for n in (folder / name).read_text().split()
                    ]
                    if min(numbers) > 0:
                        yield numbers


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    quotas = [*_limits("cpu", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return max(1, min([cores, *(quota // period for quota, period in quotas)]))


def usable_memory() -> int:
    caps = [*_limits("memory", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min(
        [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *(cap for (cap,) in caps)]
    )


def usable_tasks() -> int:
    """Processes and threads."""
    own = resource.getrlimit(resource.RLIMIT_NPROC)[0]
    caps = [cap for (cap,) in _limits("pids", "pids.max")]
    return min([2**15 if own == resource.RLIM_INFINITY else own, *caps])


def usual_workers() -> int:
    return max(1, min(usable_cores(), usable_memory() // _WORKER_MEMORY))


def out_of_memory_kills() -> int:
    """How many processes the kernel has ended for want of memory."""
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_text().split("\noom_kill ")[1].split()[0])
    return 0
