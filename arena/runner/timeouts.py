"""This module notices a bot that times out in game after game, so that it can be left out."""

from collections.abc import Mapping, Sequence

from arena.records.bots import BotId
from arena.records.games import GameRecord, Problem
from arena.records.tables import Table

MAX_TIMEOUTS = 20
HANGS = Problem(
    kind="timeout",
    cause=f"timed out in {MAX_TIMEOUTS} games in a row",
    hint="`arena check` shows why; `arena run --redo` gives it another chance unchanged.",
)


class TimeoutStreaks:
    """This counts the games in a row in which each bot has timed out."""

    def __init__(self, timeouts: Mapping[BotId, int]) -> None:
        self.timeouts = {bot: count for bot, count in timeouts.items() if count}

    def is_out(self, bot: BotId) -> bool:
        """Return whether a bot has timed out so often that it may play no more."""
        return self.timeouts.get(bot, 0) >= MAX_TIMEOUTS

    def count(self, table: Table, records: Sequence[GameRecord]) -> set[BotId]:
        """Add finished games to the streaks, and return the bots whose streak has changed."""
        changed = set()
        for record in records:
            if not record.faults and not self.timeouts:
                continue
            seated = [table.bots[place].id for place in record.seating]
            late = {
                seated[fault.seat] for fault in record.faults if fault.problem.kind == "timeout"
            }
            # A game that ended before a bot had to move says nothing about it.
            asked = {*record.movers[record.opening :], *(fault.seat for fault in record.faults)}
            for bot in {seated[seat] for seat in asked if not self.is_out(seated[seat])}:
                if bot in late:
                    self.timeouts[bot] = self.timeouts.get(bot, 0) + 1
                    changed.add(bot)
                elif bot in self.timeouts:
                    del self.timeouts[bot]
                    changed.add(bot)
        return changed
