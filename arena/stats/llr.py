"""This module finds an SPRT's log-likelihood ratio from plain counts, as fastchess reports it.

The mathematics is that of `sequential.ScoreTest`. But fastchess solves the equations only roughly,
which can move the second decimal. A script must see the same figure from both programs, and have
its match stop after the same game, so this module keeps to fastchess's method and tolerances.
"""

import math
from typing import NamedTuple

from arena.stats.counts import NELO_PER_DEVIATION, Counts, Scores, mean_and_variance

MODELS = ("normalized", "logistic", "bayesian")
_EMPTY_COUNT = 0.001  # A score that has not yet occurred must stay possible.
_LOGISTIC_TOLERANCE = 1e-3
_NORMALISED_TOLERANCE = 1e-7
_NORMALISING_PASSES = 10
_SETTLED = 1e-4  # The passes end once no score's probability moves by this much.
_NUDGE = 0.1  # This is the ITP method's first constant. Its second is 2.


class Sprt(NamedTuple):
    """This is a sequential test between a gain of `elo0` and one of `elo1`."""

    elo0: float
    elo1: float
    alpha: float = 0.05  # The chance of accepting a gain of only elo0.
    beta: float = 0.05  # The chance of rejecting a gain of elo1.
    model: str = "normalized"  # The scale of the two gains, which is one of MODELS.

    @property
    def lower(self) -> float:
        """Return the ratio at or below which the test accepts `elo0`."""
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        """Return the ratio at or above which the test accepts `elo1`."""
        return math.log((1 - self.beta) / self.alpha)

    def fraction(self, llr: float) -> float:
        """Return how far a ratio has come, from -1 at the lower bound to 1 at the upper one."""
        return llr / self.upper if llr >= 0 else -llr / self.lower

    def llr(self, counts: Counts, *, paired: bool) -> float:
        """Return the log-likelihood ratio of `elo1` to `elo0`, from the pairs or from the games.

        The bayesian model always takes the games, and gives 0 until each side has won one. The
        ratio is NaN if a normalised gain is too large for any scores to have.
        """
        paired = paired and self.model != "bayesian"
        seen = {score: n or _EMPTY_COUNT for score, n in counts.scores(paired=paired).items()}
        total = sum(seen.values())
        seen = {score: count / total for score, count in seen.items()}
        gains = self.elo0, self.elo1
        if self.model == "normalized":
            unit = NELO_PER_DEVIATION / math.sqrt(2 if paired else 1)
            null, other = (_likeliest_with_effect(seen, gain / unit) for gain in gains)
        elif self.model == "logistic":
            null, other = (_likeliest_with_mean(seen, _expected(gain)) for gain in gains)
        elif counts.wins and counts.losses:
            draw_elo = 200 * math.log10((1 / seen[0] - 1) * (1 / seen[1] - 1))
            means = [
                (_expected(gain - draw_elo) + _expected(gain + draw_elo)) / 2 for gain in gains
            ]
            null, other = (_likeliest_with_mean(seen, mean) for mean in means)
        else:
            return 0.0
        return total * sum(seen[score] * math.log(other[score] / null[score]) for score in seen)


def _expected(elo: float) -> float:
    """Return the mean score that a lead in logistic Elo gives."""
    return (1 + math.tanh(elo * math.log(10) / 800)) / 2  # Unlike a power, this cannot overflow.


def _likeliest_with_mean(seen: Scores, mean: float) -> Scores:
    """Return the distribution with this mean under which the scores `seen` are likeliest."""
    return _tilted(seen, {score: score - mean for score in seen}, _LOGISTIC_TOLERANCE)


def _likeliest_with_effect(seen: Scores, effect: float) -> Scores:
    """Return the likeliest distribution whose mean is `effect` standard deviations above a half.

    That condition is not linear, so each pass makes it linear about the last pass's answer.
    """
    answer: Scores = dict.fromkeys(seen, 1 / len(seen))
    for _ in range(_NORMALISING_PASSES):
        mean, variance = mean_and_variance(answer)
        reach = effect * math.sqrt(variance) / 2
        gaps = {score: score - 0.5 - reach * (1 + (score - mean) ** 2 / variance) for score in seen}
        before, answer = answer, _tilted(seen, gaps, _NORMALISED_TOLERANCE)
        if all(abs(answer[score] - before[score]) < _SETTLED for score in seen):
            break
    return answer


def _tilted(seen: Scores, gaps: Scores, tolerance: float) -> Scores:
    """Return the likeliest distribution under which the scores' gaps have a mean of 0.

    It gives each score `seen / (1 + tilt * gap)`. The tilt is found by Oliveira and Takahashi's ITP
    method without its projection: each guess is interpolated, and then nudged towards the middle.
    """
    if not min(gaps.values()) < 0 < max(gaps.values()):
        return dict.fromkeys(seen, math.nan)
    low, high = -1 / max(gaps.values()), -1 / min(gaps.values())
    at_low, at_high = math.inf, -math.inf  # The mean gap falls as the tilt rises.
    while high - low > 2 * tolerance and low < (tilt := (low + high) / 2) < high:
        guess = (at_low * high - at_high * low) / (at_low - at_high)  # It is NaN at first.
        nudge = _NUDGE * (high - low) ** 2
        if nudge <= abs(tilt - guess):
            tilt = guess + math.copysign(nudge, tilt - guess)
        mean_gap = sum(seen[score] * gap / (1 + tilt * gap) for score, gap in gaps.items())
        if mean_gap >= 0:
            low, at_low = tilt, mean_gap
        if mean_gap <= 0:
            high, at_high = tilt, mean_gap
    return {score: seen[score] / (1 + (low + high) / 2 * gap) for score, gap in gaps.items()}
