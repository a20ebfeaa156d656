"""Games that wait for a worker, and which of them would make it start the fewest bots."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from arena.records.terms import Bot, GameRange, Terms
from arena.workers.process_cache import processes_for_a_place

Running = set[str]  # The processes that a worker has needed, each as `tag_of` spells it.


def tag_of(bot: Bot, terms: Terms, rotation: int) -> str:
    return f"{terms.division}\0{bot.name}\0{bot.version}\0{rotation}"


class Backlog:
    def __init__(self) -> None:
        self.waiting: OrderedDict[int, GameRange] = OrderedDict()
        self._needs: dict[int, Running] = {}
        self._numbers = count()

    def add(self, games: GameRange, *, first: bool = False) -> None:
        self.waiting[entry := next(self._numbers)] = games
        self.waiting.move_to_end(entry, last=not first)
        table, rotations = games.table, processes_for_a_place(games.table.terms)
        self._needs[entry] = {
            tag_of(bot, table.terms, number % rotations)
            for bot in table.bots
            for number in games.numbers[:rotations]
        }

    def take(self, entry: int, size: int, running: Running) -> GameRange:
        """The first `size` games of an entry, for the worker that has `running`."""
        table, numbers = self.waiting[entry]
        running |= self._needs[entry]
        self.waiting[entry] = GameRange(table, numbers[size:])
        if size >= len(numbers):
            self.drop(entry)
        return GameRange(table, numbers[:size])

    def drop(self, entry: int) -> None:
        del self.waiting[entry], self._needs[entry]

    def ready_for(self, running: Running) -> Iterator[int]:
        """In order. Entries may be taken meanwhile."""
        return iter([entry for entry in self.waiting if self._needs[entry] <= running])

    def cheapest_for(self, running: Running, others: Sequence[Running]) -> int | None:
        """The entry that needs the fewest new bots, and of those the one whose new bots would
        serve the most tables. What one of `others` could play as it is stays for it."""
        entries: Iterable[int] = self.waiting
        for other in others:
            entries = [entry for entry in entries if not self._needs[entry] <= other]
        lacking = {entry: frozenset(self._needs[entry] - running) for entry in entries}
        served = Counter(lacking.values())
        return min(
            lacking, key=lambda entry: (len(lacking[entry]), -served[lacking[entry]]), default=None
        )
