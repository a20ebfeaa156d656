"""How each bot did against each other."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np

from arena.results.standings import Standings


class Pair(NamedTuple):
    """These names are public: the columns of `arena standings --pairs`."""

    division: str
    bot: str
    opponent: str
    games: int
    score: float | None  # The bot's share of the points that the two took in those games.
    stronger: float | None  # The chance that it is the stronger, by all games of the division.


def pairs_of(standings: Standings) -> dict[tuple[int, int], Pair]:
    """Every ordered pair of rated bots, in the order of the ranking."""
    games = standings.games
    bots = len(games.names)
    met, points = np.zeros(bots * bots), np.zeros(bots * bots)
    for seat, other in permutations(range(games.seats), 2):
        cells = games.bots[:, seat] * bots + games.bots[:, other]
        met += np.bincount(cells, minlength=bots * bots)
        points += np.bincount(cells, games.scores[:, seat], bots * bots)
    pairs = {}
    for bot, opponent in permutations(standings.ranking, 2):
        own = float(points[bot * bots + opponent])
        both = own + float(points[opponent * bots + bot])
        chance = standings.ratings.chance_stronger(bot, opponent)
        pairs[bot, opponent] = Pair(
            standings.division.name,
            games.names[bot],
            games.names[opponent],
            int(met[bot * bots + opponent]),
            round(own / both, 4) if both else None,
            None if math.isnan(chance) else round(chance, 4),
        )
    return pairs
