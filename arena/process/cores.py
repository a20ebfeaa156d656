"""Each worker claims cores of its own, and may ask for long turns on them. Both need Linux."""

import os
import random
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def own_core(wanted: bool, count: int = 1) -> Iterator[Callable[[int], None]]:
    """Pin this process and its future children to `count` cores that no other arena worker has.

    A message between processes on one core is several times faster than between two. If too few
    cores are free, or pinning is not `wanted`, the process stays unpinned. The function that is
    yielded keeps it to so many of its cores, for a division whose games get fewer.
    """
    if sys.platform != "linux" or not wanted:
        yield lambda _: None
        return
    allowed = os.sched_getaffinity(0)
    with ExitStack() as claims:
        cores = _claim(allowed, count, claims)

        def use(number: int) -> None:
            """Pin this process to so many of the claimed cores."""
            with suppress(OSError):  # A container may lose a core while it runs.
                os.sched_setaffinity(0, cores[:number] or allowed)

        use(count)
        try:
            yield use if count > 1 else lambda _: None
        finally:
            os.sched_setaffinity(0, allowed)


def _claim(allowed: set[int], count: int, claims: ExitStack) -> list[int]:
    """Claim `count` of the allowed cores until `claims` is closed, or none if too few are free.

    A claim is a socket's name in the kernel, which all users see and which dies with its process.
    """
    if sys.platform != "linux":
        return []
    cores = []
    claim = claims.enter_context(socket.socket(socket.AF_UNIX))
    # Containers cannot see each other's claims, so they should not all start from core 0.
    for core in random.sample(sorted(allowed), len(allowed)):
        with suppress(OSError):
            claim.bind(f"\0arena-core-{core}")
            cores.append(core)
            if len(cores) == count:
                return cores
            claim = claims.enter_context(socket.socket(socket.AF_UNIX))
    claims.close()
    return []


def favour_throughput() -> None:
    """Keep this process, its workers and their engines from taking a core as soon as they wake.

    A worker then reads a short search's lines in one go, and does not interrupt it for each. It
    may hear of a move a little later, so this is only for games without clocks.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # Some containers forbid it.
            if os.sched_getscheduler(0) == os.SCHED_OTHER:  # A policy of the user's choice stays.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
