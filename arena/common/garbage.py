"""This module tunes Python's garbage collector, for the processes that are arena's own."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often() -> None:
    """Spare a process most searches of its libraries' objects, as it loads them and as it ends.

    Those searches find next to nothing, and take a tenth of a short command's time.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
