"""The sequential test: is NEW `elo1` stronger than OLD, or only `elo0`?"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.stats.ratings import rate, t_quantile
from arena.stats.rounds import Rounds

# Normalised Elo for a mean lead of one standard deviation of a round's.
NORMALISED_ELO = 800 / math.log(10) / math.sqrt(2)
_MOST_DEVIATIONS = 4  # Stands for a lead that never varies.
_PASSES = 10
_EMPTY_COUNT = 0.001


class Hypotheses(NamedTuple):
    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05  # The chance of accepting a gain of only elo0.
    beta: float = 0.05  # The chance of rejecting one of elo1.
    is_normalised: bool = False


class _Test:
    rounds = 0
    llr = 0.0

    def __init__(self, hypotheses: Hypotheses) -> None:
        alpha, beta = hypotheses.alpha, hypotheses.beta
        self._limits = math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)
        self._effects = hypotheses.elo0 / NORMALISED_ELO, hypotheses.elo1 / NORMALISED_ELO

    @property
    def progress(self) -> float:
        """Towards the nearer verdict, which is reached at 1."""
        return self.llr / self._limits[self.llr > 0]

    @property
    def verdict(self) -> str:
        return "undecided" if self.progress < 1 else "accepted" if self.llr > 0 else "rejected"


def _moments(scores: Sequence[float], weights: Sequence[float]) -> tuple[float, float]:
    total, pairs = sum(weights), list(zip(scores, weights, strict=True))
    mean = sum(score * weight for score, weight in pairs) / total
    return mean, math.sqrt(sum((score - mean) ** 2 * weight for score, weight in pairs) / total)


def _tilt_for(terms: list[tuple[float, float]], tilt: float) -> float:
    """For counts and gaps, the tilt at which weights of `count / (1 + tilt * gap)` give the gaps a
    mean of 0. That is the likeliest distribution with such a mean."""
    gaps = [gap for _, gap in terms]
    low, high = -1 / max(gaps), -1 / min(gaps)
    for _ in range(200):
        if not low < tilt < high:
            tilt = (low + high) / 2
        excess = slope = 0.0
        for count, gap in terms:
            ratio = gap / (1 + tilt * gap)
            excess += count * ratio
            slope += count * ratio * ratio
        if excess * excess < 1e-12 * slope:
            break
        low, high = (tilt, high) if excess > 0 else (low, tilt)
        tilt += excess / slope
    return tilt if low <= tilt <= high else (low + high) / 2


class SequentialTest(_Test):
    """A generalised likelihood-ratio test over rounds, in which NEW takes each seat once."""

    def __init__(self, seats: int, hypotheses: Hypotheses) -> None:
        super().__init__(hypotheses)
        self.seats, self._is_normalised = seats, hypotheses.is_normalised
        # Rounds by NEW's points, starting from every multiple of half a point.
        self.counts = Counter({halves / 2: 0 for halves in range(2 * seats + 1)})
        self._means = [seats / (1 + (seats - 1) * 10 ** (-elo / 400)) for elo in hypotheses[:2]]
        self._tilts = [0.0, 0.0]

    def add(self, points: float, rounds: int = 1) -> None:
        self.counts[round(points, 3)] += rounds
        self.rounds += rounds
        self.llr = self._log_likelihood(1) - self._log_likelihood(0)

    def _log_likelihood(self, hypothesis: int) -> float:
        """Of the likeliest distribution of round scores under it, against the observed one."""
        scores, counts = (
            list(self.counts),
            [count or _EMPTY_COUNT for count in self.counts.values()],
        )
        gaps, weights = [score - self._means[hypothesis] for score in scores], [1.0] * len(scores)
        for _ in range(_PASSES if self._is_normalised else 1):
            if self._is_normalised:  # The condition is made linear about the last distribution.
                mean, deviation = _moments(scores, weights)
                reach = self._effects[hypothesis] * deviation / 2
                gaps = [one - 1 - reach * (1 + ((one - mean) / deviation) ** 2) for one in scores]
                gaps[0], gaps[2 * self.seats] = min(gaps[0], -1e-9), max(gaps[2 * self.seats], 1e-9)
            terms = list(zip(counts, gaps, strict=True))
            tilt = self._tilts[hypothesis] = _tilt_for(terms, self._tilts[hypothesis])
            weights = [count / (1 + tilt * gap) for count, gap in terms]
        return -sum(count * math.log1p(tilt * gap) for count, gap in terms)

    def normalised_elo(self) -> float:
        mean, deviation = _moments(list(self.counts), list(self.counts.values()))
        return NORMALISED_ELO * (mean - 1) / (max(deviation, abs(mean - 1) / _MOST_DEVIATIONS) or 1)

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

    _sum = _root_of_squares = 0.0

    def add(self, lead: float) -> None:
        self.rounds += 1
        self._sum += lead
        self._root_of_squares = math.hypot(self._root_of_squares, lead)
        lower, upper = map(self._log_likelihood, self._effects)
        self.llr = self.rounds * (upper - lower)

    @property
    def _steadiness(self) -> float:
        """The mean lead over its root mean square: from -1 to 1."""
        return self._sum / (self._root_of_squares or 1) / math.sqrt(self.rounds or 1)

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
