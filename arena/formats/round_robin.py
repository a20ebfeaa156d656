"""Every table that the bots can form."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb

from arena.formats.base import Bots, Format

_MANY_TABLES = 400


class RoundRobin(Format):
    name = "round-robin"
    fewest_sides = 1

    def planned_rounds(self) -> int:
        return comb(len(self.playing), self.division.places) * self.division.rounds

    def advice(self) -> str | None:
        tables = self.planned_rounds() // self.division.rounds
        if tables < _MANY_TABLES or self.division.terms.game.has_one_side:
            return None
        return (
            f"a round-robin has {tables:,} tables;"
            " `format: adaptive` ranks many bots from far fewer games"
        )

    def tables(self, at_hand: int) -> Iterator[Bots]:
        playing, seats = self.playing, self.division.places
        size = max(1, at_hand // seats)
        groups = [playing[start : start + size] for start in range(0, len(playing), size)]
        for chosen in combinations_with_replacement(range(len(groups)), seats):
            for parts in product(*(combinations(groups[n], k) for n, k in Counter(chosen).items())):
                yield tuple(chain.from_iterable(parts))
