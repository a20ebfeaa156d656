"""A ladder's newcomer gets its first rivals here: some from each part of the ranking."""

import numpy as np

from arena.stats.model import fit
from arena.stats.rounds import Flags, Ints, Rounds

_GOLDEN = (5**0.5 - 1) / 2


class Field:
    """A field holds the bots that a newcomer may meet, in order of strength.

    `rounds` has the rounds that each bot has been given, and `is_ready` marks those that can play.
    """

    def __init__(self, played: Rounds, rounds: Ints, is_ready: Flags) -> None:
        fitted = fit(played)
        self.rounds = rounds.copy()
        self._by_strength = np.argsort(fitted.strength.round(9), kind="stable")
        self._may_be_met = is_ready | fitted.rated
        self._is_rated = fitted.rated

    def tables_for(self, bot: int, count: int, seats: int) -> list[tuple[int, ...]]:
        """Return `count` tables of one round for a bot, and count those rounds as given.

        The ranking is cut into parts, and each part sends its bot with the fewest rounds. That is
        often one that has lost games with the newcomer's earlier version.
        """
        rivals = self._rivals_of(bot, seats)
        parts = np.array_split(rivals, min(len(rivals), count * (seats - 1)))
        # In this order, even the first few parts are spread over the ranking.
        order = np.argsort(np.argsort((0.5 + _GOLDEN * np.arange(len(parts))) % 1))
        tables = []
        for first in range(0, count * (seats - 1), seats - 1):
            chosen = [parts[order[turn % len(parts)]] for turn in range(first, first + seats - 1)]
            table = [bot, *(int(part[self.rounds[part].argmin()]) for part in chosen)]
            self.rounds[table] += 1
            tables.append(tuple(sorted(table)))
        return tables

    def _rivals_of(self, bot: int, seats: int) -> Ints:
        """Return the bots that `bot` may meet, the weakest first.

        Rated bots tell the most. But while they are few, a crowd of newcomers would swamp them.
        """
        others = self._by_strength[self._by_strength != bot]
        others = others[self._may_be_met[others]]
        rated = others[self._is_rated[others]]
        return np.asarray(rated if len(rated) >= max(len(others) / 2, seats - 1) else others)
