"""Each bot against each reference bot or, where none is named, the tables of the first bot."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import comb

from arena.formats.base import Bots, Format


class Gauntlet(Format):
    name = "gauntlet"

    @property
    def references(self) -> tuple[str, ...]:
        return self.division.against or (self.division.entrants[0].id.name,)

    @cached_property
    def _fields(self) -> tuple[Bots, Bots]:
        """The references that play, and the others."""
        references = tuple(bot for bot in self.playing if bot.name in self.references)
        return references, tuple(bot for bot in self.playing if bot not in references)

    def planned_rounds(self) -> int:
        (references, others), places = self._fields, self.division.places
        tables = (
            len(references) * len(others)
            if self.division.against
            else comb(len(others), places - 1)
        )
        return tables * self.division.rounds

    def obstacle(self) -> str | None:
        references, others = self._fields
        if not self.division.against:
            return super().obstacle() or (None if references else "its first bot is left out")
        if not references:
            return "all its reference bots are left out"
        return None if others else "no bot is left to meet the reference bots"

    def tables(self, at_hand: int) -> Iterator[Bots]:
        (references, others), places = self._fields, self.division.places
        if self.division.against:
            return ((bot, *[one] * (places - 1)) for bot in others for one in references)
        return ((*references, *some) for some in combinations(others, places - 1))

    def rounds_counted(self, bots: Bots) -> int:
        references = [bot for bot in bots if bot.name in self.references]
        if not self.division.against:
            return super().rounds_counted(bots) if references else 0
        fits = len(set(references)) == 1 and len(references) == len(bots) - 1
        return self.division.rounds if fits and self._is_playing(bots) else 0
