"""How each bot did against each other bot."""

import math
from itertools import permutations
from typing import NamedTuple

from arena.results.standings import Standings


class Pair(NamedTuple):
    """One bot's record against another. These names are the public columns of `--pairs`."""

    division: str
    bot: str
    opponent: str
    games: int
    score: float | None  # The bot's share of what the two scored in those games.
    stronger: float | None  # The chance that the bot is the stronger, by all the division's games.
    points: float | None  # The bot's mean points in those games.


def pairs_of(standings: Standings) -> dict[tuple[int, int], Pair]:
    """Return every ordered pair of rated bots, by their numbers, in the order of the ranking."""
    names, pairs = standings.games.names, {}
    games, shares, points, games_with_points = (
        totals.tolist() for totals in standings.games.pair_totals()
    )
    for bot, opponent in permutations(standings.ranking, 2):
        scored_by_both = shares[bot][opponent] + shares[opponent][bot]
        with_points = games_with_points[bot][opponent]
        chance = standings.ratings.chance_stronger(bot, opponent)
        pairs[bot, opponent] = Pair(
            division=standings.division.name,
            bot=names[bot],
            opponent=names[opponent],
            games=int(games[bot][opponent]),
            score=round(shares[bot][opponent] / scored_by_both, 4) if scored_by_both else None,
            stronger=None if math.isnan(chance) else round(chance, 4),
            points=points[bot][opponent] / with_points if with_points else None,
        )
    return pairs
