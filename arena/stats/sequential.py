"""The sequential test: is NEW `elo1` stronger than OLD, or only `elo0`?"""

import math
from collections import Counter

import numpy as np

from arena.stats.ratings import rate
from arena.stats.rounds import Rounds

BOUND = math.log(0.95 / 0.05)  # 5% errors each way.
_EMPTY_COUNT = 0.001


class SequentialTest:
    """A generalised likelihood-ratio test over rounds, in which NEW takes each seat once."""

    def __init__(self, seats: int, elo0: float, elo1: float) -> None:
        self.seats = seats
        self.rounds = 0
        self.llr = 0.0
        # Rounds by NEW's points, starting from every multiple of half a point.
        self.counts = Counter({halves / 2: 0 for halves in range(2 * seats + 1)})
        self._means = [seats / (1 + (seats - 1) * 10 ** (-elo / 400)) for elo in (elo0, elo1)]
        self._tilts = [0.0, 0.0]

    def add(self, points: float, rounds: int = 1) -> None:
        self.counts[round(points, 3)] += rounds
        self.rounds += rounds
        self.llr = self._log_likelihood(1) - self._log_likelihood(0)

    @property
    def verdict(self) -> str:
        return "undecided" if abs(self.llr) < BOUND else "accepted" if self.llr > 0 else "rejected"

    def _log_likelihood(self, hypothesis: int) -> float:
        """Of the likeliest distribution of round scores that has this hypothesis's mean, against
        the observed one. It gives a score the weight `count / (1 + tilt * (score - mean))`."""
        mean = self._means[hypothesis]
        terms = [(count or _EMPTY_COUNT, points - mean) for points, count in self.counts.items()]
        low, high = -1 / (self.seats - mean), 1 / mean
        tilt = self._tilts[hypothesis]
        for _ in range(200):
            excess = slope = 0.0
            for count, gap in terms:
                ratio = gap / (1 + tilt * gap)
                excess += count * ratio
                slope += count * ratio * ratio
            if excess * excess < 1e-12 * slope:
                break
            low, high = (tilt, high) if excess > 0 else (low, tilt)
            tilt += excess / slope
            if not low < tilt < high:
                tilt = (low + high) / 2
        self._tilts[hypothesis] = tilt
        return -sum(count * math.log1p(tilt * gap) for count, gap in terms)

    def estimate(self) -> tuple[float, float]:
        """NEW's lead in Elo, and half the width of its 95% interval. Needs a round."""
        own = np.repeat(list(self.counts), list(self.counts.values()))
        others = [(self.seats - own) / (self.seats - 1)] * (self.seats - 1)
        members = np.array([[0] + [1] * (self.seats - 1)])
        table, games = np.zeros(len(own), np.int64), np.full(len(own), float(self.seats))
        ratings = rate(Rounds(2, members, table, games, np.stack([own, *others], axis=1)))
        return float(ratings.elo[0] - ratings.elo[1]), float(ratings.gap_margin[0, 1])
