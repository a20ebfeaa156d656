"""Measuring whether a division's game is fair. Games that ended in a fault are left out."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from arena.results.games import Games, SoloGames
from arena.stats.balance import (
    FEWEST_ROUNDS_FOR_LUCK,
    edges_and_stake,
    luck_share,
    mean_of_points,
    mean_with_interval,
)
from arena.stats.rounds import Floats, Ints

_LENGTH_BINS = 12
_TOO_LITTLE = "too little to tell from"
Estimate = tuple[float, float, float]  # A mean, and the ends of its 95% interval.


class Balance(NamedTuple):
    """What a division's games show of the game itself, whoever plays it."""

    games: int
    seats: list[Estimate]  # Each side's mean share.
    draws: Estimate  # The share of the games that were drawn.
    endings: dict[str, int]  # The number of games with each ending, the commonest first.
    length_mean: float
    length_quantiles: list[int]  # The lengths that 10%, 50% and 90% of the games stay within.
    lengths: list[tuple[int, int, int]]  # A histogram: from, to, and how many games.
    luck: float | None  # The share of the variance in results that goes with the deal.
    no_luck: str  # Why `luck` is None.
    different_games: int
    points: list[Estimate] | None = None  # Each side's mean points.
    # The next two are given only if the game ranks by points, where a share of wins can mislead.
    edges: list[Estimate] | None = None  # Each side's mean points above the table's average.
    stake: float | None = None  # A typical winning margin.

    def shares_to_judge(self, stake: float | None = None) -> list[Estimate]:
        """Return the sides' shares, or their edges on the same scale if the game ranks by points.

        An edge of one `stake` counts as a whole game. The default is these games' own stake.
        """
        stake = stake or self.stake
        if not (self.edges and stake):
            return self.seats
        even = 1 / len(self.edges)
        return [
            (even + mean / stake, even + low / stake, even + high / stake)
            for mean, low, high in self.edges
        ]


def balance_of(games: Games, *, is_dealt: bool, is_for_points: bool) -> Balance | None:
    """Return the balance of the game, or None if no game was played to its end.

    `is_dealt` says whether a shuffle or an opening makes one round differ from the next.
    """
    clean = games.is_clean
    if not clean.any():
        return None
    scores, deal_of, plies = games.scores[clean], games.deal[clean], games.plies[clean]
    is_drawn = (scores.max(axis=1) == scores.min(axis=1)).astype(float)
    endings = sorted(Counter(games.ending[clean]).items(), key=lambda item: (-item[1], item[0]))
    luck, no_luck = _luck(games) if is_dealt else (None, "none: every game starts alike")
    edges, stake = _edges_and_stake(games) if is_for_points else (None, None)
    return Balance(
        games=len(scores),
        seats=[mean_with_interval(shares, deal_of) for shares in scores.T],
        draws=mean_with_interval(is_drawn, deal_of),
        endings=dict(endings),
        length_mean=float(plies.mean()),
        length_quantiles=list(map(int, np.quantile(plies, (0.1, 0.5, 0.9), method="nearest"))),
        lengths=_histogram(plies),
        luck=luck,
        no_luck=no_luck,
        different_games=len(np.unique(games.fingerprint[clean])),
        points=_points_by_side(games),
        edges=edges,
        stake=stake,
    )


def _histogram(plies: Ints) -> list[tuple[int, int, int]]:
    """Return the first length, the last length and the number of games of each bin."""
    shortest, longest = int(plies.min()), int(plies.max())
    usual = int(np.quantile(plies, 0.99))  # The last bin takes the long tail.
    width = (usual - shortest) // _LENGTH_BINS + 1
    counts = np.bincount((np.minimum(plies, usual) - shortest) // width)
    starts = [shortest + width * number for number in range(len(counts))]
    ends = [*(start - 1 for start in starts[1:]), longest]
    return list(zip(starts, ends, counts.tolist(), strict=True))


def _luck(games: Games) -> tuple[float | None, str]:
    """Return the share of the variance that goes with the deal, or else why it is not known."""
    if isinstance(games, SoloGames):
        luck = _luck_with_one_side(games.by_deal)
    elif not games.division.terms.repeat:
        return None, "not known: each deal is played only once"
    else:
        clean = games.is_clean
        round_of = games.round[clean]
        round_of_each_course = np.unique(round_of << 32 | games.fingerprint[clean]) >> 32
        if np.mean(np.unique(round_of_each_course, return_counts=True)[1] == 1) > 0.5:
            return None, "not known: these bots play each deal alike, so only the deal can decide"
        sitter = (games.table[:, None] * games.places + games.seating)[clean]
        luck = luck_share(games.scores[clean], sitter, round_of)
    return luck, _TOO_LITTLE if luck is None else ""


def _luck_with_one_side(points_by_deal: Floats) -> float | None:
    """Return the share of the variance that different bots' points on a deal have in common."""
    played_by_all = points_by_deal[~np.isnan(points_by_deal).any(axis=1)]
    deals, bots = played_by_all.shape
    if deals < FEWEST_ROUNDS_FOR_LUCK or bots < 2 or not played_by_all.var():
        return None
    covariance = np.cov(played_by_all.T, bias=True)[np.triu_indices(bots, 1)].mean()
    return min(1.0, max(0.0, float(covariance / played_by_all.var())))


def _edges_and_stake(games: Games) -> tuple[list[Estimate], float] | tuple[None, None]:
    if games.points is None:
        return None, None
    has_points = games.is_clean & ~np.isnan(games.points[:, 0])
    if not has_points.any():
        return None, None
    return edges_and_stake(games.points[has_points].astype(float), games.deal[has_points])


def _points_by_side(games: Games) -> list[Estimate] | None:
    if games.points is None:
        return None
    has_points = games.is_clean & ~np.isnan(games.points[:, 0])
    if not has_points.any():
        return None
    return [mean_of_points(points, games.deal[has_points]) for points in games.points[has_points].T]
