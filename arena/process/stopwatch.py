"""How much of the time that has passed is a bot's own."""

from arena.common.errors import MachineError
from arena.process.usage import Thread, Usage, own_wait

_NEW_THREAD = Thread(0, 0.0, False)
_USUAL_GAP = 0.07  # The referee looks far more often than this.
_PAUSE = 1.0


def ceiling(limit: float) -> float:
    """The wall-clock time after which a move is late however busy the machine was."""
    return 10 * limit + 1


class Stopwatch:
    """Times one move: the time that passed, less what the bot spent waiting for a core or for
    the referee, but never less than the processor time of all its threads and children.

    That floor is why a bot gains nothing by making its own threads wait for each other.
    """

    def __init__(
        self, started: float, before: Usage, cpu_since: float, referee_wait: float
    ) -> None:
        """`before` was measured a little earlier; the bot has used up to `cpu_since` since."""
        self.started = self._looked = started
        self._cpu_at_start = before.cpu + cpu_since
        self._threads = before.threads
        self._referee_wait = referee_wait
        self._excused = 0.0
        self._waiting_since: dict[int, float] = {}
        self.cpu = 0.0

    def excuse(self, seconds: float) -> None:
        self._excused += seconds

    def allow_for_pause(self, now: float) -> None:
        """If the referee has stood still since it last looked, so may the bot have. After a long
        pause the bot's own sense of time is gone too, and the game cannot go on."""
        if (gap := now - self._looked) > _USUAL_GAP:
            gap -= own_wait() - self._referee_wait
            if gap > _PAUSE:
                raise MachineError("the machine was paused during a move; no bot is to blame")
            if gap > _USUAL_GAP:
                self.started += gap

    def read(self, now: float, usage: Usage, *, spoke: bool, answered: bool = False) -> float:
        """The least that the bot can have used by `now`. `usage` is measured just after that.

        If the bot `spoke` since the last reading, it may have been waiting to be heard.
        """
        waiting_since = {}
        for tid, thread in usage.threads.items():
            earlier = self._threads.get(tid, _NEW_THREAD)
            self._excused += thread.waited - earlier.waited
            if thread.runnable and not answered:
                # Its present wait is not in the counters yet. It began after the thread last ran.
                since = self._waiting_since.get(tid) if thread.ran == earlier.ran else None
                waiting_since[tid] = since or self._looked
        referee_wait = own_wait()
        if spoke:
            self._excused += referee_wait - self._referee_wait
        self._threads, self._waiting_since = usage.threads, waiting_since
        self._looked, self._referee_wait = now, referee_wait
        passed = now - self.started
        uncounted = now - min(waiting_since.values(), default=now)
        self.cpu = max(self.cpu, min(usage.cpu - self._cpu_at_start, passed))
        return max(self.cpu, passed - self._excused - uncounted)
