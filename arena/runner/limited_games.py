"""The games of bots with `at_once` or a `budget` wait in a queue of their own, and hold up none."""

from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from arena.records.tables import GameRange, Table
from arena.runner.allowances import Allowances

_MOST_RANGES = 1000  # No more is drawn while a table has so many waiting, which bounds the memory.


@dataclass
class _Waiting:
    """These are the games that wait at one table."""

    table: Table
    ranges: deque[GameRange]
    since: int  # The number of turns that all tables had taken when this one had its last.


class LimitedGames:
    """The tables take turns of a round or more, so that a small budget reaches them all.

    `wants` says whether a table is still to be played.
    """

    def __init__(self, allowances: Allowances, wants: Callable[[Table], bool]) -> None:
        self._allowances = allowances
        self._wants = wants
        self._waiting: OrderedDict[str, _Waiting] = OrderedDict()  # By key, in order of turn.
        self._turns = 0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @property
    def tables(self) -> Iterator[Table]:
        return (waiting.table for waiting in self._waiting.values())

    @property
    def is_full(self) -> bool:
        return any(len(waiting.ranges) >= _MOST_RANGES for waiting in self._waiting.values())

    def add(self, games: GameRange, *, first: bool = False) -> None:
        """Add games behind their table's others or, with `first`, before them."""
        table = games.table
        ranges = self._waiting.setdefault(table.key, _Waiting(table, deque(), self._turns)).ranges
        ranges.insert(0 if first else len(ranges), games)

    def next_table(self, playing: Counter[str]) -> Table | None:
        """Return the first table that has room, while bots are `playing` so many games.

        A table of two limited bots might never find both free. So once the others have had a turn
        each, a place of each of the first table's bots is kept for it.
        """
        for waiting in list(self._waiting.values()):
            table = waiting.table
            if self._allowances.is_barred(table) or not self._wants(table):
                del self._waiting[table.key]
            elif self._allowances.room_at(table, playing):
                return table
            elif self._is_first_and_overdue(waiting):
                playing = playing + Counter({bot.name for bot in table.bots})
        return None

    def _is_first_and_overdue(self, waiting: _Waiting) -> bool:
        is_first = waiting is next(iter(self._waiting.values()))
        return is_first and self._turns - waiting.since >= len(self._waiting)

    def take(self, table: Table, size: int) -> GameRange:
        """Remove and return up to `size` of a table's games."""
        waiting = self._waiting[table.key]
        numbers = waiting.ranges.popleft().numbers
        taken, rest = numbers[:size], numbers[size:]
        if rest:
            waiting.ranges.appendleft(GameRange(table, rest))
        places = len(table.bots)
        if not waiting.ranges:
            del self._waiting[table.key]
        elif not rest or rest[0] // places != taken[0] // places:
            self._turns += 1
            waiting.since = self._turns
            self._waiting.move_to_end(table.key)
        return GameRange(table, taken)
