"""A ladder learns here how long each bot makes a game, and so which tables are slow."""

from collections import defaultdict

from arena.records.bots import BotId
from arena.records.games import GameRecord
from arena.records.tables import Table

_SLOW_SECONDS = 1.5  # A bot is slow if a table full of its like would take so long over a game.
_UNKNOWN_SECONDS = 0.1  # A bot is taken to add so much to a game, until it has finished one.
_LEAST_SECONDS = 0.001  # A bot is taken to have thought for at least so long in a game.
_FAULT_SECONDS = 1.0  # A fault weighs like so much thinking, since a record omits the wait for it.

_Key = tuple[str, BotId]  # A division's name and a bot.


def _keys(table: Table) -> list[_Key]:
    return [(table.terms.division, bot.id) for bot in table.bots]


class Paces:
    """This class keeps the seconds that each bot adds to a game, as last seen."""

    def __init__(self) -> None:
        self.changes = 0  # This grows whenever `is_slow` may have changed for some table.
        self._seconds: dict[_Key, float] = {}
        self._slow_bots: set[_Key] = set()
        self._overrun_tables: set[str] = set()  # The keys of tables whose game has overrun.
        self._blame: dict[_Key, float] = defaultdict(float)  # Each bot's share of those games.

    def knows(self, division: str, bot: BotId) -> bool:
        return (division, bot) in self._seconds

    def seconds_a_game(self, table: Table) -> float:
        return sum(self._seconds.get(key, _UNKNOWN_SECONDS) for key in _keys(table))

    def is_slow(self, table: Table) -> bool:
        return table.key in self._overrun_tables or not self._slow_bots.isdisjoint(_keys(table))

    def note_game(self, table: Table, record: GameRecord, seconds: float | None = None) -> None:
        """Share the `seconds` of a finished game among its bots, by how long each one thought.

        A stored game's length is not known, and is taken to be its thinking.
        """
        weights = [_LEAST_SECONDS] * len(table.bots)
        for seat, thinking in zip(record.movers, record.seconds, strict=True):
            if thinking > 0:  # This also leaves out the NaN of a move that a stand-in made.
                weights[record.seating[seat]] += thinking
        scale = 1.0
        if seconds is not None:
            for fault in record.faults:
                weights[record.seating[fault.seat]] += _FAULT_SECONDS
            scale = seconds / sum(weights)
        if table.key in self._overrun_tables:
            self._overrun_tables.remove(table.key)
            self.changes += 1
        for key, weight in zip(_keys(table), weights, strict=True):
            self._seconds[key] = scale * weight
            self._blame.pop(key, None)
            self._set_slow(key, self._seconds[key] * len(weights) >= _SLOW_SECONDS)

    def note_overrun(self, table: Table) -> None:
        """Hear that a game which should have been quick is still going on.

        Nothing says yet whose doing that is. The bots that are new share the blame, or else all
        do, and a bot counts as slow once it has a whole game's blame.
        """
        self._overrun_tables.add(table.key)
        self.changes += 1
        suspects = [key for key in _keys(table) if key not in self._seconds] or _keys(table)
        for key in suspects:
            self._blame[key] += 1 / len(suspects)
            self._set_slow(key, self._blame[key] >= 1)

    def _set_slow(self, key: _Key, is_slow: bool) -> None:
        if is_slow != (key in self._slow_bots):
            self._slow_bots ^= {key}
            self.changes += 1
