"""A division that cannot start yet, whatever its format."""

from arena.formats.base import Bots, Format


class Waiting(Format):
    name = "waiting"

    def planned_rounds(self) -> int:
        return 0

    @property
    def references(self) -> tuple[str, ...]:
        return self.division.against

    def obstacle(self) -> str:
        return f"it waits for {self.division.waits_for}"

    def rounds_counted(self, bots: Bots) -> int:
        return 0
