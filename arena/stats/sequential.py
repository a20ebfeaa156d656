"""The sequential test (SPRT) decides whether NEW is `elo1` stronger than OLD, or only `elo0`."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.stats.counts import NELO_PER_DEVIATION, Estimate, chance_above_zero, estimate
from arena.stats.ratings import Z95, rate, t_quantile
from arena.stats.rounds import Rounds

# This much normalised Elo is a mean lead of one standard deviation of a round's lead.
NORMALISED_ELO = NELO_PER_DEVIATION / math.sqrt(2)
_MOST_DEVIATIONS = 4  # A lead that never varies is taken to be this many standard deviations.
_NORMALISING_PASSES = 10
_EMPTY_COUNT = 0.001  # A score that has not yet occurred must stay possible.


class Hypotheses(NamedTuple):
    """The two gains that a test decides between, and the error rates that it allows."""

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05  # The chance of accepting a gain of only elo0.
    beta: float = 0.05  # The chance of rejecting a gain of elo1.
    is_normalised: bool = False  # Whether the bounds are in normalised Elo, and not logistic.


class Details(NamedTuple):
    """The figures that only some tests have. These names are keys of `arena versus --json`."""

    pairs: list[int] | None = None  # The rounds in which NEW scored 0, 0.5, 1, 1.5 and 2.
    points: float | None = None  # NEW's lead in points a game.
    points_low: float | None = None
    points_high: float | None = None
    points_per_elo: float | None = None
    nelo: float | None = None  # NEW's lead in normalised Elo. Every test has this one.


class SequentialTest(ABC):
    """A generalised SPRT. It weighs one round at a time, until a verdict is reached."""

    elo_unit: str  # The unit of `estimate`.
    bounds_unit: str  # The unit of the hypotheses.

    def __init__(self, hypotheses: Hypotheses) -> None:
        alpha, beta = hypotheses.alpha, hypotheses.beta
        self._llr_to_reject = math.log(beta / (1 - alpha))
        self._llr_to_accept = math.log((1 - beta) / alpha)
        # Each hypothesis as an effect size: a mean lead over its standard deviation.
        self._effects = hypotheses.elo0 / NORMALISED_ELO, hypotheses.elo1 / NORMALISED_ELO
        self.rounds = 0
        self.llr = 0.0  # The log-likelihood ratio of `elo1` to `elo0`.

    @property
    def progress(self) -> float:
        """Return how far the test has come towards the nearer verdict, which is reached at 1."""
        return self.llr / (self._llr_to_accept if self.llr > 0 else self._llr_to_reject)

    @property
    def verdict(self) -> str:
        """Return `accepted`, `rejected` or `undecided`."""
        if self.progress < 1:
            return "undecided"
        return "accepted" if self.llr > 0 else "rejected"

    @property
    def clear_win(self) -> float:
        """Return the lead to assume for a game that a fault ended without points."""
        return 1

    @abstractmethod
    def add(self, result: float, /) -> None:
        """Weigh NEW's result in one more round."""

    @abstractmethod
    def estimate(self) -> tuple[float, float]:
        """Return NEW's lead in `elo_unit`, and half the width of its 95% interval.

        At least one round must have been added.
        """

    def lead(self) -> tuple[float, float]:
        """Return the same as `estimate`, but in the unit that the game ranks by."""
        return self.estimate()

    @abstractmethod
    def plain_estimate(self) -> Estimate:
        """Return NEW's lead as the result block gives it. The game must have two sides."""

    @abstractmethod
    def details(self) -> Details:
        """Return the figures that are particular to this kind of test."""


def _mean_and_deviation(scores: Sequence[float], weights: Sequence[float]) -> tuple[float, float]:
    total, pairs = sum(weights), list(zip(scores, weights, strict=True))
    mean = sum(score * weight for score, weight in pairs) / total
    return mean, math.sqrt(sum((score - mean) ** 2 * weight for score, weight in pairs) / total)


def _solve_for_tilt(counts_and_gaps: list[tuple[float, float]], tilt: float) -> float:
    """Return the tilt at which the weights `count / (1 + tilt * gap)` give the gaps a mean of 0.

    Those weights are the likeliest distribution that has such a mean. The search starts at `tilt`,
    and takes Newton's steps within a bracket that it halves when a step leaves it.
    """
    gaps = [gap for _, gap in counts_and_gaps]
    low, high = -1 / max(gaps), -1 / min(gaps)
    for _ in range(200):
        if not low < tilt < high:
            tilt = (low + high) / 2
        excess = slope = 0.0
        for count, gap in counts_and_gaps:
            ratio = gap / (1 + tilt * gap)
            excess += count * ratio
            slope += count * ratio * ratio
        if excess * excess < 1e-12 * slope:
            break
        low, high = (tilt, high) if excess > 0 else (low, tilt)
        tilt += excess / slope
    return tilt if low <= tilt <= high else (low + high) / 2


class ScoreTest(SequentialTest):
    """This tests NEW's score in rounds in which it takes each of `seats` seats once."""

    elo_unit = "Elo"

    def __init__(self, seats: int, hypotheses: Hypotheses) -> None:
        super().__init__(hypotheses)
        self.seats, self._is_normalised = seats, hypotheses.is_normalised
        self.bounds_unit = "normalised Elo" if hypotheses.is_normalised else "Elo"
        # The number of rounds with each score. Every multiple of half a point is there at first.
        self.counts = Counter({halves / 2: 0 for halves in range(2 * seats + 1)})
        self._expected_scores = [
            seats / (1 + (seats - 1) * 10 ** (-elo / 400))
            for elo in (hypotheses.elo0, hypotheses.elo1)
        ]
        self._tilts = [0.0, 0.0]  # Each hypothesis's latest tilt is where its next search starts.

    def add(self, score: float, /, rounds: int = 1) -> None:
        """Count `rounds` more rounds with this score for NEW, and update the likelihood ratio."""
        self.counts[round(score, 3)] += rounds
        self.rounds += rounds
        self.llr = self._log_likelihood(1) - self._log_likelihood(0)

    def _log_likelihood(self, hypothesis: int) -> float:
        """Return how well the rounds fit hypothesis 0 or 1.

        It is the log-likelihood of the likeliest distribution of scores that the hypothesis
        allows, less that of the observed distribution.
        """
        scores = list(self.counts)
        counts = [count or _EMPTY_COUNT for count in self.counts.values()]
        gaps = [score - self._expected_scores[hypothesis] for score in scores]
        weights = [1.0] * len(scores)
        for _ in range(_NORMALISING_PASSES if self._is_normalised else 1):
            if self._is_normalised:
                gaps = self._normalised_gaps(scores, weights, self._effects[hypothesis])
            counts_and_gaps = list(zip(counts, gaps, strict=True))
            tilt = _solve_for_tilt(counts_and_gaps, self._tilts[hypothesis])
            self._tilts[hypothesis] = tilt
            weights = [count / (1 + tilt * gap) for count, gap in counts_and_gaps]
        return -sum(count * math.log1p(tilt * gap) for count, gap in counts_and_gaps)

    def _normalised_gaps(
        self, scores: list[float], weights: list[float], effect: float
    ) -> list[float]:
        """Return gaps whose mean is 0 if the scores have this effect size.

        That condition is not linear, so it is made linear about the distribution in `weights`.
        """
        mean, deviation = _mean_and_deviation(scores, weights)
        reach = effect * deviation / 2
        gaps = [score - 1 - reach * (1 + ((score - mean) / deviation) ** 2) for score in scores]
        # The worst and the best score must lie on either side, or no tilt would exist.
        gaps[0] = min(gaps[0], -1e-9)
        gaps[2 * self.seats] = max(gaps[2 * self.seats], 1e-9)
        return gaps

    def normalised_elo(self) -> float:
        """Return NEW's lead in normalised Elo."""
        mean, deviation = _mean_and_deviation(list(self.counts), list(self.counts.values()))
        return NORMALISED_ELO * (mean - 1) / (max(deviation, abs(mean - 1) / _MOST_DEVIATIONS) or 1)

    def estimate(self) -> tuple[float, float]:
        """Return NEW's lead over OLD in Elo, and half the width of its 95% interval."""
        new_scores = np.repeat(list(self.counts), list(self.counts.values()))
        old_scores = [(self.seats - new_scores) / (self.seats - 1)] * (self.seats - 1)
        members = np.array([[0] + [1] * (self.seats - 1)])
        table = np.zeros(len(new_scores), np.int64)
        games = np.full(len(new_scores), float(self.seats))
        scores = np.stack([new_scores, *old_scores], axis=1)
        ratings = rate(Rounds(2, members, table, games, scores))
        return float(ratings.value[0] - ratings.value[1]), float(ratings.gap_margin[0, 1])

    def plain_estimate(self) -> Estimate:
        """Return NEW's lead by the usual formulas, which do not allow for a small sample."""
        return estimate({score / 2: rounds for score, rounds in self.counts.items()}, paired=True)

    def details(self) -> Details:
        """Return the count of rounds by score for two seats, and the lead in normalised Elo."""
        pairs = [0] * 5
        for score, rounds in self.counts.items():
            pairs[min(4, round(2 * score))] += rounds
        nelo = round(self.normalised_elo(), 1) + 0.0  # Adding zero turns -0.0 into 0.0.
        return Details(pairs=pairs if self.seats == 2 else None, nelo=nelo)


class PointsTest(SequentialTest):
    """This tests NEW's lead in points, which is taken to be normally distributed.

    Only the games can show the scale of the points. So the bounds are always normalised, and each
    hypothesis gets the spread that suits it best.
    """

    elo_unit = bounds_unit = "normalised Elo"
    _sum = _root_of_squares = 0.0

    def add(self, lead: float, /) -> None:
        """Count one more round with this lead for NEW, and update the likelihood ratio."""
        self.rounds += 1
        self._sum += lead
        self._root_of_squares = math.hypot(self._root_of_squares, lead)
        lower, upper = map(self._log_likelihood, self._effects)
        self.llr = self.rounds * (upper - lower)

    @property
    def _steadiness(self) -> float:
        """Return the mean lead over its root mean square, which is from -1 to 1."""
        return self._sum / (self._root_of_squares or 1) / math.sqrt(self.rounds or 1)

    def _log_likelihood(self, effect: float) -> float:
        """Return a round's mean log-likelihood under this effect size, at its likeliest spread."""
        pull = effect * self._steadiness
        precision = (pull + math.sqrt(pull**2 + 4)) / 2
        return math.log(precision) - precision**2 / 2 + pull * precision - effect**2 / 2

    @property
    def deviation(self) -> float:
        """Return the standard deviation of a round's lead, in points."""
        unexplained = max(0, 1 - self._steadiness**2) / max(1, self.rounds - 1)
        return self._root_of_squares * math.sqrt(unexplained)

    @property
    def clear_win(self) -> float:
        """Return the lead to assume for a game that a fault ended without points."""
        return self.deviation or 1

    def lead(self) -> tuple[float, float]:
        """Return NEW's mean lead in points, and half the width of its 95% interval."""
        quantile = float(t_quantile(np.array(self.rounds - 1.0)))
        return self._sum / self.rounds, quantile * self.deviation / math.sqrt(self.rounds)

    def estimate(self) -> tuple[float, float]:
        """Return NEW's lead in normalised Elo, and half the width of its 95% interval."""
        mean = self._sum / self.rounds
        effect = mean / (max(self.deviation, abs(mean) / _MOST_DEVIATIONS) or 1)
        quantile = float(t_quantile(np.array(self.rounds - 1.0)))
        margin = quantile * math.sqrt((1 + effect**2 / 2) / self.rounds)
        return effect * NORMALISED_ELO, margin * NORMALISED_ELO

    def plain_estimate(self) -> Estimate:
        """Return the lead in normalised Elo that `estimate` gives. Points have no other Elo."""
        nelo, margin = self.estimate()
        los = chance_above_zero(nelo, margin / Z95)
        return Estimate(elo=math.nan, elo_margin=math.nan, nelo=nelo, nelo_margin=margin, los=los)

    def details(self) -> Details:
        """Return NEW's lead in points with its interval, and the points that one Elo is worth."""
        lead, margin = self.lead()
        return Details(
            points=lead,
            points_low=lead - margin,
            points_high=lead + margin,
            points_per_elo=self.deviation / NORMALISED_ELO,
            nelo=round(self.estimate()[0], 1) + 0.0,
        )
