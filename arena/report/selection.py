"""Which games a report lists and replays. It cannot hold all of a large league."""

from collections.abc import Iterator
from itertools import chain, combinations, zip_longest

import numpy as np

from arena.results.standings import Standings
from arena.stats.rounds import Floats, Ints

EXAMPLES_OF_A_FAULT = 3
LOSSES_SHOWN = 5


def losses_of(standings: Standings, bot: int) -> Ints:
    """Return the rows of the games that `bot` lost in play, the most surprising first.

    One loss to each winner comes first, from the lowest-rated winner up.
    """
    games = standings.games
    rows, seats = games.of_bot(bot)
    rows = np.unique(rows[(games.results[rows, seats] < 0) & ~games.at_fault[rows, seats]])
    winner = games.winners(rows)
    repeated = np.ones(len(rows), bool)
    repeated[np.unique(winner, return_index=True)[1]] = False
    return rows[np.lexsort((standings.ratings.value[winner], repeated))]


def rounds_by_interest(standings: Standings) -> Iterator[int]:
    """Yield every round once, in the order in which they deserve a replay.

    First come a fault of each kind and a loss for each bot. Then come a round for each pair,
    further faults and losses, and the rest by round number.
    """
    games = standings.games
    examples = [group.rows[:EXAMPLES_OF_A_FAULT] for group in standings.faults]
    examples += [losses_of(standings, bot)[:LOSSES_SHOWN].tolist() for bot in standings.ranking]
    firsts = [rows[0] for rows in examples if rows]
    later = [row for turn in zip_longest(*examples) for row in turn if row is not None]
    starts = games.round_starts
    by_number = starts[np.argsort(games.round_number[starts], kind="stable")]
    seen = set()
    for row in chain(firsts, _one_for_each_pair(standings), later, by_number):
        if (number := int(games.round[row])) not in seen:
            seen.add(number)
            yield number


def _one_for_each_pair(standings: Standings) -> list[int]:
    """Return the row of one game for each pair of bots, the closest in rank first."""
    games = standings.games
    rank = {bot: place for place, bot in enumerate(standings.ranking)}
    tables, first_rows = np.unique(games.table, return_index=True)
    rows: dict[tuple[int, int], int] = {}
    for members, row in zip(games.members[tables].tolist(), first_rows.tolist(), strict=True):
        for better, worse in combinations(sorted(rank[bot] for bot in members if bot in rank), 2):
            rows.setdefault((worse - better, better), row)
    return [rows[pair] for pair in sorted(rows)]


def _earliness(standings: Standings) -> Floats:
    """Return a key for each game, which sorts every table's first round before any second one."""
    games = standings.games
    # Tables are in the order of their names, so without a shuffle the last could get no game.
    shuffled = np.random.default_rng(0).random(len(games.tables))
    return games.round_number + shuffled[games.table]


def first_rounds_first(standings: Standings) -> list[int]:
    """Return the first row of each round, in an order that is fair to all if it is cut short."""
    starts = standings.games.round_starts
    return list(map(int, starts[np.argsort(_earliness(standings)[starts], kind="stable")]))


def listed_rows(standings: Standings, replayed: list[int], limit: int) -> list[int]:
    """Return the rows to list: the replayed games, and every table's first, up to `limit`."""
    order = _earliness(standings)
    order[replayed] = -1
    return sorted(np.argsort(order, kind="stable")[: max(limit, len(replayed))].tolist())
