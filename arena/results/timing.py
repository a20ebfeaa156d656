"""How long each bot took over its moves."""

import numpy as np

from arena.results.games import Games
from arena.store.arrays import move_times

# Moves are counted by the share of the bot's limit that they took, up to each of these.
SHARES = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)


class Timing:
    """By bot, in seconds. Openings, which no bot chose, are left out."""

    def __init__(self, games: Games) -> None:
        division, bots = games.division, len(games.names)
        self.limits = [bot.time or division.terms.limits.time for bot in division.playing]
        self.counts = np.zeros((bots, len(SHARES)), np.int64)
        self.slowest = np.zeros(bots)
        self._total = np.zeros(bots)
        limits = np.array([limit.base_ms / 1000 for limit in self.limits])
        for table, place, seconds in move_times(games.store, games.tables):
            bot = games.members[table, place]
            share = np.searchsorted(SHARES[:-1], seconds / limits[bot])
            counts = np.bincount(bot * len(SHARES) + share, minlength=self.counts.size)
            self.counts += counts.reshape(self.counts.shape)
            self._total += np.bincount(bot, seconds, bots)
            np.maximum.at(self.slowest, bot, seconds)

    def bands(self, bot: int) -> list[tuple[float, int]]:
        """Times, and how many moves took up to each."""
        limit = self.limits[bot].base_ms / 1000
        return [(share * limit, int(n)) for share, n in zip(SHARES, self.counts[bot], strict=True)]

    def mean(self, bot: int) -> float | None:
        moves = self.counts[bot].sum()
        return float(self._total[bot] / moves) if moves else None
