"""A round-robin plays every table that the bots can form, or a single bot against itself."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb

from arena.formats.base import Bots, Format

_MANY_TABLES = 400  # From this size on, the organiser is told of the adaptive format.


class RoundRobin(Format):
    name = "round-robin"
    fewest_sides = 1

    def planned_rounds(self) -> int:
        if self.division.is_self_play:
            return self.division.rounds
        return comb(len(self.playing), self.division.places) * self.division.rounds

    def obstacle(self) -> str | None:
        """Return why nothing can be played, or None if play is possible."""
        return None if self.division.is_self_play and self.playing else super().obstacle()

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many of the first rounds at a stored table of these bots count."""
        if self.division.is_self_play and self._is_playing(bots):
            return self.division.rounds
        return super().rounds_counted(bots)

    def advice(self) -> str | None:
        """Suggest the adaptive format to the organiser if there are very many tables."""
        tables = self.planned_rounds() // self.division.rounds
        if tables < _MANY_TABLES or self.division.terms.games_in_a_round == 1:
            return None
        return (
            f"a round-robin has {tables:,} tables;"
            " `format: adaptive` ranks many bots from far fewer games"
        )

    def tables(self, at_hand: int) -> Iterator[Bots]:
        """Yield each table once, in an order that needs only `at_hand` bots at a time.

        The bots are split into groups, and one choice of groups is played out before the next.
        """
        playing, places = self.playing, self.division.places
        if self.division.is_self_play:
            yield from ((bot,) * places for bot in playing)
            return
        size = max(1, at_hand // places)
        groups = [playing[start : start + size] for start in range(0, len(playing), size)]
        for chosen in combinations_with_replacement(range(len(groups)), places):
            ways = [combinations(groups[group], bots) for group, bots in Counter(chosen).items()]
            for parts in product(*ways):
                yield tuple(chain.from_iterable(parts))
