"""Keeping a pool busy: sizing batches, and giving out again whatever was left unplayed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from time import monotonic
from typing import Protocol

from arena.errors import ArenaError
from arena.interrupts import deferred_interrupts
from arena.records.played import GameRecord, Problem
from arena.records.terms import Stint, Table
from arena.workers.jobs import Batch, Job, Pool, Reply, Trial

_TARGET_SECONDS = 0.4
_MAX_GAMES = 4000
_MAX_STINTS = 50
_MAX_MISHAPS = 10  # In a row, with no game finished in between.
_ONE_MISHAP = 0.3  # Failures within this many seconds probably have one cause.
_WAIT = 0.1


class Campaign(Protocol):
    """The one who wants games played."""

    def stints(self) -> Iterator[Stint | None]:
        """The games to play. None waits until all before it have been taken."""

    def wants(self, table: Table) -> bool:
        """False drops a table's remaining games."""

    def take(self, table: Table, records: list[GameRecord]) -> None: ...

    def tick(self) -> bool:
        """Called several times a second. False ends the campaign early."""


class _Queue:
    """A campaign's stints, drawn as they are needed, one stage (up to a None) at a time."""

    def __init__(self, source: Iterator[Stint | None]) -> None:
        self._source = source
        self._returned: deque[Stint] = deque()
        self._stage_over = self._source_over = False

    def pop(self) -> Stint | None:
        if self._returned or self._stage_over:
            return self._returned.popleft() if self._returned else None
        try:
            stint = next(self._source)
        except StopIteration:
            stint, self._source_over = None, True
        self._stage_over = stint is None
        return stint

    def put_back(self, stints: list[Stint]) -> None:
        self._returned.extendleft(reversed(stints))

    @property
    def is_dry(self) -> bool:
        return self._stage_over and not self._returned

    def open_next_stage(self) -> bool:
        self._stage_over = self._source_over
        return not self._source_over


class Dispatcher:
    def __init__(self, pool: Pool, warn: Callable[[str], None]) -> None:
        self._pool = pool
        self._warn = warn
        self._warned: set[str] = set()
        self._numbers = count()
        self._mishaps, self._last_mishap = 0, 0.0
        self._queue = _Queue(iter(()))
        # For each batch in flight, its stints' tables and the slots not yet reported.
        self._in_flight: dict[int, list[tuple[Table, set[int]]]] = {}
        self._pace: dict[tuple[str, str], float] = {}  # Seconds a game, by division and bot.

    def try_bots(self, trials: list[Trial]) -> list[Problem | None]:
        """For each trial, why its bot is unfit to play."""
        verdicts: list[Problem | None] = [None] * len(trials)
        waiting = deque(range(len(trials)))
        running: dict[int, int] = {}
        with deferred_interrupts() as check_interrupt:
            while waiting or running:
                while waiting and self._pool.has_room():
                    index = waiting.popleft()
                    running[self._submit(trials[index])] = index
                replies = self._pool.collect(_WAIT)
                check_interrupt()
                for number, reply in replies:
                    self._heed(reply)
                    if reply.mishap:
                        waiting.append(running.pop(number))
                    elif reply.final:
                        verdicts[running.pop(number)] = reply.unfit
        return verdicts

    def play(self, campaign: Campaign) -> None:
        """Play the campaign to its end, and close the pool. However it ends, the campaign has
        been given every game that was finished."""
        with deferred_interrupts() as check_interrupt:
            try:
                self._play(campaign, check_interrupt)
            finally:
                self._hand_over(campaign, self._account(self._pool.close()))

    def _play(self, campaign: Campaign, check_interrupt: Callable[[], None]) -> None:
        self._queue = _Queue(campaign.stints())
        while campaign.tick():
            check_interrupt()
            self._fill_pool(campaign)
            if self._queue.is_dry and not self._in_flight:
                if not self._queue.open_next_stage():
                    return
                continue
            replies = self._pool.collect(_WAIT)
            finished = self._account(replies)
            try:
                check_interrupt()
                for _, reply in replies:
                    self._heed(reply)
                self._fill_pool(campaign)  # First, so that no worker waits for the disk.
            finally:
                self._hand_over(campaign, finished)

    def _submit(self, job: Job) -> int:
        number = next(self._numbers)
        self._pool.submit(number, job)
        return number

    def _fill_pool(self, campaign: Campaign) -> None:
        while self._pool.has_room() and (stints := self._next_batch(campaign)):
            number = self._submit(Batch(stints))
            self._in_flight[number] = [(table, set(slots)) for table, slots in stints]

    def _next_batch(self, campaign: Campaign) -> list[Stint]:
        stints: list[Stint] = []
        seconds_left = _TARGET_SECONDS
        while len(stints) < _MAX_STINTS and (stint := self._queue.pop()):
            table, slots = stint
            if not campaign.wants(table):
                continue
            division = table.terms.division
            pace = max(self._pace.get((division, bot.name), _TARGET_SECONDS) for bot in table.bots)
            pace = max(pace, _TARGET_SECONDS / _MAX_GAMES)
            size = max(int(seconds_left / pace), 0 if stints else 1)
            if size:
                stints.append(Stint(table, slots[:size]))
                seconds_left -= pace * len(slots[:size])
            if size < len(slots):
                self._queue.put_back([Stint(table, slots[size:])])
                break
        return stints

    def _account(self, replies: list[tuple[int, Reply]]) -> list[tuple[Table, list[GameRecord]]]:
        """Tick off the games in `replies`, and return those that are new."""
        finished = []
        for number, reply in replies:
            stints = self._in_flight.get(number)
            if stints is None:
                continue
            for index, records, seconds in reply.played:
                table, unplayed = stints[index]
                unplayed.difference_update([record.slot for record in records])
                finished.append((table, records))
                for bot in table.bots:
                    self._pace[table.terms.division, bot.name] = seconds / len(records)
            if reply.final:
                del self._in_flight[number]
                left = [Stint(table, sorted(slots)) for table, slots in stints if slots]
                self._queue.put_back(left)
        return finished

    @staticmethod
    def _hand_over(campaign: Campaign, finished: Iterable[tuple[Table, list[GameRecord]]]) -> None:
        for table, records in finished:
            campaign.take(table, records)

    def _heed(self, reply: Reply) -> None:
        for warning in reply.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                self._warn(warning)
        if reply.error:
            raise reply.error
        if reply.played or not reply.mishap:
            self._mishaps = 0
        elif monotonic() > self._last_mishap + _ONE_MISHAP:
            self._mishaps, self._last_mishap = self._mishaps + 1, monotonic()
            if self._mishaps == _MAX_MISHAPS:
                raise ArenaError(
                    f"giving up after {_MAX_MISHAPS} failures in a row: {reply.mishap}"
                )
