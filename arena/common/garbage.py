"""This module tunes Python's garbage collector, for the processes that are arena's own."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often() -> None:
    """Make this process collect garbage less often, and skip the last collection as it exits.

    Collections mostly go through the objects of imported libraries, and so free next to nothing.
    They would take a tenth of a short command's time.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
