"""By how much one bot led another in each of their stored games. Events are paired from this."""

from functools import cached_property

import numpy as np

from arena.records.manifest import Division
from arena.records.terms import BotId
from arena.stats.rounds import Floats
from arena.store.arrays import GameArrays
from arena.store.reader import Store

_ALL_ROUNDS = range(2**31)


class StoredLeads:
    """The games are read once, when they are first asked for."""

    def __init__(self, store: Store, division: Division) -> None:
        self._store, self._division = store, division

    def __call__(self, first: BotId, second: BotId) -> Floats:
        if (first, second) in self._by_table:
            return self._by_table[first, second]
        return 0 - self._by_table.get((second, first), np.empty(0))

    @cached_property
    def _by_table(self) -> dict[tuple[BotId, ...], Floats]:
        """Each table's games up to the first that is missing."""
        division, playing = self._division, set(self._division.playing)
        tables = [
            one for one in self._store.tables(division.context) if playing.issuperset(one.bots)
        ]
        games = GameArrays(
            self._store, [(one, _ALL_ROUNDS) for one in tables], division.terms.game.players
        )
        sign = np.where(games.seating == 0, 1, -1)
        shares = leads = (games.scores * sign).sum(axis=1)
        if division.rank_by == "points" and games.points is not None:
            seats = np.where(sign > 0, *((sign == side).sum(axis=1)[:, None] for side in (1, -1)))
            leads = (games.points * sign / seats).sum(axis=1)
        found, ends = {}, np.searchsorted(games.table, np.arange(len(tables) + 1)).tolist()
        for table, start, stop in zip(tables, ends, ends[1:], strict=False):
            stop = start + int((games.number[start:stop] == np.arange(stop - start)).sum())
            found[table.bots] = _with_forfeits(leads[start:stop], shares[start:stop])
        return found


def _with_forfeits(leads: Floats, shares: Floats) -> Floats:
    """A game that a fault ended has no points. It is lost by the widest margin before it, or 1, so
    that no later game can change a tie that is over."""
    if not np.isnan(leads).any():
        return leads
    widest = np.maximum.accumulate(np.abs(np.nan_to_num(leads)))
    return np.where(np.isnan(leads), np.sign(shares) * np.where(widest > 0, widest, 1), leads)
