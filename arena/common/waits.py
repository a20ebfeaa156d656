"""A fair clock leaves out the time that a thread has waited for a core. That is read here."""

import os

_OWN_COUNTERS = "/proc/thread-self/schedstat"
_HAS_COUNTERS = os.path.exists(_OWN_COUNTERS)


def own_wait() -> float:
    """Return the seconds that the calling thread has waited for a core, or 0 if that is unknown."""
    if not _HAS_COUNTERS:
        return 0.0
    with open(_OWN_COUNTERS, "rb", buffering=0) as counters:
        return int(counters.read(200).split()[1]) / 1e9
