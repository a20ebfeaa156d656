"""How the ratings settled as rounds came in."""

import numpy as np

from arena.results.standings import Standings
from arena.stats.rounds import Floats

_MOST_MOMENTS = 14


def rating_history(standings: Standings) -> tuple[list[int], Floats]:
    """Return the number of games at several moments, and the ratings by moment and bot.

    The moments follow the order in which rounds were due, and are spread on a logarithmic scale.
    """
    games = standings.games
    tables = [games.tables[table].table.bots for table in games.rounds.table]
    stage_of, first = standings.format.stages(tables, games.round_number[games.round_starts])
    stages = np.unique(stage_of)
    moments = np.geomspace(min(first, len(stages)), len(stages), _MOST_MOMENTS)
    anchor = next(
        (bot for bot in standings.ranking if games.names[bot] == standings.division.anchor), None
    )
    counts, ratings = [], []
    for last_stage in stages[np.unique(moments.round()).astype(int) - 1]:
        so_far = stage_of <= last_stage
        counts.append(int(games.rounds.games[so_far].sum()))
        ratings.append(standings.measure.rate_so_far(games, so_far, anchor))
    return counts, np.array(ratings)
