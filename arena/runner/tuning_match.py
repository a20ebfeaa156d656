"""One match of a tuning, and whether a side's values make it fail."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arena.measures.base import DuelScorer
from arena.records.bots import Bot
from arena.records.games import GameRecord, Problem
from arena.records.identity import Context
from arena.records.tables import Table
from arena.records.tuning import Values
from arena.runner.duel import Duel, PlayedGame

_FIRST_ROUNDS = 3  # If a side has faults in half of these, the rest of the match is not played.
_FAILING_SHARE = 0.25


class Contender(NamedTuple):
    """One of the two bots in a match."""

    bot: Bot
    values: Values | None  # The values that are being tried, or None for a fixed opponent.


class TuningMatch:
    """This follows the rounds between two contenders, with their results and their faults."""

    def __init__(
        self,
        context: Context,
        first: Contender,
        second: Contender,
        *,
        rounds: range,
        scorer: DuelScorer,
        clear_win: float,
    ) -> None:
        self.first, self.second, self.rounds = first, second, rounds
        self.duel = Duel(context, first.bot, second.bot, rounds.start)
        self._scorer, self._clear_win = scorer, clear_win
        self.results: list[float] = []  # The first contender's result in each round.
        self.games = self.moves = 0
        self.is_abandoned = False
        # These three go by a bot's name.
        self._games_with_faults: Counter[str] = Counter()
        self._first_problems: dict[str, Problem] = {}
        self._have_moved: set[str] = set()

    @property
    def needs_games(self) -> bool:
        return len(self.results) < len(self.rounds) and not self.is_abandoned

    def take(self, table: Table, records: Sequence[GameRecord]) -> None:
        """Take in finished games, and abandon the match if a side keeps failing from the start."""
        if self.is_abandoned:
            return
        for games in self.duel.take(table, records):
            self._count_round(games)
            most_faults = max(self._games_with_faults.values(), default=0)
            if len(self.results) == _FIRST_ROUNDS and most_faults >= self._games_of_each_bot() / 2:
                self.is_abandoned = True
                return

    def _count_round(self, games: Sequence[PlayedGame]) -> None:
        self.results.append(self.duel.score(games, self._scorer, self._clear_win))
        for game in games:
            record = game.record
            self.games += 1
            self.moves += len(record.moves) - record.opening
            movers = set(record.movers[record.opening :])
            self._have_moved |= {game.bot_in(seat).name for seat in movers}
            problems = {game.bot_in(fault.seat).name: fault.problem for fault in record.faults}
            self._games_with_faults.update(problems.keys())
            self._first_problems = problems | self._first_problems

    def _games_of_each_bot(self) -> float:
        return self.games / len(self.duel.tables)

    def played_without_fault(self, bot: Bot) -> bool:
        """Tell whether `bot` has made at least one move, and no fault."""
        return bot.name in self._have_moved and not self._games_with_faults[bot.name]

    def failure_of(self, bot: Bot) -> Problem | None:
        """Return why `bot` cannot play with its values. Rare faults are only lost games."""
        if self._games_with_faults[bot.name] < _FAILING_SHARE * self._games_of_each_bot():
            return None
        return self._first_problems.get(bot.name)
