"""The sequential test: is NEW `elo1` stronger than OLD, or only `elo0`?"""

import math
from collections import Counter

import numpy as np

from arena.stats.ratings import rate, t_quantile
from arena.stats.rounds import Rounds

BOUND = math.log(0.95 / 0.05)  # 5% errors each way.
# Normalised Elo for a mean lead of one standard deviation of a round's.
NORMALISED_ELO = 800 / math.log(10) / math.sqrt(2)
_MOST_DEVIATIONS = 4  # Stands for a lead that never varies.
_EMPTY_COUNT = 0.001


class _Test:
    rounds = 0
    llr = 0.0

    @property
    def verdict(self) -> str:
        return "undecided" if abs(self.llr) < BOUND else "accepted" if self.llr > 0 else "rejected"


class SequentialTest(_Test):
    """A generalised likelihood-ratio test over rounds, in which NEW takes each seat once."""

    def __init__(self, seats: int, elo0: float, elo1: float) -> None:
        self.seats = seats
        # Rounds by NEW's points, starting from every multiple of half a point.
        self.counts = Counter({halves / 2: 0 for halves in range(2 * seats + 1)})
        self._means = [seats / (1 + (seats - 1) * 10 ** (-elo / 400)) for elo in (elo0, elo1)]
        self._tilts = [0.0, 0.0]

    def add(self, points: float, rounds: int = 1) -> None:
        self.counts[round(points, 3)] += rounds
        self.rounds += rounds
        self.llr = self._log_likelihood(1) - self._log_likelihood(0)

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
        return float(ratings.value[0] - ratings.value[1]), float(ratings.gap_margin[0, 1])


class PointsTest(_Test):
    """The same for NEW's lead in points, whose scale only the games can show. So the bounds are
    normalised, and each hypothesis gets the spread that suits it best."""

    def __init__(self, elo0: float, elo1: float) -> None:
        self._effects = (elo0 / NORMALISED_ELO, elo1 / NORMALISED_ELO)
        self._sum = self._root_of_squares = 0.0

    def add(self, lead: float) -> None:
        self.rounds += 1
        self._sum += lead
        self._root_of_squares = math.hypot(self._root_of_squares, lead)
        lower, upper = map(self._log_likelihood, self._effects)
        self.llr = self.rounds * (upper - lower)

    @property
    def _steadiness(self) -> float:
        """The mean lead over its root mean square: from -1 to 1."""
        return self._sum / (self._root_of_squares or 1) / math.sqrt(self.rounds)

    def _log_likelihood(self, effect: float) -> float:
        pull = effect * self._steadiness
        precision = (pull + math.sqrt(pull**2 + 4)) / 2
        return math.log(precision) - precision**2 / 2 + pull * precision - effect**2 / 2

    @property
    def deviation(self) -> float:
        """Of a round's lead, in points."""
        unexplained = max(0, 1 - self._steadiness**2) / max(1, self.rounds - 1)
        return self._root_of_squares * math.sqrt(unexplained)

    def lead(self) -> tuple[float, float]:
        """In points a game, with half the width of its 95% interval."""
        quantile = float(t_quantile(np.array(self.rounds - 1.0)))
        return self._sum / self.rounds, quantile * self.deviation / math.sqrt(self.rounds)

    def estimate(self) -> tuple[float, float]:
        """The same in normalised Elo."""
        mean = self._sum / self.rounds
        effect = mean / (max(self.deviation, abs(mean) / _MOST_DEVIATIONS) or 1)
        quantile = float(t_quantile(np.array(self.rounds - 1.0)))
        margin = quantile * math.sqrt((1 + effect**2 / 2) / self.rounds)
        return effect * NORMALISED_ELO, margin * NORMALISED_ELO
