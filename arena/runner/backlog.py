"""The backlog holds games that wait for a worker, and knows which bots each would have to start."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from arena.records.bots import Bot
from arena.records.tables import GameRange
from arena.records.terms import Terms
from arena.workers.process_cache import processes_for_a_place

Processes = set[str]  # Bot processes, each as `process_name` spells it.


def process_name(bot: Bot, terms: Terms, rotation: int) -> str:
    """Return a name for the process that a worker runs for this bot, division and rotation."""
    return f"{terms.division}\0{bot.name}\0{bot.version}\0{rotation}"


class Backlog:
    """A backlog is a queue of entries. Each has a number, and holds some games of one table."""

    def __init__(self) -> None:
        self.waiting: OrderedDict[int, GameRange] = OrderedDict()
        self._needs: dict[int, Processes] = {}  # The processes that each entry is played by.
        self._entry_numbers = count()

    def add(self, games: GameRange, *, first: bool = False) -> None:
        """Add an entry at the back of the queue or, with `first`, at its front."""
        entry = next(self._entry_numbers)
        self.waiting[entry] = games
        self.waiting.move_to_end(entry, last=not first)
        table = games.table
        rotations = processes_for_a_place(table.terms)
        self._needs[entry] = {
            process_name(bot, table.terms, number % rotations)
            for bot in table.bots
            for number in games.numbers[:rotations]
        }

    def take(self, entry: int, size: int, running: Processes) -> GameRange:
        """Remove and return an entry's first `size` games, and add their processes to `running`."""
        table, numbers = self.waiting[entry]
        running |= self._needs[entry]
        self.waiting[entry] = GameRange(table, numbers[size:])
        if size >= len(numbers):
            self.drop(entry)
        return GameRange(table, numbers[:size])

    def drop(self, entry: int) -> None:
        del self.waiting[entry], self._needs[entry]

    def ready_for(self, running: Processes) -> Iterator[int]:
        """Return, in order, the entries that need no process beyond `running`.

        They are listed at once, so the caller may take entries as it goes through them.
        """
        return iter([entry for entry in self.waiting if self._needs[entry] <= running])

    def cheapest_for(self, running: Processes, other_workers: Sequence[Processes]) -> int | None:
        """Return the entry that needs the fewest processes beyond `running`, if there is any.

        Among equals, the entry wins whose new processes would serve the most tables. An entry that
        one of `other_workers` could play without starting anything is left for that worker.
        """
        entries: Iterable[int] = self.waiting
        for theirs in other_workers:
            entries = [entry for entry in entries if not self._needs[entry] <= theirs]
        lacking = {entry: frozenset(self._needs[entry] - running) for entry in entries}
        served = Counter(lacking.values())
        return min(
            lacking, key=lambda entry: (len(lacking[entry]), -served[lacking[entry]]), default=None
        )
