"""How long each bot took over its moves."""

from typing import Any

import numpy as np

from arena.results.games import Games

# Moves are counted by the share of the bot's limit that they took, up to each of these.
SHARES = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
_GAMES_AT_ONCE = 10_000


class Timing:
    """By bot, in seconds. Openings, which no bot chose, are left out."""

    def __init__(self, games: Games) -> None:
        division, bots = games.division, len(games.names)
        self.limits = [member.time or division.terms.limits.time for member in division.playing]
        self.counts = np.zeros((bots, len(SHARES)), np.int64)
        self.slowest = np.zeros(bots)
        self._total = np.zeros(bots)
        rows: list[Any] = []
        seated: list[Any] = []
        for members, counted in zip(games.members, games.tables, strict=True):
            by_seating: dict[str, Any] = {}
            for chunk in games.store.move_times(counted.table.id, counted.slots):
                for seating in {row[1] for row in chunk}:
                    by_seating[seating] = members[[int(place) for place in seating.split(",")]]
                rows += chunk
                seated += [by_seating[row[1]] for row in chunk]
                if len(rows) > _GAMES_AT_ONCE:
                    self._add(rows, seated)
                    rows, seated = [], []
        if rows:
            self._add(rows, seated)

    def _add(self, rows: list[Any], seated: list[Any]) -> None:
        movers = [movers[opening:] for _, _, opening, movers, _ in rows]
        times = b"".join([times[4 * opening :] for _, _, opening, _, times in rows])
        seconds = np.frombuffer(times, "<f4").astype(float)
        game = np.repeat(np.arange(len(rows)), [len(moves) for moves in movers])
        bot = np.array(seated)[game, np.frombuffer(b"".join(movers), np.uint8)]
        limit = np.array([limit.base_ms / 1000 for limit in self.limits])[bot]
        share = np.searchsorted(SHARES[:-1], seconds / limit)
        counts = np.bincount(bot * len(SHARES) + share, minlength=self.counts.size)
        self.counts += counts.reshape(self.counts.shape)
        self._total += np.bincount(bot, seconds, len(self._total))
        np.maximum.at(self.slowest, bot, seconds)

    def mean(self, bot: int) -> float | None:
        moves = self.counts[bot].sum()
        return float(self._total[bot] / moves) if moves else None
