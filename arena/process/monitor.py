"""Keeping an eye on a bot's processes: their memory, and any computing out of turn."""

import signal
from math import inf
from time import monotonic

from arena.process.child import Child
from arena.process.stopwatch import Stopwatch
from arena.process.usage import NOTHING, Usage, own_wait, peak_resident, read_clocks

LOOK_EVERY = 0.05
_MEASURE_EVERY = 0.5
_AFTER_AN_ANSWER = 0.001  # What bots use, in all, on their way back to reading.
# Processor time out of turn is forgiven at this rate, and up to this much in one burst.
_IDLE_SHARE = 0.1
_IDLE_BURST = 0.02


class ResourceMonitor:
    def __init__(self, child: Child, memory: int, limit: float) -> None:
        """`limit` is a typical move's."""
        self.peak_memory = 0
        self.ponders = False  # Seen computing out of turn, and so stopped between turns.
        self.on_move = False
        self.looked = self._measured = monotonic()
        self.look_by = 0.0  # A move that starts after this needs `wake` first.
        self.in_turn = 0.0  # Time on the move since the last measurement.
        self._child = child
        self._memory = memory
        # Measuring before every move would cost more than the move. An old measurement
        # can only favour the bot, and by no more than its age.
        self._max_age = min(LOOK_EVERY, limit / 20)
        self._usage = NOTHING
        self._referee_wait = own_wait()
        self._out_of_turn = 0.0
        self._mark = (0.0, 0.0)  # Its clocks when they were last read, and `in_turn` then.

    @property
    def over_memory(self) -> bool:
        return self.peak_memory > self._memory

    def stopwatch(self, started: float) -> Stopwatch:
        return Stopwatch(started, self._usage, self.in_turn, self._referee_wait)

    def measure(self, *, after_quick_moves: bool = False) -> Usage:
        usage = self._child.usage()
        # Quick moves leave no time to fill memory and free it again.
        if usage.resident != self._usage.resident or not after_quick_moves:
            self.peak_memory = max(self.peak_memory, peak_resident(usage, self._memory))
        self._usage, self.in_turn, self._referee_wait = usage, 0.0, own_wait()
        self._mark = (usage.clocks, 0.0)
        self.looked = self._measured = monotonic()
        self.look_by = 0.0 if self.ponders or self.over_memory else self.looked + self._max_age
        return usage

    def had_a_core_for(self, seconds: float) -> bool:
        """Whether it has computed all through a move that took so long, so that the wall clock is
        fair to it."""
        if not self._usage.clocks:
            return False
        (clocks, in_turn), now = self._mark, read_clocks(self._usage.pids)
        self._mark = (now, self.in_turn + seconds)
        return 0.95 * seconds < now - clocks - (self.in_turn - in_turn) < inf

    def _has_only_moved(self, now: float) -> bool:
        """Whether the clocks, which cost a hundredth of a measurement, show that the last one will
        still do. They miss a new child, so any use at all is measured before long."""
        if self.ponders or self.over_memory or not self._usage.clocks:
            return False
        used = read_clocks(self._usage.pids) - self._usage.clocks
        if not (used or self.in_turn):
            return True
        is_recent = self.in_turn < self._max_age and now < self._measured + _MEASURE_EVERY
        return is_recent and used < self.in_turn + _AFTER_AN_ANSWER

    def inspect(self) -> None:
        """Look at a bot that is not on the move."""
        if self._has_only_moved(now := monotonic()):
            self.looked, self.look_by = now, now + self._max_age
            self._referee_wait = own_wait()
            return
        cpu_before, measured_before = self._usage.cpu + self.in_turn, self._measured
        spare = self.measure(after_quick_moves=self.in_turn > 0).cpu - cpu_before
        forgiven = _IDLE_SHARE * min(self.looked - measured_before, _MEASURE_EVERY)
        self._out_of_turn = max(0.0, self._out_of_turn + spare - forgiven)
        if self.over_memory:  # The fault is raised at its next turn, whatever the timing.
            self._child.signal(signal.SIGKILL, self._usage.pids)
        elif self.ponders or self._out_of_turn > _IDLE_BURST:
            self.restrain()

    def restrain(self) -> None:
        """Stop the bot now, and from now on after each of its turns."""
        self.ponders, self.look_by = True, 0.0
        self._child.signal(signal.SIGSTOP, self._usage.pids)

    def wake(self) -> None:
        """Get ready for the bot's turn."""
        if monotonic() > self.looked + self._max_age:
            self.inspect()
        if self.ponders:
            self._child.signal(signal.SIGCONT, self._usage.pids)
