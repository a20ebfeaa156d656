"""The one table of a sequential test: NEW, and OLD in every other place."""

from arena.formats.base import Bots, Format


class Versus(Format):
    name = "versus"

    def planned_rounds(self) -> int:
        return self.division.rounds  # Those that the test has weighed.

    def obstacle(self) -> None:
        return None

    def rounds_counted(self, bots: Bots) -> int:
        return super().rounds_counted(bots) if bots[0] == self.playing[0] else 0
