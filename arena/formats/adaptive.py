"""The adaptive format plays waves of the tables that would teach most about the ranking."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from math import ceil

import numpy as np

from arena.formats.base import Bots, Format
from arena.records.bots import BotId
from arena.records.manifest import Pick, Placement
from arena.stats.informative_tables import choose_wave
from arena.stats.placement import Field
from arena.stats.rounds import Ints, Rounds

_PLACEMENT_ROUNDS = 10  # A ladder gives a newcomer so many at once, or its share if that is less.


class Adaptive(Format):
    """This format picks each wave from the results so far, until its budget of games is spent."""

    name = "adaptive"
    size_key = "games"
    is_staged = True
    why_repeat = "a table may get only one round, and its bots would then not change seats"

    def planned_rounds(self) -> int:
        """Return the budget, or more if a ladder's placements have gone beyond it."""
        return max(self._budget, self.rounds_picked)

    @cached_property
    def rounds_picked(self) -> int:
        """Return the number of rounds in the picks that count."""
        return sum(rounds for _, rounds in self.counted_picks())

    @property
    def has_budget_left(self) -> bool:
        return self.rounds_picked < self._budget

    @property
    def share(self) -> int:
        """Return the rounds that a bot's entry adds to the budget. A ladder owes it as many."""
        return max(1, self.division.games // self.division.places**2)

    @property
    def _budget(self) -> int:
        """Return enough rounds to give the average bot its `games`, and to connect all the bots."""
        if self.division.fixed_meetings:
            return sum(rounds for _, rounds in self.division.fixed_meetings)
        bots, places = len(self.playing), self.division.places
        enough_to_connect = ceil((bots - 1) / (places - 1))
        # A round gives each of its `places` bots `places` games.
        return max(self.division.games * bots // places**2, enough_to_connect)

    def counted_picks(self) -> Iterator[Pick]:
        """Yield the picks that count, in order: the fixed meetings, or those within the budget.

        A placement uses up the budget too, but counts even if none is left.
        """
        if meetings := self.division.fixed_meetings:
            by_seed = {entrant.seed: entrant.id for entrant in self.division.entrants}
            for seeds, rounds in meetings:
                yield Pick(tuple(by_seed[seed] for seed in seeds), rounds)
            return
        budget = self._budget
        for pick in self.picks:
            is_whole = pick.rounds <= budget or isinstance(pick, Placement)
            yield pick if is_whole else Pick(pick.bots, budget)
            budget = max(0, budget - pick.rounds)

    @cached_property
    def _picked(self) -> dict[Bots, list[int]]:
        """Return for each table the number of the pick behind each round that counts.

        A table's bots are sorted here, since aliases have another order than the stored names.
        """
        picked: dict[Bots, list[int]] = {}
        for order, (bots, rounds) in enumerate(self.counted_picks()):
            picked.setdefault(tuple(sorted(bots)), []).extend([order] * rounds)
        return picked

    def schedule(self, at_hand: int) -> Iterator[tuple[Bots, range]]:
        """Yield each table that has been picked so far, with the rounds that it is to play."""
        return ((bots, range(self.rounds_counted(bots))) for bots in sorted(self._picked))

    def next_picks(self, played: Rounds) -> list[Pick]:
        """Choose the next wave of tables from the results, or none once the budget is spent."""
        if len(played.table) >= self.planned_rounds():
            return []
        by_name = sorted(self.playing)  # The order of the league file must not matter.
        played = played.renumbered([by_name.index(bot) for bot in self.playing])
        wave = choose_wave(played, self.division.places, self.planned_rounds())
        return [Pick(tuple(by_name[bot] for bot in table), rounds) for table, rounds in wave]

    @cached_property
    def _rounds_by_bot(self) -> Counter[BotId]:
        """Return how many of the rounds that count each bot is in."""
        by_bot: Counter[BotId] = Counter()
        for bots, rounds in self._picked.items():
            for bot in bots:
                by_bot[bot] += len(rounds)
        return by_bot

    def rounds_to_place(self, ready: Collection[BotId]) -> dict[BotId, int]:
        """Return the rounds that a ladder must give at once to those of the `ready` bots.

        A bot without any gets a few, and the waves bring it the rest of its share. If the budget
        has no room for that rest, the bot gets it now.
        """
        if not self._picked or self.division.fixed_meetings or len(ready) < self.division.places:
            return {}
        room = self.planned_rounds() - self.rounds_picked
        due = {}
        for bot in sorted(ready):
            if (lacking := self.share - self._rounds_by_bot[bot]) > room:
                due[bot] = lacking
            elif not self._rounds_by_bot[bot]:
                due[bot] = min(lacking, _PLACEMENT_ROUNDS)
        return due

    def placements(self, played: Rounds, ready: Collection[BotId]) -> list[Pick]:
        """Choose the tables for `rounds_to_place`. The schedule need not have been played."""
        by_name = sorted(self.playing)
        number_of = {bot: number for number, bot in enumerate(by_name)}
        field = Field(
            played.renumbered([number_of[bot] for bot in self.playing]),
            rounds=np.array([self._rounds_by_bot[bot] for bot in by_name]),
            is_ready=np.array([bot in ready for bot in by_name]),
        )
        tables: Counter[tuple[int, ...]] = Counter()
        for bot, rounds in self.rounds_to_place(ready).items():
            # It may have just been given some, as another's rival.
            rounds -= int(field.rounds[number_of[bot]]) - self._rounds_by_bot[bot]
            if rounds > 0:
                tables.update(field.tables_for(number_of[bot], rounds, self.division.places))
        return [
            Placement(tuple(by_name[bot] for bot in table), rounds)
            for table, rounds in tables.items()
        ]

    def is_wave_played(self, stored: Mapping[Bots, int]) -> bool:
        """Tell whether only placements lack games. `stored` has each table's, by sorted bots."""
        rounds: Counter[Bots] = Counter()
        for pick in self.counted_picks():
            if not isinstance(pick, Placement):
                rounds[tuple(sorted(pick.bots))] += pick.rounds
        games = self.division.terms.games_in_a_round
        return all(stored.get(bots, 0) >= games * count for bots, count in rounds.items())

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many rounds count at these bots' table: those that were picked for it."""
        return len(self._picked.get(tuple(sorted(bots)), ()))

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """Return the number of each round's pick, and how many picks give every bot a game."""
        in_order = [tuple(sorted(bots)) for bots in tables]
        picks = [self._picked[bots][number] for bots, number in zip(in_order, rounds, strict=True)]
        return np.array(picks), len(self.playing)
