"""The adaptive format plays waves of the tables that would teach most about the ranking."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import ceil

import numpy as np

from arena.formats.base import Bots, Format
from arena.records.manifest import Pick
from arena.stats.informative_tables import choose_wave
from arena.stats.rounds import Ints, Rounds


class Adaptive(Format):
    """This format picks each wave from the results so far, until its budget of games is spent."""

    name = "adaptive"
    size_key = "games"
    is_staged = True

    def planned_rounds(self) -> int:
        """Return enough rounds to give the average bot its `games`, and to connect all the bots."""
        bots, places = len(self.playing), self.division.places
        enough_to_connect = ceil((bots - 1) / (places - 1))
        # A round gives each of its `places` bots `places` games.
        return max(self.division.games * bots // places**2, enough_to_connect)

    @cached_property
    def _picked(self) -> dict[Bots, list[int]]:
        """Return for each table the number of the pick behind each round, within the budget."""
        picked: dict[Bots, list[int]] = {}
        budget = self.planned_rounds()
        for order, (bots, rounds) in enumerate(self.picks):
            picked.setdefault(bots, []).extend([order] * min(rounds, budget))
            budget -= min(rounds, budget)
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

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many rounds count at these bots' table: those that were picked for it."""
        return len(self._picked.get(bots, ()))

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """Return the number of each round's pick, and how many picks give every bot a game."""
        picks = [self._picked[bots][number] for bots, number in zip(tables, rounds, strict=True)]
        return np.array(picks), len(self.playing)
