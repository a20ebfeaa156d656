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
    why_repeat = "a table may get only one round, and its bots would then not change seats"

    def planned_rounds(self) -> int:
        """Return enough rounds to give the average bot its `games`, and to connect all the bots."""
        if self.division.fixed_meetings:
            return sum(rounds for _, rounds in self.division.fixed_meetings)
        bots, places = len(self.playing), self.division.places
        enough_to_connect = ceil((bots - 1) / (places - 1))
        # A round gives each of its `places` bots `places` games.
        return max(self.division.games * bots // places**2, enough_to_connect)

    def counted_picks(self) -> Iterator[Pick]:
        """Yield the picks that count, in order: the fixed meetings, or those within the budget."""
        if meetings := self.division.fixed_meetings:
            by_seed = {entrant.seed: entrant.id for entrant in self.division.entrants}
            for seeds, rounds in meetings:
                yield Pick(tuple(by_seed[seed] for seed in seeds), rounds)
            return
        budget = self.planned_rounds()
        for bots, rounds in self.picks:
            yield Pick(bots, min(rounds, budget))
            budget -= min(rounds, budget)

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

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many rounds count at these bots' table: those that were picked for it."""
        return len(self._picked.get(tuple(sorted(bots)), ()))

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """Return the number of each round's pick, and how many picks give every bot a game."""
        in_order = [tuple(sorted(bots)) for bots in tables]
        picks = [self._picked[bots][number] for bots, number in zip(in_order, rounds, strict=True)]
        return np.array(picks), len(self.playing)
