"""This module says how one meeting of two bots in an event stands."""

from typing import NamedTuple

import numpy as np

from arena.records.bots import BotId
from arena.stats.rounds import Flags, Floats

_TOLERANCE = 1e-9  # A total lead this small, relative to the games' leads, is only rounding.


def level_after_each_round(leads: Floats) -> Flags:
    """Return whether two bots were level on aggregate after each whole round of two games."""
    return np.asarray(abs(leads.cumsum()) <= _TOLERANCE * abs(leads).cumsum())[1::2]


class Tie(NamedTuple):
    """A tie is a meeting of two bots in an event. Whoever leads over all its games wins it."""

    stage: int  # The event's stage that it belongs to, from 1.
    first: BotId  # The higher seed, or the better placed.
    second: BotId | None  # The opponent, or None for a bye.
    rounds: range  # The rounds of the two bots' table that make up the tie.
    leads: Floats  # The first bot's lead in each game so far, in points or in shares of the win.
    title: str = ""  # What its stage is called, such as "Final".
    tie_break: str = ""  # What settled it, if it was level.

    @property
    def is_over(self) -> bool:
        """Return whether all the tie's games have been played."""
        return len(self.leads) == 2 * len(self.rounds)

    @property
    def is_level(self) -> bool:
        """Return whether neither bot leads after the last whole round."""
        return bool(level_after_each_round(self.leads)[-1:].any())

    @property
    def winner(self) -> BotId | None:
        """Return the winner, or None if the tie is drawn or not over. A bye is a win."""
        if not self.is_over or (self.is_level and not self.tie_break):
            return None
        return self.first if self.is_level or self.leads.sum() >= 0 else self.second

    @property
    def loser(self) -> BotId | None:
        """Return the beaten bot, or None if there is none."""
        if (winner := self.winner) is None:
            return None
        return self.second if winner == self.first else self.first
