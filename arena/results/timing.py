"""How long each bot took over its moves."""

import numpy as np

from arena.results.games import Games
from arena.store.arrays import move_times

# Moves are counted by the share of the bot's limit that they took, up to each of these.
SHARES = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)


class Timing:
    """Each bot's move times, in seconds. Opening moves, which no bot chose, are left out."""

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
        """Return a histogram of a bot's moves: each bin's longest time, and its number of moves."""
        limit = self.limits[bot].base_ms / 1000
        counts = self.counts[bot].tolist()
        return [(share * limit, moves) for share, moves in zip(SHARES, counts, strict=True)]

    def mean(self, bot: int) -> float | None:
        """Return a bot's mean time for a move, or None if it made no move."""
        moves = self.counts[bot].sum()
        return float(self._total[bot] / moves) if moves else None
