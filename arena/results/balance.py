"""Whether a division's game is fair. Games that ended in a fault say nothing about that."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from arena.results.games import Games
from arena.stats.balance import (
    FEWEST_ROUNDS_FOR_LUCK,
    luck_share,
    mean_of_points,
    mean_with_interval,
)
from arena.stats.rounds import Flags, Floats

_LENGTH_BINS = 12


class Balance(NamedTuple):
    games: int
    seats: list[tuple[float, float, float]]  # Each seat's mean share, and its interval.
    draws: tuple[float, float, float]
    endings: dict[str, int]
    length_mean: float
    length_quantiles: list[int]  # 10%, 50% and 90%.
    lengths: list[tuple[int, int, int]]  # From, to, and how many games.
    luck: float | None
    no_luck: str  # Why there is no such figure.
    different_games: int
    points: list[tuple[float, float, float]] | None = None  # Like `seats`.


def _luck_alone(by_deal: Floats) -> tuple[float | None, str]:
    """With one side, it is what different bots' points on a deal have in common."""
    whole = by_deal[~np.isnan(by_deal).any(axis=1)]
    if len(whole) < FEWEST_ROUNDS_FOR_LUCK or whole.shape[1] < 2 or not whole.var():
        return None, "too little to tell from"
    shared = np.cov(whole.T, bias=True)[np.triu_indices(whole.shape[1], 1)].mean()
    return min(1.0, max(0.0, float(shared / whole.var()))), ""


def _luck(games: Games, clean: Flags, is_dealt: bool) -> tuple[float | None, str]:
    if not is_dealt:
        return None, "none: every game starts alike"
    if games.places == 1:
        return _luck_alone(games.by_deal)
    round_of = games.round[clean]
    courses = np.unique(round_of << 32 | games.fingerprint[clean]) >> 32
    if np.mean(np.unique(courses, return_counts=True)[1] == 1) > 0.5:
        return None, "not known: these bots play each deal alike, so only the deal can decide"
    sitter = (games.table[:, None] * games.places + games.seating)[clean]
    luck = luck_share(games.scores[clean], sitter, round_of)
    return luck, "too little to tell from" if luck is None else ""


def _points(games: Games) -> list[tuple[float, float, float]] | None:
    if games.points is None or not (known := games.is_clean & ~np.isnan(games.points[:, 0])).any():
        return None
    return [mean_of_points(column, games.deal[known]) for column in games.points[known].T]


def balance_of(games: Games, *, is_dealt: bool) -> Balance | None:
    """`is_dealt` is whether a shuffle or an opening makes one round differ from the next."""
    clean = games.is_clean
    if not clean.any():
        return None
    scores, round_of, plies = games.scores[clean], games.deal[clean], games.plies[clean]
    drawn = (scores.max(axis=1) == scores.min(axis=1)).astype(float)
    shortest, longest = int(plies.min()), int(plies.max())
    usual = int(np.quantile(plies, 0.99))  # The last bin takes the long tail.
    width = (usual - shortest) // _LENGTH_BINS + 1
    counts = np.bincount((np.minimum(plies, usual) - shortest) // width)
    starts = [shortest + width * number for number in range(len(counts))]
    ends = [*(start - 1 for start in starts[1:]), longest]
    return Balance(
        len(scores),
        [mean_with_interval(column, round_of) for column in scores.T],
        mean_with_interval(drawn, round_of),
        dict(sorted(Counter(games.ending[clean]).items(), key=lambda item: (-item[1], item[0]))),
        float(plies.mean()),
        [int(value) for value in np.quantile(plies, (0.1, 0.5, 0.9), method="nearest")],
        list(zip(starts, ends, counts.tolist(), strict=True)),
        *_luck(games, clean, is_dealt),
        len(np.unique(games.fingerprint[clean])),
        _points(games),
    )
