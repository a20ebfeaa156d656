"""How the ratings settled as rounds came in."""

import numpy as np

from arena.results.standings import Standings
from arena.stats.model import fit
from arena.stats.ratings import ELO_PER_UNIT, MEAN_ELO
from arena.stats.rounds import Flags, Floats

_POINTS = 14


def rating_history(standings: Standings) -> tuple[list[int], Floats]:
    """Numbers of games, and the ratings [point, bot] that the first so many give."""
    games = standings.games
    tables = [games.tables[table].table.bots for table in games.rounds.table]
    stage, first = standings.format.stages(tables, games.round_number[games.round_starts])
    stages = np.unique(stage)
    chosen = np.unique(np.geomspace(min(first, len(stages)), len(stages), _POINTS).round())
    counts, ratings = [], []
    for last in stages[chosen.astype(int) - 1]:
        so_far = stage <= last
        counts.append(int(games.rounds.games[so_far].sum()))
        ratings.append(
            games.mean_points(so_far).value if standings.by_points else _elo(standings, so_far)
        )
    return counts, np.array(ratings)


def _elo(standings: Standings, so_far: Flags) -> Floats:
    best, anchor, names = (
        fit(standings.games.rounds_for_elo(so_far)),
        standings.division.anchor,
        standings.games.names,
    )
    strength = np.where(best.rated, best.strength, np.nan)
    if anchor in names and names.index(anchor) in standings.ranking:
        strength -= strength[names.index(anchor)]
    return MEAN_ELO + ELO_PER_UNIT * strength
