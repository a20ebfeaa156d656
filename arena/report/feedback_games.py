"""How one game went for the person whose feedback page lists it."""

from typing import NamedTuple

from arena.results.outcome_words import side_scores
from arena.store.reader import StoredGame


class OwnGame(NamedTuple):
    """A game as a bot's owner may see it, with the seat that the page is about."""

    game: StoredGame
    seat: int
    no_replay: str  # Why the page cannot replay the game, or "" if it can.

    @property
    def rivals(self) -> list[str]:
        """Return the names of the other bots at the table."""
        own_name = self.game.seated[self.seat].name
        return list(dict.fromkeys(bot.name for bot in self.game.seated if bot.name != own_name))

    def _other_sides(self) -> list[tuple[str, float]]:
        """Return each other side's bot, with its lead in score over this one, the best first."""
        sides = list(zip(self.game.terms.game.sides, side_scores(self.game), strict=True))
        own_score = next(score for seats, score in sides if self.seat in seats)
        return [
            (self.game.seated[seats[0]].name, score - own_score)
            for seats, score in sorted(sides, key=lambda side: -side[1])
            if self.seat not in seats
        ]

    @property
    def winners(self) -> list[str]:
        """Return the bots that won a game which this one lost."""
        others = self._other_sides()
        return [name for name, lead in others if lead == others[0][1]]

    @property
    def finish(self) -> dict[str, list[str]]:
        """Return the bots that this one finished "behind", "level with" and "ahead of", if any."""
        groups: dict[str, list[str]] = {}
        for name, lead in self._other_sides():
            relation = "behind" if lead > 0 else "ahead of" if lead < 0 else "level with"
            groups.setdefault(relation, []).append(name)
        return groups
