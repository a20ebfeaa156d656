"""A monitor watches a bot's processes for too much memory, and for computing out of turn."""

from math import inf
from time import perf_counter

from arena.common.side_threads import check_abandoned
from arena.common.waits import own_wait
from arena.process.child import Child
from arena.process.stopwatch import Stopwatch
from arena.process.system import peak_resident, read_clocks
from arena.process.usage import NOTHING, Usage

LOOK_EVERY = 0.05  # The seconds between looks at a bot that is not on the move.
_MEASURE_EVERY = 0.5  # The most seconds between full measurements of a bot that is at all busy.
_AFTER_AN_ANSWER = 0.001  # The seconds that bots use, in all, on their way back to reading.
# Processor time out of turn is forgiven at this rate, and up to this much in one burst.
_IDLE_SHARE = 0.1
_IDLE_BURST = 0.02
_NETWORK_BURST = 0.5  # A large client library tidies up, and collects its garbage, after an answer.


class ResourceMonitor:
    """A monitor enforces one bot's memory limit, and stops a bot that ponders between its turns.

    `memory` is the limit in bytes, and `limit` is the seconds that a typical move may take. A full
    measurement reads /proc, and is slow. A look may instead read only the processor clocks.
    """

    def __init__(self, child: Child, memory: int, limit: float, cores: int = 1) -> None:
        """Watch `child`, which may keep so many `cores` busy while it is on the move."""
        self.peak_memory = 0  # The most bytes that the bot has been seen to hold.
        self.ponders = False  # True once the bot has been seen computing out of turn.
        self.on_move = False
        self.looked = perf_counter()  # The time of the last look or measurement.
        self.look_by = 0.0  # A move that starts after this time needs `wake` first.
        self.in_turn = 0.0  # The seconds on the move since the last measurement.
        self._child = child
        self._memory = memory
        self._cores = cores
        # Measuring before every move would cost more than the move. An old measurement
        # can only favour the bot, and by no more than its age.
        self._max_age = min(LOOK_EVERY, limit / 20)
        self._max_age_in_a_wait = min(_MEASURE_EVERY, limit / 20)
        self._measured = self.looked  # The time of the last measurement.
        self._usage = NOTHING  # The last measurement.
        self._referee_wait = own_wait()
        self._out_of_turn = 0.0  # The processor seconds out of turn that are not yet forgiven.
        self._marked_clocks = 0.0  # The clocks at the last measurement or `had_a_core_for`.
        self._marked_in_turn = 0.0  # The part of `in_turn` that those clocks cover.

    @property
    def over_memory(self) -> bool:
        return self.peak_memory > self._memory

    def stopwatch(self, started: float) -> Stopwatch:
        """Return a stopwatch for a move that began at the time `started`."""
        has_network = self._child.has_network
        # Each thread counts its own waits, and this move may have a thread of its own.
        referee_wait = own_wait() if has_network else self._referee_wait
        return Stopwatch(started, self._usage, self.in_turn, referee_wait, self._cores, has_network)

    def measure(self, *, after_quick_moves: bool = False) -> Usage:
        """Take a full measurement of the bot, update its peak memory, and return its usage.

        A bot with `network` that sleeps through its move mostly gets its last measurement again.
        """
        if self._child.has_network and self.on_move:
            check_abandoned()
            if self._has_slept_since_measured():
                return self._usage
        usage = self._child.usage()
        # Quick moves leave no time to fill memory and free it again.
        if usage.resident != self._usage.resident or not after_quick_moves:
            self.peak_memory = max(self.peak_memory, peak_resident(usage, self._memory))
        self._usage = usage
        self._referee_wait = own_wait()
        self._marked_clocks = usage.clocks
        self.in_turn = self._marked_in_turn = 0.0
        self.looked = self._measured = perf_counter()
        self.look_by = 0.0 if self.ponders or self.over_memory else self.looked + self._max_age
        return usage

    def _has_slept_since_measured(self) -> bool:
        """Return whether the last measurement is recent, and the bot has not run since."""
        is_recent = perf_counter() < self._measured + self._max_age_in_a_wait
        return is_recent and 0 < self._usage.clocks == read_clocks(self._usage.pids)

    def had_a_core_for(self, seconds: float) -> bool:
        """Return whether the bot computed all through the move that has just taken `seconds`.

        If it did so on all its cores, it never waited for one, and the wall clock is fair to it.
        """
        if not self._usage.clocks:
            return False
        clocks = read_clocks(self._usage.pids)
        in_earlier_moves = self.in_turn - self._marked_in_turn
        computed = (clocks - self._marked_clocks) / self._cores - in_earlier_moves
        self._marked_clocks = clocks
        self._marked_in_turn = self.in_turn + seconds
        return 0.95 * seconds < computed < inf

    def _last_measurement_will_do(self, now: float) -> bool:
        """Return whether the clocks show that the bot has done nothing since but make quick moves.

        They cost a hundredth of a measurement. But they miss a new child, so any use at all is
        measured before long.
        """
        if self.ponders or self.over_memory or not self._usage.clocks:
            return False
        used = read_clocks(self._usage.pids) - self._usage.clocks
        if not (used or self.in_turn):
            return True
        is_recent = self.in_turn < self._max_age and now < self._measured + _MEASURE_EVERY
        return is_recent and used < self.in_turn * self._cores + _AFTER_AN_ANSWER

    def inspect(self) -> None:
        """Look at a bot between turns. Kill it if it is over its memory; stop it if it ponders."""
        now = perf_counter()
        if self._last_measurement_will_do(now):
            self.looked = now
            self.look_by = now + self._max_age
            self._referee_wait = own_wait()
            return
        cpu_accounted_for = self._usage.cpu + self.in_turn * self._cores
        measured_before = self._measured
        unexplained = self.measure(after_quick_moves=self.in_turn > 0).cpu - cpu_accounted_for
        forgiven = _IDLE_SHARE * min(self.looked - measured_before, _MEASURE_EVERY)
        self._out_of_turn = max(0.0, self._out_of_turn + unexplained - forgiven)
        burst = _NETWORK_BURST if self._child.has_network else _IDLE_BURST
        if self.over_memory:  # The fault is raised at its next turn, whatever the timing.
            self._child.kill(self._usage.pids)
        elif self.ponders or self._out_of_turn > burst + self._usage.cpu_error:
            self.restrain()

    def restrain(self) -> None:
        """Stop the bot's processes, and mark it to be stopped after each of its later turns."""
        self.ponders = True
        self.look_by = 0.0
        self._child.pause(self._usage.pids)

    def wake(self) -> None:
        """Prepare for the bot's turn: inspect it if that is due, and resume it if it is stopped."""
        if perf_counter() > self.looked + self._max_age:
            self.inspect()
        if self.ponders:
            self._child.resume(self._usage.pids)
