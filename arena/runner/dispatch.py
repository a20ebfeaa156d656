"""Keeping a pool busy: sizing batches, and giving out again whatever was left unplayed."""

from collections.abc import Iterator
from itertools import chain, count
from time import monotonic

from arena.records.games import GameRecord
from arena.records.terms import GameRange, Table
from arena.runner.backlog import Backlog, Running
from arena.runner.source import RoundSource
from arena.workers.jobs import Batch, Pool, Reply
from arena.workers.process_cache import processes_for_a_place

_TARGET_SECONDS = 0.4
_WORTH_SHARING = 0.8  # Seconds of games for which a second worker starts the same bots.
_MAX_GAMES = 4000
_MAX_RANGES = 100
_MANY_TABLES = 50

job_numbers = count()


class Dispatcher:
    """Draws `games` as they are needed, one stage (up to a None) at a time."""

    def __init__(
        self,
        pool: Pool,
        games: Iterator[GameRange | None],
        source: RoundSource,
        running: dict[str, Running],
    ) -> None:
        self._pool, self._games, self._source, self._running = pool, games, source, running
        self._backlog = Backlog()
        self._drawn: GameRange | None = None  # It belongs to the backlog's next filling.
        self._stage_over = self.is_done = False
        # For each batch in flight, its tables and the numbers of the games not yet reported.
        self._in_flight: dict[int, list[tuple[Table, set[int]]]] = {}
        self._worker_of: dict[int, tuple[str, float]] = {}  # With when to stop waiting for it.
        self._pace: dict[tuple[str, str], float] = {}  # Seconds a game, by division and bot.
        self._latest_pace: dict[str, float] = {}

    def fill_pool(self) -> None:
        while free := self._pool.free_workers():
            overdue = {worker for worker, due in self._worker_of.values() if monotonic() > due}
            at_hand = {*free, *(worker for worker, _ in self._worker_of.values())} - overdue
            for worker in free:
                if ranges := self._next_batch(worker, at_hand):
                    break
            else:
                return
            batch = Batch(ranges, list(map(self._source.lines_for, ranges)))
            self._pool.submit(number := next(job_numbers), batch, worker)
            self._in_flight[number] = [(table, set(numbers)) for table, numbers in ranges]
            self._worker_of[number] = (worker, monotonic() + _WORTH_SHARING)

    @property
    def is_idle(self) -> bool:
        return self._stage_over and not self._backlog.waiting and not self._in_flight

    def is_busy_with(self, division: str) -> bool:
        given = chain(
            *self._in_flight.values(), self._backlog.waiting.values(), filter(None, [self._drawn])
        )
        return any(table.terms.division == division for table, _ in given)

    def open_next_stage(self) -> None:
        self._stage_over = self.is_done

    def _draw(self) -> GameRange | None:
        """The next games that are wanted, if the stage has more."""
        games, self._drawn = self._drawn, None
        while not (
            self._stage_over or (games and games.numbers and self._source.wants(games.table))
        ):
            try:
                games = next(self._games)
            except StopIteration:
                games, self.is_done = None, True
            self._stage_over = games is None
        return games

    def _fill_backlog(self) -> bool:
        """With different tables of one division, so that all still get their results early."""
        drawn: dict[str, GameRange] = {}  # By table.
        while len(drawn) < self._source.lookahead and (games := self._draw()):
            table = games.table
            if (
                table.key in drawn
                or table.context != next(iter(drawn.values()), games).table.context
            ):
                self._drawn = games
                break
            if not drawn:
                self._source.begin(table)
            drawn[table.key] = games
        for table, numbers in drawn.values():
            # A worker that keeps to one rotation starts only that one's processes.
            rotations = processes_for_a_place(table.terms)
            parts = (
                rotations if len(drawn) >= _MANY_TABLES and len(self._running) >= rotations else 1
            )
            for part in filter(None, (numbers[first::parts] for first in range(parts))):
                self._backlog.add(GameRange(table, part))
        return bool(drawn)

    def _pace_of(self, table: Table, unknown: float) -> float:
        division = table.terms.division
        pace = max(self._pace.get((division, bot.name), unknown) for bot in table.bots)
        return max(pace, _TARGET_SECONDS / _MAX_GAMES)

    def _is_worth_sharing(self) -> bool:
        return (
            sum(
                len(numbers) * self._pace_of(table, self._latest_pace.get(table.terms.division, 1))
                for table, numbers in self._backlog.waiting.values()
            )
            > _WORTH_SHARING
        )

    def _offers(self, worker: str, at_hand: set[str]) -> Iterator[int]:
        """Entries of the backlog, in the order in which `worker` should take them."""
        backlog, running = self._backlog, self._running[worker]
        others = [self._running[other] for other in at_hand - {worker}]
        while True:
            yield from backlog.ready_for(running)
            entry = backlog.cheapest_for(running, others)
            if entry is None and self._is_worth_sharing():
                entry = backlog.cheapest_for(running, ())
            if entry is not None:
                yield entry
            elif not self._fill_backlog():
                return

    def _next_batch(self, worker: str, at_hand: set[str]) -> list[GameRange]:
        ranges: list[GameRange] = []
        seconds_left = _TARGET_SECONDS
        for entry in self._offers(worker, at_hand):
            table, numbers = self._backlog.waiting[entry]
            if not self._source.wants(table):
                self._backlog.drop(entry)
                continue
            pace = self._pace_of(table, _TARGET_SECONDS)
            if size := max(int(seconds_left / pace), 0 if ranges else 1):
                ranges.append(self._backlog.take(entry, size, self._running[worker]))
                seconds_left -= pace * len(ranges[-1].numbers)
            if size < len(numbers) or len(ranges) == _MAX_RANGES:
                break
        return ranges

    def account(self, replies: list[tuple[int, Reply]]) -> list[tuple[Table, list[GameRecord]]]:
        """Tick off the games in `replies`, and return those that are new."""
        finished = []
        for number, reply in replies:
            if (ranges := self._in_flight.get(number)) is None:
                continue
            for index, records, seconds in reply.played:
                table, unplayed = ranges[index]
                unplayed.difference_update([record.number for record in records])
                finished.append((table, records))
                division = table.terms.division
                self._latest_pace[division] = pace = seconds / len(records)
                self._pace |= {(division, bot.name): pace for bot in table.bots}
            if reply.final:
                del self._in_flight[number], self._worker_of[number]
                for table, numbers in reversed(ranges):
                    if numbers:
                        self._backlog.add(GameRange(table, sorted(numbers)), first=True)
        return finished
