"""The one table of a sequential test: NEW, and OLD in every other place. A game of one side
has a table for each."""

from arena.formats.base import Bots, Format


class Versus(Format):
    name = "versus"
    has_references = True

    def planned_rounds(self) -> int:
        tables = 2 if self.division.places == 1 else 1
        return tables * self.division.rounds  # Those that the test has weighed.

    def obstacle(self) -> None:
        return None

    def rounds_counted(self, bots: Bots) -> int:
        is_the_table = len(bots) == 1 or bots[0] == self.playing[0]
        return super().rounds_counted(bots) if is_the_table else 0
