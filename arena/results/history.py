"""How the ratings settled as rounds came in."""

import numpy as np

from arena.results.standings import Standings
from arena.stats.model import fit
from arena.stats.ratings import ELO_PER_UNIT, MEAN_ELO
from arena.stats.rounds import Floats, Ints

_POINTS = 14


def rating_history(standings: Standings) -> tuple[list[int], Floats]:
    """Numbers of games, and the ratings [point, bot] that the first so many give."""
    games = standings.games
    stage = _stages(standings)
    stages = np.unique(stage)
    first = len(games.names) if standings.division.format == "adaptive" else 1
    chosen = np.unique(np.geomspace(min(first, len(stages)), len(stages), _POINTS).round())
    anchor = standings.division.anchor
    counts, ratings = [], []
    for last in stages[chosen.astype(int) - 1]:
        so_far = games.rounds.where(stage <= last)
        best = fit(so_far)
        strength = np.where(best.rated, best.strength, np.nan)
        if anchor in games.names and games.names.index(anchor) in standings.ranking:
            strength -= strength[games.names.index(anchor)]
        counts.append(int(so_far.games.sum()))
        ratings.append(MEAN_ELO + ELO_PER_UNIT * strength)
    return counts, np.array(ratings)


def _stages(standings: Standings) -> Ints:
    """For each round, its place in the schedule."""
    games = standings.games
    numbers: Ints = games.slot[games.round_starts] // games.seats
    if standings.division.format != "adaptive":
        return numbers
    picks: dict[int, list[int]] = {}
    for order, (table_id, rounds) in enumerate(games.store.picks(standings.division.context)):
        picks.setdefault(table_id, []).extend([order] * rounds)
    tables = [games.tables[table].table.id for table in games.rounds.table]
    return np.array([picks[table][number] for table, number in zip(tables, numbers, strict=True)])
