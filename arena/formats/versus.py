"""This format says which games count in a test of one bot, NEW, against another, OLD."""

from arena.formats.base import Bots, Format


class Versus(Format):
    """A test has one table, with NEW in the first place and OLD in every other.

    In a game of one side, each bot has a table of its own. The test schedules its own rounds, and
    sets the division's `rounds` to the number that it has weighed.
    """

    name = "versus"

    def planned_rounds(self) -> int:
        tables = 2 if self.division.terms.game.has_one_side else 1
        return tables * self.division.rounds

    @property
    def references(self) -> tuple[str, ...]:
        """Return the name of OLD, the bot that NEW is measured against."""
        return (self.division.entrants[1].id.name,)

    @property
    def subject(self) -> str:
        """Return the name of NEW, the bot that is being tested."""
        return self.division.entrants[0].id.name

    def obstacle(self) -> None:
        return None  # Nothing can prevent play, since a test always has its two bots.

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many rounds count at a stored table: none if it is not this test's."""
        is_the_table = len(bots) == 1 or bots[0] == self.playing[0]
        return self.division.rounds if is_the_table and self._is_playing(bots) else 0
