"""One match of a tuning, and whether a side's values make it fail."""

from collections import Counter
from collections.abc import Sequence

from arena.records.games import GameRecord, Problem
from arena.records.identity import Context
from arena.records.terms import Bot, Table
from arena.records.tuning import Values
from arena.runner.duel import Duel, Measure, Round

_FIRST_ROUNDS = 3  # If a side has faults in half of these, the rest is not played.
_FAILING_SHARE = 0.25


class TuningMatch:
    def __init__(
        self,
        context: Context,
        sides: Sequence[tuple[Bot, Values | None]],
        rounds: range,
        measure: Measure,
        clear_win: float,
    ) -> None:
        """A side without values is the fixed opponent."""
        self.sides, self.rounds = sides, rounds
        self.duel = Duel(context, sides[0][0], sides[1][0], rounds.start)
        self._measure, self._clear_win = measure, clear_win
        self.results: list[float] = []  # The first side's, by round.
        self.games = self.moves = 0
        self.is_abandoned = False
        self._faults: Counter[str] = Counter()
        self._moved: set[str] = set()
        self._problems: dict[str, Problem] = {}

    def take(self, table: Table, records: Sequence[GameRecord]) -> None:
        for games in () if self.is_abandoned else self.duel.take(table, records):
            self._count(games)
            if len(self.results) == _FIRST_ROUNDS and self._most_faults() >= self._games_each() / 2:
                self.is_abandoned = True
                return

    def _count(self, games: Round) -> None:
        self.results.append(self._measure.of(games, self.sides[0][0].name, self._clear_win))
        for table, game in games:
            self.games, self.moves = self.games + 1, self.moves + len(game.moves) - game.opening
            problems = {table.bots[game.seating[one.seat]].name: one.problem for one in game.faults}
            self._moved |= {
                table.bots[game.seating[seat]].name for seat in set(game.movers[game.opening :])
            }
            self._faults.update(problems.keys())
            self._problems = problems | self._problems

    def _most_faults(self) -> int:
        return max(self._faults.values(), default=0)

    def _games_each(self) -> float:
        return self.games / len(self.duel.tables)

    def is_unblamed(self, bot: Bot) -> bool:
        return bot.name in self._moved and not self._faults[bot.name]

    def failure_of(self, bot: Bot) -> Problem | None:
        """Rarer faults are only lost games."""
        fails = self._faults[bot.name] >= _FAILING_SHARE * self._games_each()
        return self._problems.get(bot.name) if fails else None
