"""How each bot did against each other bot."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from arena.results.games import PairTotals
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


class Pairs(Mapping[tuple[int, int], Pair]):
    """Every ordered pair of rated bots, by their numbers. Each is worked out when it is read."""

    def __init__(self, standings: Standings) -> None:
        self._standings = standings

    @cached_property
    def _totals(self) -> PairTotals:
        return self._standings.games.pair_totals()

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return permutations(self._standings.ranking, 2)

    def __len__(self) -> int:
        return math.perm(len(self._standings.ranking), 2)

    def __getitem__(self, key: tuple[int, int]) -> Pair:
        standings, (bot, opponent) = self._standings, key
        if bot == opponent or bot not in standings.ranks or opponent not in standings.ranks:
            raise KeyError(key)
        games, shares, points, with_points = (totals.item(key) for totals in self._totals)
        scored_by_both = shares + self._totals.shares.item(opponent, bot)
        chance = standings.ratings.chance_stronger(bot, opponent)
        return Pair(
            division=standings.division.name,
            bot=standings.games.names[bot],
            opponent=standings.games.names[opponent],
            games=int(games),
            score=round(shares / scored_by_both, 4) if scored_by_both else None,
            stronger=None if math.isnan(chance) else round(chance, 4),
            points=points / with_points if with_points else None,
        )


def pairs_of(standings: Standings) -> Pairs:
    """Return every ordered pair of rated bots, by their numbers, in the order of the ranking."""
    return Pairs(standings)
