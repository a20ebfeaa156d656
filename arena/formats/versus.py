"""The one table of a sequential test: NEW, and OLD in every other place. A game of one side
has a table for each."""

from arena.formats.base import Bots, Format


class Versus(Format):
    name = "versus"

    def planned_rounds(self) -> int:
        tables = 2 if self.division.terms.game.has_one_side else 1
        return tables * self.division.rounds  # Those that the test has weighed.

    @property
    def references(self) -> tuple[str, ...]:
        return (self.division.entrants[1].id.name,)

    @property
    def subject(self) -> str:
        return self.division.entrants[0].id.name

    def obstacle(self) -> None:
        return None

    def rounds_counted(self, bots: Bots) -> int:
        is_the_table = len(bots) == 1 or bots[0] == self.playing[0]
        return self.division.rounds if is_the_table and self._is_playing(bots) else 0
