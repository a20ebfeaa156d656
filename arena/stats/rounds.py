"""Games are gathered into rounds here, since rounds are independent and their games are not."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
EMPTY = -1  # This number pads a table that has fewer places than the largest.


class Rounds(NamedTuple):
    """The totals of each round that was played. Bots and tables are numbered from 0."""

    bots: int  # The number of bots, including any that have not played.
    members: Ints  # [table, place]: the bot in that place, or EMPTY.
    table: Ints  # [round]: the table that played the round.
    games: Floats  # [round]: the number of games in the round.
    points: Floats  # [round, place]: the scores of the round's games, added up.
    deal: Ints | None = None  # [round]: the deal's number. None if no two tables share a deal.
    # [round]: how many equal, independent rounds each stands for, in a fit of Elo. None means one.
    # It cannot be used together with `deal`.
    copies: Ints | None = None

    def times_copies(self, values: Floats) -> Floats:
        """Return `values`, which are [round] or [round, place], each times its round's copies."""
        return values if self.copies is None else (values.T * self.copies).T

    def count_by_table(self) -> Ints:
        """Return the number of rounds that each table has played."""
        return np.bincount(self.table, self.copies, len(self.members)).astype(np.int64)

    def renumbered(self, numbers: list[int]) -> "Rounds":
        """Return the same rounds, with bot `n` called `numbers[n]`."""
        # EMPTY is -1, so it picks the last entry and stays EMPTY.
        return self._replace(members=np.array([*numbers, EMPTY])[self.members])

    def where(self, kept: Flags) -> "Rounds":
        """Return only the rounds that `kept` marks. Bots and tables keep their numbers."""
        deal = None if self.deal is None else self.deal[kept]
        return self._replace(
            table=self.table[kept],
            games=self.games[kept],
            points=self.points[kept],
            deal=deal,
            copies=None if self.copies is None else self.copies[kept],
        )


def add_up(group: Ints, values: Floats, groups: int = 0) -> Floats:
    """Return the sum of `values` in each group, for at least `groups` groups."""
    return np.bincount(group, values, groups).astype(float, copy=False)


def sum_by(group: Ints, values: Floats, groups: int) -> Floats:
    """Add up the rows of the matrix `values` by group, and return the sums as [group, column]."""
    return np.stack([add_up(group, column, groups) for column in values.T], axis=1)


def gather_rounds(bots: Ints, scores: Floats, deal: Ints | None, bot_count: int) -> Rounds:
    """Gather games into rounds as `gather_games` does, and return only the rounds."""
    rounds, _, _ = gather_games(bots, scores, deal, bot_count)
    return rounds


def gather_games(
    bots: Ints, scores: Floats, deal: Ints | None, bot_count: int
) -> tuple[Rounds, Ints, Floats]:
    """Gather games into rounds: the games that the same bots played on the same deal.

    `bots` and `scores` are [game, seat], and `deal` is [game]. Without `deal`, each game is a
    round of its own. Return the rounds, each game's round, and the scores as [game, place].
    """
    # Sorting gives a bot the same place however it was seated, and puts EMPTY last.
    order = np.argsort(-bots, axis=1, kind="stable")
    bots_by_place = np.take_along_axis(bots, order, axis=1)
    scores_by_place = np.take_along_axis(scores, order, axis=1)
    members, table_of = _number_tables(bots_by_place, bot_count)
    if deal is None:
        rounds = Rounds(
            bots=bot_count,
            members=members,
            table=table_of,
            games=np.ones(len(table_of)),
            points=scores_by_place,
        )
        return rounds, np.arange(len(table_of)), scores_by_place
    keys = deal.astype(np.int64) * len(members) + table_of  # Windows may have given it 32 bits.
    round_keys, round_of = np.unique(keys, return_inverse=True)
    deals, tables = np.divmod(round_keys, len(members))
    shares_deals = len(np.unique(deals)) < len(deals)
    rounds = Rounds(
        bots=bot_count,
        members=members,
        table=tables,
        games=np.bincount(round_of).astype(float),
        points=sum_by(round_of, scores_by_place, len(round_keys)),
        deal=deals if shares_deals else None,
    )
    return rounds, round_of, scores_by_place


def _number_tables(bots_by_place: Ints, bot_count: int) -> tuple[Ints, Ints]:
    """Return the distinct tables as [table, place], and the number of each game's table."""
    table_of = np.zeros(len(bots_by_place), np.int64)
    for column in bots_by_place.T:  # Numbering afresh after each place keeps the keys small.
        keys = table_of * (bot_count + 1) + column + 1
        _, first_game, table_of = np.unique(keys, return_index=True, return_inverse=True)
    return bots_by_place[first_game], table_of
