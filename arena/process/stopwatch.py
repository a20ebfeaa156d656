"""A stopwatch works out how much of the time that a move took is the bot's own."""

from contextvars import ContextVar

from arena.common.errors import MachineError
from arena.common.waits import own_wait
from arena.process import system
from arena.process.usage import Thread, Usage

_NEW_THREAD = Thread(ran=0, waited=0.0, runnable=False)
_USUAL_GAP = 0.07  # The referee looks at the bot far more often than once in so many seconds.
_LONGEST_PAUSE = 1.0  # After a pause of more seconds than this, the game is played again.

# This is true while a bot with `network` is at the table. Its moves may have been paid for, so
# the game goes on after any pause.
game_has_network = ContextVar("game_has_network", default=False)


def ceiling(limit: float) -> float:
    """Return the wall-clock seconds after which a move is late, however busy the machine was."""
    return 10 * limit + 1


class Stopwatch:
    """A stopwatch times one move, in seconds.

    It charges the time that passed, less what the bot spent waiting for a core or for the referee,
    but never less than the processor time of all its threads and children, divided by its cores,
    nor than that of its busiest thread. So a bot that makes its own threads wait for each other
    gets no more processor time than its cores hold, and no thread outlasts the clock.
    """

    def __init__(
        self,
        started: float,
        before: Usage,
        in_turn: float,
        referee_wait: float,
        cores: int = 1,
        has_network: bool = False,
    ) -> None:
        """Time a move that began at `started`.

        `before` is the bot's usage a little earlier, and it has been on the move for `in_turn`
        since. `referee_wait` is what `own_wait` gave at the last look.
        """
        self.started = started  # The `ceiling` counts from this time.
        self._charged_from = started
        self._looked = self._measured = started  # The times of the last look, and the last news.
        self._has_network = has_network
        self._before = before
        self._in_turn = in_turn
        self._cores = cores
        self._usage = before
        self._least = 0.0  # The last reading.
        self._referee_wait = referee_wait
        self._earlier_wait = referee_wait  # What `own_wait` gave at the look before the last.
        self._excused = 0.0
        self._waiting_since: dict[int, float] = {}  # The start of each thread's present wait.
        self.cpu = 0.0  # The processor time of the move so far, for each of its cores.

    def excuse(self, seconds: float) -> None:
        """Leave out so many seconds that were not the bot's doing."""
        self._excused += seconds

    def allow_for_pause(self, now: float) -> None:
        """Leave out any time since the last look in which the whole machine seems to have stopped.

        If the referee stood still without waiting for a core, so may the bot have. After a long
        pause the bot's own sense of time is gone too, so MachineError is raised, unless a bot at
        the table has `network`.
        """
        if (gap := now - self._looked) > _USUAL_GAP:
            referee_wait = own_wait()
            # The referee may have lost its core in the middle of the last look. That wait is part
            # of the gap, although the look has already counted it.
            is_long = gap - (referee_wait - self._earlier_wait) > _LONGEST_PAUSE
            gap -= referee_wait - self._referee_wait
            if is_long and not (self._has_network or game_has_network.get()):
                raise MachineError("the machine was paused during a move; no bot is to blame")
            if gap > _USUAL_GAP:
                # Where waits are not counted, a busy machine makes every gap look like a short
                # pause. The ceiling must still come.
                self.started += gap if system.KNOWS_WAITS or is_long else 0
                self._charged_from += gap

    def read(self, now: float, usage: Usage, *, spoke: bool, answered: bool = False) -> float:
        """Return the least time that the bot can have used by `now`.

        `usage` must be measured just after `now`. If the bot `spoke` since the last reading, it may
        have been waiting to be heard. Once it has `answered`, a wait that is still going on is no
        part of the move. A bot with `network` may come with its last measurement again, which
        does not show whether it has since begun to wait for a core, and so adds nothing.
        """
        referee_wait = own_wait()
        if spoke:
            self._excused += referee_wait - self._referee_wait
        self._earlier_wait, self._referee_wait = self._referee_wait, referee_wait
        self._looked = now
        if usage is self._usage and self._has_network:
            return self._least
        waiting_since = {}
        for thread_id, thread in usage.threads.items():
            earlier = self._usage.threads.get(thread_id, _NEW_THREAD)
            self._excused += thread.waited - earlier.waited
            if thread.runnable and not answered:
                # Its present wait is not in the counters yet. It began after the thread last ran.
                since = self._waiting_since.get(thread_id) if thread.ran == earlier.ran else None
                waiting_since[thread_id] = since or self._measured
        self._usage = usage
        self._waiting_since = waiting_since
        self._measured = now
        passed = now - self._charged_from
        present_wait = now - min(waiting_since.values(), default=now)
        self.cpu = max(self.cpu, min(self._computed(usage) - self._in_turn, passed))
        self._least = max(self.cpu, passed - self._excused - present_wait)
        if self._has_network:  # Dozens of such bots may share a core, as they all start.
            self.started = now - self._least
        return self._least

    def _computed(self, usage: Usage) -> float:
        """Return the least time in which the bot's cores could do its work since `before`."""
        seconds = (usage.cpu - self._before.cpu) / self._cores
        if self._cores > 1:  # One thread's work cannot be shared between cores.
            for thread_id, thread in usage.threads.items():
                earlier = self._before.threads.get(thread_id, _NEW_THREAD)
                seconds = max(seconds, (thread.ran - earlier.ran) / 1e9)
        return seconds
