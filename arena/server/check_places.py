"""These rules say which checks may run side by side, so that slow ones never hold up quick ones.

A new check needs one of the places for quick checks, and only while it computes. One that waits,
as for a build that sleeps, needs only memory. One that has computed for long is heavy, and needs
one of the places for heavy checks. If none is free, it is stopped, and starts again when one is.
"""

from collections.abc import Collection
from typing import NamedTuple, Self

from arena.process.machine import usable_memory, usual_workers

# With the league's worker, eight programs may share a core. A move may take ten times its limit.
_QUICK_PLACES_A_CORE = 4
_HEAVY_PLACES_A_CORE = 3
_MEMORY_SHARE = 1 / 3  # The part of the machine's memory for all checks together.
_MOST_CHECKS = 64
# Each core takes on one check in so many seconds, so that a crowd does not slow down its first.
_HEAD_START_SECONDS = 1.0


class Load(NamedTuple):
    """A load is what one running check asks of the machine."""

    upload_id: int
    age: float  # The seconds since it began.
    memory: int  # The resident bytes of all its processes.
    is_computing: bool
    is_heavy: bool
    seconds_computed: float = 0.0  # The processor time of all its processes.


class Places(NamedTuple):
    """Places are the room that a machine has for checks."""

    quick: int
    heavy: int
    memory: float
    checks: int = _MOST_CHECKS
    cores: int = 1

    @classmethod
    def of_this_machine(cls) -> Self:
        cores = usual_workers()
        return cls(
            quick=_QUICK_PLACES_A_CORE * cores,
            heavy=_HEAVY_PLACES_A_CORE * cores,
            memory=_MEMORY_SHARE * usable_memory(),
            cores=cores,
        )

    def admit_new(self, running: Collection[Load], waiting: int = 1) -> bool:
        """Tell whether one of so many `waiting` uploads may start its first check.

        Older checks must make way if memory then runs out.
        """
        light = [load for load in running if load.is_computing and not load.is_heavy]
        if len(light) >= self.quick or len(running) > self.checks:
            return False
        # A crowd fills the cores, so there only processor time shows that a check is a long one.
        # More checks at once would end no sooner, and would starve the games.
        is_crowd = waiting > self.quick
        ages = [load.seconds_computed if is_crowd else load.age for load in light]
        return sum(age < _HEAD_START_SECONDS for age in ages) < self.cores

    def admit_newest(self, running: Collection[Load], waiting: int = 1) -> bool:
        """Tell whether the newest of so many `waiting` uploads may go ahead of the queue.

        A row of endless builds keeps the quick places until each has shown itself to be heavy.
        So it has a spare place. Unless there is a crowd, it also gives no check a head start.
        """
        computing = sum(load.is_computing and not load.is_heavy for load in running)
        may_start = computing == self.quick or (computing < self.quick and waiting <= self.quick)
        return may_start and len(running) <= self.checks

    def admit_heavy(self, running: Collection[Load], memory: int) -> bool:
        """Tell whether a heavy check may start again, which held `memory` when it was stopped."""
        return not running or (
            sum(load.is_heavy for load in running) < self.heavy
            and len(running) < self.checks
            and memory + sum(load.memory for load in running) <= self.memory
        )

    def one_too_many(self, running: Collection[Load]) -> Load | None:
        """Return a check that must stop, if there is no room for all. A lone one always stays."""
        heavy = [load for load in running if load.is_heavy]
        if len(heavy) > self.heavy:
            return min(heavy, key=lambda load: load.age)  # It has the least work to lose.
        is_full = len(running) > self.checks or sum(load.memory for load in running) > self.memory
        if is_full and len(running) > 1:
            return max(running, key=lambda load: load.memory * load.age)
        return None
