"""By how much one bot led another in each of their stored games. Events are paired from this."""

from functools import cached_property

import numpy as np

from arena.measures import MEASURES
from arena.measures.elo import share_leads
from arena.records.bots import BotId
from arena.records.manifest import Division
from arena.stats.rounds import Floats
from arena.store.arrays import GameArrays
from arena.store.reader import ALL_ROUNDS, Store


class StoredLeads:
    """This gives an event its results. The games are read once, when they are first asked for."""

    def __init__(self, store: Store, division: Division) -> None:
        self._store, self._division = store, division

    def __call__(self, first: BotId, second: BotId) -> Floats:
        """Return the lead of `first` over `second` in each of their games, in order."""
        if (first, second) in self._by_table:
            return self._by_table[first, second]
        return 0 - self._by_table.get((second, first), np.empty(0))

    @cached_property
    def _by_table(self) -> dict[tuple[BotId, ...], Floats]:
        """Return the leads of each table's first bot, up to the first game that is missing."""
        division, playing = self._division, set(self._division.playing)
        stored = self._store.tables(division.context)
        tables = [table for table in stored if playing.issuperset(table.bots)]
        wanted = [(table, ALL_ROUNDS) for table in tables]
        games = GameArrays(self._store, wanted, division.terms.game.players)
        leads, shares = MEASURES[division.rank_by].game_leads(games), share_leads(games)
        starts = np.searchsorted(games.table, np.arange(len(tables) + 1)).tolist()
        by_table = {}
        for table, start, stop in zip(tables, starts, starts[1:], strict=False):
            unbroken = int((games.number[start:stop] == np.arange(stop - start)).sum())
            rows = slice(start, start + unbroken)
            by_table[table.bots] = _with_forfeits(leads[rows], shares[rows])
        return by_table


def _with_forfeits(leads: Floats, shares: Floats) -> Floats:
    """Fill in the lead of each game that a fault ended without points.

    Such a game is lost by the widest margin before it, or by 1. No later game is looked at, so
    none can change a tie that is over.
    """
    if not np.isnan(leads).any():
        return leads
    widest = np.maximum.accumulate(np.abs(np.nan_to_num(leads)))
    return np.where(np.isnan(leads), np.sign(shares) * np.where(widest > 0, widest, 1), leads)
