"""The dispatcher keeps a pool busy. It sizes batches, and gives out again what is left unplayed."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, count
from time import perf_counter
from typing import NamedTuple

from arena.records.games import GameRecord
from arena.records.tables import GameRange, Table
from arena.runner.allowances import Allowances
from arena.runner.backlog import Backlog, Processes
from arena.runner.limited_games import LimitedGames
from arena.runner.source import RoundSource
from arena.workers.jobs import Batch, Pool, Reply
from arena.workers.process_cache import processes_for_a_place

BATCH_SECONDS = 0.4
_WORTH_SHARING = 0.8  # The seconds of waiting games for which a second worker starts the same bots.
_MAX_GAMES_IN_BATCH = 4000
MAX_RANGES_IN_BATCH = 100
_MANY_TABLES = 50  # With this many tables waiting, each worker keeps to one rotation.

job_numbers = count()

Finished = list[tuple[Table, list[GameRecord]]]


class _SentBatch(NamedTuple):
    """A worker has been given this batch, and has not yet sent its final reply."""

    worker: str
    overdue_at: float  # The time after which no more games are held back for that worker.
    unplayed: list[tuple[Table, set[int]]]  # Each range's table, and its games not yet reported.


class Dispatcher:
    """A dispatcher draws games as they are needed, and hands them to workers in batches.

    A None in `games` ends a stage, and nothing more is drawn until `open_next_stage` is called.
    `running` holds the bot processes that each worker has been made to start, and is kept current.
    """

    def __init__(
        self,
        pool: Pool,
        games: Iterator[GameRange | None],
        source: RoundSource,
        running: dict[str, Processes],
        allowances: Allowances,
    ) -> None:
        self._pool = pool
        self._games = games
        self._source = source
        self._running = running
        self._allowances = allowances
        self._backlog = Backlog()
        self._limited = LimitedGames(allowances, source.wants)
        self._put_back: GameRange | None = None  # Games drawn too early, kept for the next filling.
        self._is_stage_over = False
        self.is_done = False  # There are no more games to draw.
        self._sent: dict[int, _SentBatch] = {}  # The batches in flight, by job number.
        # A pace is the seconds that a game took, as last measured for a bot and for a division.
        self._bot_pace: dict[tuple[str, str], float] = {}
        self._division_pace: dict[str, float] = {}

    @property
    def is_idle(self) -> bool:
        """Return whether every game of the present stage has been drawn and played."""
        return self._is_stage_over and not (self._backlog.waiting or self._sent or self._limited)

    def tables_in_play(self) -> list[Table]:
        """Return the tables of the games that workers have been given, and have not reported."""
        return [table for batch in self._sent.values() for table, left in batch.unplayed if left]

    def is_busy_with(self, division: str) -> bool:
        """Return whether a division has games that have been drawn but not yet played."""
        if self._put_back and self._put_back.table.terms.division == division:
            return True
        sent = [batch.unplayed for batch in self._sent.values()]
        drawn = (table for table, _ in chain(*sent, self._backlog.waiting.values()))
        return any(table.terms.division == division for table in chain(drawn, self._limited.tables))

    def open_next_stage(self) -> None:
        """Allow games to be drawn again after a None, unless there are no more."""
        self._is_stage_over = self.is_done

    def fill_pool(self) -> None:
        """Give out batches until no free worker has anything to play."""
        while free := self._free_workers():
            available = self._available_soon(free)
            for worker in free:
                ranges = self._limited_batch() or self._next_batch(worker, available)
                if ranges := ranges or self._limited_batch():  # More may just have been drawn.
                    self._send(ranges, worker)
                    break
            else:
                return

    def _free_workers(self) -> list[str]:
        """Return the workers that can take a batch. If any bot is limited, none may queue one.

        A queued game would keep one of its bot's places idle, or start after the budget had gone.
        """
        free = self._pool.free_workers()
        if not (self._allowances.limits and self._pool.queues_jobs):
            return free
        busy = {batch.worker for batch in self._sent.values()}
        return [worker for worker in free if worker not in busy]

    def _playing(self) -> Counter[str]:
        """Return how many games each limited bot is playing. A batch of its has one table."""
        return Counter(
            name for table in self.tables_in_play() for name in {bot.name for bot in table.bots}
        )

    def _limited_batch(self) -> list[GameRange]:
        """Take a batch of one table's games, if a table with a limited bot has room for one."""
        if not self._limited or not (table := self._limited.next_table(playing := self._playing())):
            return []
        size = max(1, int(BATCH_SECONDS / self._pace_of(table, default=BATCH_SECONDS)))
        return [self._limited.take(table, min(size, self._allowances.room_at(table, playing)))]

    def _available_soon(self, free: list[str]) -> set[str]:
        """Return the workers that games may be held back for: all but those that are overdue."""
        busy = {batch.worker for batch in self._sent.values()}
        overdue = {
            batch.worker for batch in self._sent.values() if perf_counter() > batch.overdue_at
        }
        return {*free, *busy} - overdue

    def _send(self, ranges: list[GameRange], worker: str) -> None:
        """Give a worker a batch, and remember which games it owes."""
        job_number = next(job_numbers)
        lines = [self._source.lines_for(games) for games in ranges]
        batch = Batch(ranges=ranges, lines=lines, is_followed=self._source.follows_games)
        self._pool.submit(job_number, batch, worker)
        self._sent[job_number] = _SentBatch(
            worker=worker,
            overdue_at=perf_counter() + _WORTH_SHARING,
            unplayed=[(table, set(numbers)) for table, numbers in ranges],
        )

    def _next_batch(self, worker: str, available: set[str]) -> list[GameRange]:
        """Take from the backlog about `BATCH_SECONDS` of the games that suit a worker best."""
        ranges: list[GameRange] = []
        seconds_left = BATCH_SECONDS
        for entry in self._entries_for(worker, available):
            table, numbers = self._backlog.waiting[entry]
            if not self._source.wants(table):
                self._backlog.drop(entry)
                continue
            pace = self._pace_of(table, default=BATCH_SECONDS)
            at_least = 0 if ranges else 1  # However slow a game is, a batch must have one.
            if size := max(int(seconds_left / pace), at_least):
                ranges.append(self._backlog.take(entry, size, self._running[worker]))
                seconds_left -= pace * len(ranges[-1].numbers)
            if size < len(numbers) or len(ranges) == MAX_RANGES_IN_BATCH:
                break
        return ranges

    def _entries_for(self, worker: str, available: set[str]) -> Iterator[int]:
        """Yield the backlog's entries in the order in which a worker should take them.

        The backlog is filled again whenever it has nothing more for this worker.
        """
        backlog, running = self._backlog, self._running[worker]
        other_workers = [self._running[name] for name in available - {worker}]
        while True:
            yield from backlog.ready_for(running)
            entry = backlog.cheapest_for(running, other_workers)
            if entry is None and self._is_worth_sharing():
                entry = backlog.cheapest_for(running, ())
            if entry is not None:
                yield entry
            elif self._has_enough_limited() or not self._fill_backlog():
                return

    def _has_enough_limited(self) -> bool:
        """Tell whether to draw no more for now, since limited games can start or have piled up."""
        limited = self._limited
        return bool(limited and (limited.next_table(self._playing()) or limited.is_full))

    def _pace_of(self, table: Table, default: float) -> float:
        """Return the seconds that a game at this table should take, going by its slowest bot."""
        division = table.terms.division
        pace = max(self._bot_pace.get((division, bot.name), default) for bot in table.bots)
        return max(pace, BATCH_SECONDS / _MAX_GAMES_IN_BATCH)

    def _is_worth_sharing(self) -> bool:
        """Return whether so much is waiting that a worker should start bots that another has."""
        seconds = sum(
            len(numbers) * self._pace_of(table, self._division_pace.get(table.terms.division, 1))
            for table, numbers in self._backlog.waiting.values()
        )
        return seconds > _WORTH_SHARING

    def _fill_backlog(self) -> bool:
        """Draw more games into the backlog, and return whether there were any."""
        filling = self._draw_filling()
        if not filling:
            return False
        parts = self._parts_for(filling)
        for table, numbers in filling:
            if self._allowances.limits and self._allowances.is_limited(table):
                self._limited.add(GameRange(table, numbers))
                continue
            for rotation in range(parts):
                if part := numbers[rotation::parts]:
                    self._backlog.add(GameRange(table, part))
        return True

    def _draw_filling(self) -> Collection[GameRange]:
        """Draw the games of as many different tables of one division as the source allows.

        The backlog may be played in any order. Stopping when a table comes up again keeps its
        later rounds behind the other tables' first ones, so that all get results early.
        """
        by_table: dict[str, GameRange] = {}
        context = ""
        while len(by_table) < self._source.lookahead and (games := self._draw()):
            table = games.table
            if not by_table:
                context = table.context
                self._source.begin(table)
            elif table.key in by_table or table.context != context:
                self._put_back = games
                break
            by_table[table.key] = games
        return by_table.values()

    def _parts_for(self, filling: Collection[GameRange]) -> int:
        """Return into how many entries to split each table's games: one, or one for each rotation.

        Where rotations have their own processes, a worker that keeps to one starts fewer bots.
        That pays only in a large field, and with a worker for each rotation.
        """
        if len(filling) < _MANY_TABLES:
            return 1
        rotations = processes_for_a_place(next(iter(filling)).table.terms)
        return rotations if len(self._running) >= rotations else 1

    def _draw(self) -> GameRange | None:
        """Return the next games that the source still wants, or None once the stage is over."""
        games = self._put_back
        self._put_back = None
        while not self._is_stage_over:
            if games and games.numbers and self._source.wants(games.table):
                break
            try:
                games = next(self._games)
            except StopIteration:
                games = None
                self.is_done = True
            self._is_stage_over = games is None
        return games

    def receive(self, replies: list[tuple[int, Reply]]) -> Finished:
        """Tick off the games in workers' replies, and return them with their tables.

        When a batch ends, the games that it left unplayed are taken back.
        """
        finished = []
        for job_number, reply in replies:
            if (batch := self._sent.get(job_number)) is None:
                continue
            if reply.started:
                index, number = reply.started
                self._source.hear_start(batch.unplayed[index][0], number)
            for index, records, seconds in reply.played:
                table, unplayed = batch.unplayed[index]
                unplayed.difference_update([record.number for record in records])
                finished.append((table, records))
                division = table.terms.division
                self._division_pace[division] = pace = seconds / len(records)
                self._bot_pace |= {(division, bot.name): pace for bot in table.bots}
            if reply.final:
                del self._sent[job_number]
                for table, unplayed in reversed(batch.unplayed):
                    if unplayed:
                        self._take_back(GameRange(table, sorted(unplayed)))
        return finished

    def _take_back(self, games: GameRange) -> None:
        """Put games that a worker has left unplayed at the front of their queue."""
        queue = self._limited if self._allowances.is_limited(games.table) else self._backlog
        queue.add(games, first=True)
