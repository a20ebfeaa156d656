"""The tables that include the first bot."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from arena.formats.base import Bots, Format


class Gauntlet(Format):
    name = "gauntlet"
    has_references = True

    def planned_rounds(self) -> int:
        return comb(len(self.playing) - 1, self.division.places - 1) * self.division.rounds

    def obstacle(self) -> str | None:
        is_out = self.division.entrants[0].left_out
        return super().obstacle() or ("its first bot is left out" if is_out else None)

    def tables(self, at_hand: int) -> Iterator[Bots]:
        first, *others = self.playing
        return ((first, *some) for some in combinations(others, self.division.places - 1))

    def rounds_counted(self, bots: Bots) -> int:
        return super().rounds_counted(bots) if self.division.entrants[0].id in bots else 0
