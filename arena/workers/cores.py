"""Each worker claims a core of its own."""

import os
import random
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def own_core(wanted: bool) -> Iterator[None]:
    """Pin this process and its future children to a core that no other arena worker has.

    A message between processes on one core is several times faster than between two. The claim
    is a socket's name in the kernel, which all users see and which dies with its process. If
    no core is free, or pinning is not `wanted`, the process stays unpinned.
    """
    if sys.platform != "linux" or not wanted:
        yield
        return
    allowed = os.sched_getaffinity(0)
    with socket.socket(socket.AF_UNIX) as claim:
        # Containers cannot see each other's claims, so they should not all start from core 0.
        for core in random.sample(sorted(allowed), len(allowed)):
            with suppress(OSError):
                claim.bind(f"\0arena-core-{core}")
                os.sched_setaffinity(0, {core})
                break
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)
