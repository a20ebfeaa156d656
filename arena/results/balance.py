"""Whether a division's game is fair. Games that ended in a fault say nothing about that."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from arena.results.games import Games
from arena.stats.balance import luck_share, mean_with_interval
from arena.store.arrays import NO_FAULT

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


def balance_of(games: Games) -> Balance | None:
    clean = games.fault_seat == NO_FAULT
    if not clean.any():
        return None
    scores, round_of, plies = games.scores[clean], games.round[clean], games.plies[clean]
    sitter = (games.table[:, None] * games.seats + games.seating)[clean]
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
        luck_share(scores, sitter, round_of),
    )
