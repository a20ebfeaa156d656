"""Keeping a pool busy: sizing batches, and giving out again whatever was left unplayed."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import count

from arena.records.games import GameRecord
from arena.records.terms import GameRange, Lines, Table
from arena.workers.jobs import Batch, Pool, Reply

_TARGET_SECONDS = 0.4
_MAX_GAMES = 4000
_MAX_RANGES = 50

job_numbers = count()


class Dispatcher:
    """Draws `games` as they are needed, one stage (up to a None) at a time."""

    def __init__(
        self,
        pool: Pool,
        games: Iterator[GameRange | None],
        wants: Callable[[Table], bool],
        lines_for: Callable[[GameRange], Lines | None],
    ) -> None:
        self._pool = pool
        self._games = games
        self._wants = wants
        self._lines_for = lines_for
        self._returned: deque[GameRange] = deque()
        self._stage_over = self.is_done = False
        # For each batch in flight, its tables and the numbers of the games not yet reported.
        self._in_flight: dict[int, list[tuple[Table, set[int]]]] = {}
        self._pace: dict[tuple[str, str], float] = {}  # Seconds a game, by division and bot.

    def fill_pool(self) -> None:
        while self._pool.has_room() and (ranges := self._next_batch()):
            self._pool.submit(
                number := next(job_numbers), Batch(ranges, list(map(self._lines_for, ranges)))
            )
            self._in_flight[number] = [(table, set(numbers)) for table, numbers in ranges]

    @property
    def is_idle(self) -> bool:
        return self._stage_over and not self._returned and not self._in_flight

    def open_next_stage(self) -> None:
        self._stage_over = self.is_done

    def _draw(self) -> GameRange | None:
        if self._returned or self._stage_over:
            return self._returned.popleft() if self._returned else None
        try:
            games = next(self._games)
        except StopIteration:
            games, self.is_done = None, True
        self._stage_over = games is None
        return games

    def _next_batch(self) -> list[GameRange]:
        ranges: list[GameRange] = []
        seconds_left = _TARGET_SECONDS
        while len(ranges) < _MAX_RANGES and (games := self._draw()):
            table, numbers = games
            if not numbers or not self._wants(table):
                continue
            division = table.terms.division
            pace = max(self._pace.get((division, bot.name), _TARGET_SECONDS) for bot in table.bots)
            pace = max(pace, _TARGET_SECONDS / _MAX_GAMES)
            size = max(int(seconds_left / pace), 0 if ranges else 1)
            if size:
                ranges.append(GameRange(table, numbers[:size]))
                seconds_left -= pace * len(numbers[:size])
            if size < len(numbers):
                self._returned.appendleft(GameRange(table, numbers[size:]))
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
                for bot in table.bots:
                    self._pace[table.terms.division, bot.name] = seconds / len(records)
            if reply.final:
                del self._in_flight[number]
                left = [GameRange(table, sorted(numbers)) for table, numbers in ranges if numbers]
                self._returned.extendleft(reversed(left))
        return finished
