"""Noticing a bot that times out in game after game."""

from collections.abc import Sequence

from arena.records.manifest import Member
from arena.records.played import GameRecord, Problem

MAX_TIMEOUTS = 20
HANGS = Problem(
    "timeout",
    f"timed out in {MAX_TIMEOUTS} games in a row",
    hint="`arena check` shows why; `arena run --redo` gives it another chance unchanged.",
)


class Strikes:
    def __init__(self, timeouts: dict[Member, int]) -> None:
        self.timeouts = {member: count for member, count in timeouts.items() if count}

    def is_out(self, member: Member) -> bool:
        return self.timeouts.get(member, 0) >= MAX_TIMEOUTS

    def count(self, members: Sequence[Member], records: Sequence[GameRecord]) -> set[Member]:
        """Take in games of one table, and return the bots whose count has changed."""
        changed = set()
        for record in records:
            if not record.fault_kind and not self.timeouts:
                continue
            seated = [members[place] for place in record.members]
            offender = None if record.fault_seat is None else seated[record.fault_seat]
            # A game that ended before a bot had to move says nothing about it.
            for member in {seated[seat] for seat in record.movers[record.opening :]} | {offender}:
                if member is None or self.is_out(member):
                    continue
                if member == offender and record.fault_kind == "timeout":
                    self.timeouts[member] = self.timeouts.get(member, 0) + 1
                    changed.add(member)
                elif self.timeouts.pop(member, 0):
                    changed.add(member)
        return changed
