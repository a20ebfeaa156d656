"""A match's wins, losses and draws are counted here, and give the figures of the result block.

The formulas are the ones that chess engine testers use, with no correction for small samples. A
figure that the counts do not define is infinite or NaN, and nothing here raises an error for it.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

# This much normalised Elo is a mean lead of one standard deviation of a game's score.
NELO_PER_DEVIATION = 800 / math.log(10)
_Z95 = 1.959963984540054

# How often each score occurred. A score is from 0 to 1, and a pair's is the mean of its two games.
Scores = Mapping[float, float]


def ratio(numerator: float, denominator: float) -> float:
    """Divide two numbers. Division by zero gives an infinity, or NaN if both are zero."""
    return numerator / denominator if denominator else numerator * math.inf


class Counts(NamedTuple):
    """These are one player's results: by game, and by pair of games with the same opening."""

    wins: int = 0
    losses: int = 0
    draws: int = 0
    ll: int = 0  # The pairs with two losses. The next five are named in the same way.
    ld: int = 0
    wl: int = 0
    dd: int = 0
    wd: int = 0
    ww: int = 0

    @classmethod
    def of_game(cls, score: float) -> "Counts":
        """Return the counts of one game, in no pair. Any score above a half is a win."""
        return cls(wins=int(score > 0.5), losses=int(score < 0.5), draws=int(score == 0.5))

    @classmethod
    def of_pair(cls, first: float, second: float) -> "Counts":
        """Return the counts of one pair and of its two games, given the player's two scores."""
        games = cls.of_game(first).plus(cls.of_game(second))
        kind = "w" * games.wins + "l" * games.losses + "d" * games.draws
        return games._replace(**{kind: 1})

    def plus(self, other: "Counts") -> "Counts":
        return Counts(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def for_opponent(self) -> "Counts":
        """Return the same results as the other player has them."""
        return self._replace(
            wins=self.losses, losses=self.wins, ll=self.ww, ld=self.wd, wd=self.ld, ww=self.ll
        )

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def pentanomial(self) -> list[int]:
        """Return the number of pairs in which the player scored 0, 0.5, 1, 1.5 and 2."""
        return [self.ll, self.ld, self.wl + self.dd, self.wd, self.ww]

    def scores(self, *, paired: bool) -> dict[float, int]:
        """Return how often each score occurred, lowest first, among the pairs or the games."""
        if paired:
            return {quarters / 4: pairs for quarters, pairs in enumerate(self.pentanomial)}
        return {0.0: self.losses, 0.5: self.draws, 1.0: self.wins}

    def draw_ratio(self, *, paired: bool) -> float:
        """Return the share of the pairs, or of the games, that ended level."""
        scores = self.scores(paired=paired)
        return ratio(scores[0.5], sum(scores.values()))

    @property
    def pairs_ratio(self) -> float:
        """Return the number of pairs won for each pair lost."""
        return ratio(self.ww + self.wd, self.ll + self.ld)


class Estimate(NamedTuple):
    """This is a player's lead. Each margin is half the width of a 95% interval."""

    elo: float
    elo_margin: float
    nelo: float
    nelo_margin: float
    los: float  # The likelihood of superiority: the chance, from 0 to 1, that the lead is above 0.


def estimate(scores: Scores, *, paired: bool) -> Estimate:
    """Return the lead that the scores of so many pairs, or of so many games, show."""
    samples = sum(scores.values())
    if not samples:
        return Estimate(*[math.nan] * len(Estimate._fields))
    mean, variance = mean_and_variance({score: count / samples for score, count in scores.items()})
    error = math.sqrt(variance / samples)
    deviation_of_game = math.sqrt(2 * variance if paired else variance)
    return Estimate(
        elo=_elo_of(mean),
        elo_margin=(_elo_of(mean + _Z95 * error) - _elo_of(mean - _Z95 * error)) / 2,
        nelo=NELO_PER_DEVIATION * ratio(mean - 0.5, deviation_of_game),
        nelo_margin=NELO_PER_DEVIATION * ratio(_Z95 * error, deviation_of_game),
        los=chance_above_zero(mean - 0.5, error),
    )


def mean_and_variance(chances: Scores) -> tuple[float, float]:
    """Return the mean and the variance of a score, given the probability of each value."""
    mean = sum(score * chance for score, chance in chances.items())
    return mean, sum((score - mean) ** 2 * chance for score, chance in chances.items())


def chance_above_zero(lead: float, error: float) -> float:
    """Return the chance that a lead with this standard error is truly above zero."""
    return math.erfc(-ratio(lead, error) / math.sqrt(2)) / 2


def _elo_of(score: float) -> float:
    """Return the lead in Elo that gives this mean score. No lead gives one outside 0 to 1."""
    if not 0 <= score <= 1:
        return math.nan
    odds_against = ratio(1, score) - 1
    return -400 * math.log10(odds_against) if odds_against else math.inf
