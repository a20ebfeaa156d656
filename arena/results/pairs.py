"""How each bot did against each other."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np

from arena.results.games import Games
from arena.results.standings import Standings
from arena.stats.rounds import Floats


class Pair(NamedTuple):
    """These names are public: the columns of `arena standings --pairs`."""

    division: str
    bot: str
    opponent: str
    games: int
    score: float | None  # The bot's share of what the two scored in those games.
    stronger: float | None  # The chance that it is the stronger, by all games of the division.
    points: float | None  # Its mean in those games.


def _totals(games: Games) -> Floats:
    """[what, bot, opponent]: their games, the bot's shares in those, and its points with the
    number of games that had any. With one side, two bots meet on each deal that both had."""
    bots = len(games.names)
    totals = np.zeros((4, bots, bots))
    for bot, own in enumerate(games.by_deal.T) if games.places == 1 else ():
        lead = own[:, None] - games.by_deal
        met = (~np.isnan(lead)).sum(axis=0)
        totals[:, bot] = (
            met,
            np.nansum(np.sign(lead) + 1, axis=0) / 2,
            np.nansum(own[:, None] + 0 * lead, axis=0),
            met,
        )
    for side, other in permutations(range(games.places), 2):
        cells = games.bots[:, side] * bots + games.bots[:, other]
        share = games.scores[:, side]
        if games.is_pairwise:
            share = (np.sign(share - games.scores[:, other]) + 1) / 2
        points = np.full(len(games), np.nan) if games.points is None else games.points[:, side]
        for what, values in enumerate(
            (np.ones(len(games)), share, np.nan_to_num(points), ~np.isnan(points))
        ):
            totals[what] += np.bincount(cells, values, bots * bots).reshape(bots, bots)
    return totals


def pairs_of(standings: Standings) -> dict[tuple[int, int], Pair]:
    """Every ordered pair of rated bots, in the order of the ranking."""
    names, pairs = standings.games.names, {}
    met, shares, points, counted = _totals(standings.games).tolist()
    for bot, opponent in permutations(standings.ranking, 2):
        own = shares[bot][opponent]
        both = own + shares[opponent][bot]
        chance = standings.ratings.chance_stronger(bot, opponent)
        pairs[bot, opponent] = Pair(
            standings.division.name,
            names[bot],
            names[opponent],
            int(met[bot][opponent]),
            round(own / both, 4) if both else None,
            None if math.isnan(chance) else round(chance, 4),
            points[bot][opponent] / counted[bot][opponent] if counted[bot][opponent] else None,
        )
    return pairs
