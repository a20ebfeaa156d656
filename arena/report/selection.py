"""Which games a report lists and replays. It cannot hold all of a large league."""

from collections.abc import Iterator
from itertools import chain, combinations

import numpy as np

from arena.results.standings import Standings
from arena.store.arrays import NO_FAULT

EXAMPLES_OF_A_FAULT = 3
UPSETS_SHOWN = 5


def upsets(standings: Standings, bot: int) -> tuple[int, list[tuple[int, int]]]:
    """How many games `bot` lost to a lower-rated winner, and the worst as (row, winner).

    Those come from different winners, as far as there are any.
    """
    games, elo = standings.games, standings.ratings.elo
    rows, seats = np.nonzero(games.bots == bot)
    scores = games.scores[rows]
    winner = games.bots[rows, scores.argmax(axis=1)]
    lost = scores[np.arange(len(rows)), seats] < scores.max(axis=1)
    lost &= (elo[winner] < elo[bot]) & (games.fault_seat[rows] == NO_FAULT)
    rows, winner = rows[lost], winner[lost]
    repeated = np.ones(len(rows), bool)
    repeated[np.unique(winner, return_index=True)[1]] = False
    worst = np.lexsort((elo[winner], repeated))[:UPSETS_SHOWN]
    worst = worst[np.argsort(elo[winner[worst]], kind="stable")]
    return len(rows), list(zip(rows[worst].tolist(), winner[worst].tolist(), strict=True))


def rounds_by_interest(standings: Standings, upset_rows: list[list[int]]) -> Iterator[int]:
    """Every round once: faults, each bot's worst loss, one round for each pair of bots (the
    closest in rank first), further losses, and then the rest by round number."""
    games = standings.games
    faults = [group.rows[:EXAMPLES_OF_A_FAULT] for group in standings.faults]
    firsts = [rows[0] for rows in (*faults, *upset_rows) if rows]
    later = [row for rows in (*faults, *upset_rows) for row in rows[1:]]
    starts = games.round_starts
    by_number = starts[np.argsort(games.round_number[starts], kind="stable")]
    seen = set()
    for row in chain(firsts, _one_for_each_pair(standings), later, by_number):
        if (number := int(games.round[row])) not in seen:
            seen.add(number)
            yield number


def _one_for_each_pair(standings: Standings) -> list[int]:
    games = standings.games
    rank = {bot: place for place, bot in enumerate(standings.ranking)}
    tables, first_rows = np.unique(games.table, return_index=True)
    rows: dict[tuple[int, int], int] = {}
    for members, row in zip(games.members[tables].tolist(), first_rows.tolist(), strict=True):
        for better, worse in combinations(sorted(rank[bot] for bot in members), 2):
            rows.setdefault((worse - better, better), row)
    return [rows[pair] for pair in sorted(rows)]


def listed_rows(standings: Standings, replayed: list[int], limit: int) -> list[int]:
    """The replayed games, and the earliest rounds of every table up to `limit` games in all."""
    games = standings.games
    order = games.round_number.copy()
    order[replayed] = -1
    return sorted(np.argsort(order, kind="stable")[: max(limit, len(replayed))].tolist())
