"""Results gathered into rounds, the units that are independent of each other."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
EMPTY = -1  # Pads a table that has fewer seats than the largest.


class Rounds(NamedTuple):
    bots: int
    members: Ints  # [table, place] -> bot
    table: Ints  # [round]
    games: Floats  # [round]
    points: Floats  # [round, place]
    deal: Ints | None = None  # [round], only where one deal is played at several tables.

    def renumbered(self, numbers: list[int]) -> "Rounds":
        """The same rounds, with bot `n` called `numbers[n]`."""
        return self._replace(members=np.array([*numbers, EMPTY])[self.members])

    def where(self, kept: Flags) -> "Rounds":
        deal = None if self.deal is None else self.deal[kept]
        return self._replace(
            table=self.table[kept], games=self.games[kept], points=self.points[kept], deal=deal
        )


def add_up(group: Ints, values: Floats, groups: int = 0) -> Floats:
    return np.bincount(group, values, groups).astype(float, copy=False)


def sum_by(group: Ints, values: Floats, groups: int) -> Floats:
    """The rows of `values` added up by group."""
    return np.stack([add_up(group, column, groups) for column in values.T], axis=1)


def gather_rounds(bots: Ints, scores: Floats, deal: Ints | None, bot_count: int) -> Rounds:
    """Rounds from games given by seat. Without `deal`, each game is a round of its own."""
    return gather_games(bots, scores, deal, bot_count)[0]


def gather_games(
    bots: Ints, scores: Floats, deal: Ints | None, bot_count: int
) -> tuple[Rounds, Ints, Floats]:
    """With each game's round, and its scores by place."""
    order = np.argsort(-bots, axis=1, kind="stable")
    places = np.take_along_axis(bots, order, axis=1)
    points = np.take_along_axis(scores, order, axis=1)
    table = np.zeros(len(bots), np.int64)
    for column in places.T:
        _, first, table = np.unique(table * (bot_count + 1) + column + 1, True, True)
    if deal is None:
        return (
            Rounds(bot_count, places[first], table, np.ones(len(table)), points),
            np.arange(len(table)),
            points,
        )
    keys, of_game = np.unique(deal * len(first) + table, return_inverse=True)
    deals, tables = np.divmod(keys, len(first))
    shared = deals if len(np.unique(deals)) < len(deals) else None
    games = np.bincount(of_game).astype(float)
    totals = sum_by(of_game, points, len(keys))
    return Rounds(bot_count, places[first], tables, games, totals, shared), of_game, points
