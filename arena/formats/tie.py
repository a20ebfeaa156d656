"""One meeting of two bots in an event."""

from typing import NamedTuple

import numpy as np

from arena.records.terms import BotId
from arena.stats.rounds import Flags, Floats

_LEVEL = 1e-9  # Of the leads' size: what rounding leaves of a level tie.


def level_after_each_round(leads: Floats) -> Flags:
    return np.asarray(abs(leads.cumsum()) <= _LEVEL * abs(leads).cumsum())[1::2]


class Tie(NamedTuple):
    stage: int  # From 1.
    first: BotId  # The higher seed, or the better placed.
    second: BotId | None  # None for a bye.
    rounds: range  # Of their table.
    leads: Floats  # The first's in each game so far: in points, or its share less the other's.
    title: str = ""  # Its stage's.
    tie_break: str = ""  # What settled it, if it was level.

    @property
    def is_over(self) -> bool:
        return len(self.leads) == 2 * len(self.rounds)

    @property
    def is_level(self) -> bool:
        return bool(level_after_each_round(self.leads)[-1:].any())

    @property
    def winner(self) -> BotId | None:
        if not self.is_over or (self.is_level and not self.tie_break):
            return None
        return self.first if self.is_level or self.leads.sum() >= 0 else self.second

    @property
    def loser(self) -> BotId | None:
        return self.winner and (self.second if self.winner == self.first else self.first)
