"""A gauntlet measures each bot against a few references."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import comb

from arena.formats.base import Bots, Format


class Gauntlet(Format):
    """In a gauntlet, every table has a reference bot.

    With `against`, each bot meets each reference, which fills every other place at the table.
    Without it, the first bot is the only reference, and every table that includes it is played.
    """

    name = "gauntlet"

    @property
    def references(self) -> tuple[str, ...]:
        """Return the names of the bots that all others meet: `against`, or else the first bot."""
        return self.division.against or (self.division.entrants[0].id.name,)

    @cached_property
    def _references_and_rest(self) -> tuple[Bots, Bots]:
        """Return the references that play, and then the other bots that play."""
        references = tuple(bot for bot in self.playing if bot.name in self.references)
        return references, tuple(bot for bot in self.playing if bot not in references)

    def planned_rounds(self) -> int:
        references, rest = self._references_and_rest
        if self.division.against:
            tables = len(references) * len(rest)
        else:
            tables = comb(len(rest), self.division.places - 1)
        return tables * self.division.rounds

    def obstacle(self) -> str | None:
        """Return why nothing can be played, or None if play is possible."""
        references, rest = self._references_and_rest
        if not self.division.against:
            return super().obstacle() or (None if references else "its first bot is left out")
        if not references:
            return "all its reference bots are left out"
        return None if rest else "no bot is left to meet the reference bots"

    def tables(self, at_hand: int) -> Iterator[Bots]:
        """Yield the bots of each table at which a reference bot meets the others."""
        references, rest = self._references_and_rest
        opponents = self.division.places - 1
        if self.division.against:
            return ((bot, *[reference] * opponents) for bot in rest for reference in references)
        return ((*references, *group) for group in combinations(rest, opponents))

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many rounds count at a stored table: none if it is not the gauntlet's."""
        references = [bot for bot in bots if bot.name in self.references]
        if not self.division.against:
            return super().rounds_counted(bots) if references else 0
        fits = len(set(references)) == 1 and len(references) == len(bots) - 1
        return self.division.rounds if fits and self._is_playing(bots) else 0
