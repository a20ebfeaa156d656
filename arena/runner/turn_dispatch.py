"""A ladder's dispatcher shares the workers by time, so that slow games never crowd out quick ones.

While quick games wait, slow games get half of the workers, and any more are interrupted and played
again later, unless a budget has paid for them. A lone worker gives as much time to quick games as
to slow ones.
"""

from collections.abc import Callable, Iterator
from time import perf_counter

from arena.records.tables import GameRange, Table
from arena.runner.allowances import ANY_NUMBER, Allowances
from arena.runner.backlog import Processes
from arena.runner.dispatch import BATCH_SECONDS, MAX_RANGES_IN_BATCH, Dispatcher, Finished
from arena.runner.source import RoundSource
from arena.workers.jobs import Pool, Reply

_OVERRUN_SECONDS = 3.0  # A worker that finishes no game for so long has met a slow one.
_WORKER_START_SECONDS = 2.0  # A worker gets so much longer for its first game.
_HEAD_START_SECONDS = 30.0  # How far quick games get ahead of slow ones, on a lone worker.


class TurnDispatcher(Dispatcher):
    """This dispatcher takes its games from a source's `turns`. `games` only marks the stages."""

    def __init__(
        self,
        pool: Pool,
        games: Iterator[GameRange | None],
        source: RoundSource,
        running: dict[str, Processes],
        allowances: Allowances,
    ) -> None:
        super().__init__(pool, games, source, running, allowances)
        assert source.turns
        self._turns = source.turns
        self._paces = source.turns.paces
        self._heard_at: dict[str, float] = {}  # When each worker last began or finished a game.
        self._interrupted: set[int] = set()  # The jobs that have been told to end.
        self._quick_lead = 0.0  # The seconds by which quick games are ahead of slow ones that wait.
        self._lead_for_slow = _HEAD_START_SECONDS  # A lone worker owes a slow game at this lead.

    @property
    def is_idle(self) -> bool:
        has_waiting = self._turns.has_waiting(slow=False) or self._turns.has_waiting(slow=True)
        if has_waiting or not super().is_idle:
            return False
        return all(map(self._allowances.is_barred, self._turns.held_tables))

    def fill_pool(self) -> None:
        """Give each free worker a batch, and free a worker for quick games if they need one."""
        self._draw()  # At the start of a stage, this has the source load its turns.
        self._note_overruns()
        while (free := self._free_workers()) and (ranges := self._next_turns(free)):
            worker = free[0]
            if worker not in self._heard_at:
                self._heard_at[worker] = perf_counter() + _WORKER_START_SECONDS
            elif not any(batch.worker == worker for batch in self._sent.values()):
                self._heard_at[worker] = perf_counter()
            self._send(ranges, worker)
        if self._turns.has_waiting(slow=False):
            # The youngest games have the least to lose.
            for job in self._slow_jobs()[self._slow_places(free) :]:
                if (table := self._table_in_play(job)) and not self._allowances.has_budget(table):
                    self._interrupt(job)

    def _interrupt(self, job: int) -> None:
        if self._pool.interrupt(job):
            self._interrupted.add(job)

    def interrupt_games_of(self, name: str) -> None:
        """End the games that a bot is playing. They are played again later."""
        for job in self._sent.keys() - self._interrupted:
            if (table := self._table_in_play(job)) and any(bot.name == name for bot in table.bots):
                self._interrupt(job)

    def _table_in_play(self, job: int) -> Table | None:
        """Return the table of a batch's first game that is not known to be finished."""
        return next((table for table, unplayed in self._sent[job].unplayed if unplayed), None)

    def _note_overruns(self) -> None:
        """Tell the paces of each game that should have been quick, and is not."""
        oldest_jobs = {batch.worker: job for job, batch in reversed(self._sent.items())}
        for worker, job in oldest_jobs.items():
            table = self._table_in_play(job)
            is_silent = perf_counter() > self._heard_at[worker] + _OVERRUN_SECONDS
            if is_silent and table and not self._paces.is_slow(table):
                self._paces.note_overrun(table)

    def _slow_jobs(self) -> list[int]:
        """Return the jobs that are at a slow table and go on, with the oldest first."""
        return [
            job
            for job in self._sent
            if job not in self._interrupted
            and (table := self._table_in_play(job))
            and self._paces.is_slow(table)
        ]

    def _slow_places(self, free: list[str]) -> int:
        """Return how many slow games may be played while quick ones wait."""
        workers = {*free, *(batch.worker for batch in self._sent.values())}
        if len(workers) > 1:
            return len(workers) // 2
        return 1 if self._quick_lead >= self._lead_for_slow else 0

    def _next_turns(self, free: list[str]) -> list[GameRange]:
        """Take a batch of quick games, or one slow game if that is due or nothing else waits."""
        ranges: list[GameRange] = []
        room = self._room_beside(ranges)
        self._turns.release(room)
        is_slow_due = len(self._slow_jobs()) < self._slow_places(free)
        if is_slow_due and (game := self._turns.take(0, room, slow=True)):
            return [game]
        seconds_left = BATCH_SECONDS
        while seconds_left > 0 and len(ranges) < MAX_RANGES_IN_BATCH:
            if not (games := self._turns.take(seconds_left, room, slow=False)):
                break
            if self._allowances.is_limited(games.table):
                return [games]
            ranges.append(games)
            seconds_left -= len(games.numbers) * self._paces.seconds_a_game(games.table)
        if not ranges and (game := self._turns.take(0, room, slow=True)):
            return [game]
        return ranges

    def _room_beside(self, ranges: list[GameRange]) -> Callable[[Table], int]:
        """Return a function that says how many of a table's games may join a growing batch."""
        allowances = self._allowances
        if not (allowances.limits or allowances.barred):
            return lambda _: ANY_NUMBER
        playing = self._playing()
        return lambda table: (
            0 if ranges and allowances.is_limited(table) else allowances.room_at(table, playing)
        )

    def receive(self, replies: list[tuple[int, Reply]]) -> Finished:
        """Learn from finished games how long they take, and give the turns back what is left."""
        for job, reply in replies:
            if (batch := self._sent.get(job)) and (reply.played or reply.final):
                self._heard_at[batch.worker] = perf_counter()
                for index, records, seconds in reply.played:
                    table, _ = batch.unplayed[index]
                    self._paces.note_game(table, records[-1], seconds / len(records))
                    if self._paces.is_slow(table):
                        self._quick_lead = max(0.0, self._quick_lead - seconds)
                        self._lead_for_slow = max(self._lead_for_slow, seconds)
                    elif self._turns.has_waiting(slow=True):
                        self._quick_lead += seconds
        finished = super().receive(replies)
        self._interrupted &= self._sent.keys()
        return finished

    def _take_back(self, games: GameRange) -> None:
        self._turns.give_back(games)
