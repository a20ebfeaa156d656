"""How the ratings settled as rounds came in."""

import numpy as np

from arena.results.standings import Standings
from arena.stats.model import fit
from arena.stats.ratings import ELO_PER_UNIT, MEAN_ELO
from arena.stats.rounds import Floats

_POINTS = 14


def rating_history(standings: Standings) -> tuple[list[int], Floats]:
    """Numbers of games, and the ratings [point, bot] that the first so many give."""
    games = standings.games
    tables = [games.tables[table].table.bots for table in games.rounds.table]
    stage, first = standings.format.stages(tables, games.round_number[games.round_starts])
    stages = np.unique(stage)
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
