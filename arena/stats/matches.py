"""Turning the rounds of a tuning's match into one lead, with its variance.

A match is too short to show its own spread, so the spread is pooled over all matches.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

_LEAST_DISPERSION = 0.05  # Bots that play alike still leave some doubt.


class MatchLeads(ABC):
    """This estimates by how much the first bot of a match led, from its result in each round."""

    @property
    def clear_win(self) -> float:
        """Return the lead to assume for a game that a fault ended without points."""
        return 1.0

    @abstractmethod
    def add(self, rounds: Sequence[float]) -> None:
        """Pool the spread of one more match with that of the others."""

    @abstractmethod
    def lead(self, rounds: Sequence[float]) -> tuple[float, float]:
        """Return the lead in one match, and the variance of that estimate."""

    @abstractmethod
    def surplus(self, rounds: Sequence[float]) -> float:
        """Return the first bot's wins less its losses in one match, or a sum on a like scale."""


class ScoreLeads(MatchLeads):
    """This gives leads in log odds, for rounds in which a bot can score from 0 to `best_score`."""

    def __init__(self, best_score: int) -> None:
        self._best_score = best_score
        # The squared deviations that rounds have shown, and that independent games would show.
        self._seen_squares = self._expected_squares = 1.0

    def _share(self, rounds: Sequence[float]) -> float:
        """Return the first bot's share, with one even game added so that it is never 0 or 1."""
        return (sum(rounds) + 1 / self._best_score) / (self._best_score * len(rounds) + 1)

    def add(self, rounds: Sequence[float]) -> None:
        """Pool how much one more match's round scores vary, and how much chance would explain."""
        share = self._share(rounds)
        self._seen_squares += float(np.var(rounds)) * len(rounds)
        self._expected_squares += self._best_score * share * (1 - share) * (len(rounds) - 1)

    def lead(self, rounds: Sequence[float]) -> tuple[float, float]:
        """Return the first bot's lead in a match, in log odds, and that estimate's variance."""
        share = self._share(rounds)
        dispersion = max(_LEAST_DISPERSION, self._seen_squares / self._expected_squares)
        variance = dispersion / (self._best_score * len(rounds) * share * (1 - share))
        return log(share / (1 - share) * (self._best_score - 1)), variance

    def surplus(self, rounds: Sequence[float]) -> float:
        """Return twice what the first bot scored beyond its fair share, which is 1 in a round."""
        return 2 * (sum(rounds) - len(rounds))


class PointsLeads(MatchLeads):
    """This gives leads in points a game, for rounds whose result is a lead in points."""

    def __init__(self) -> None:
        self._squares_within_matches = self._squares_in_all = self._sum = 0.0
        self._rounds = self._matches = 0

    def add(self, rounds: Sequence[float]) -> None:
        """Pool the spread of one more match's leads, one for each round, with the others'."""
        self._squares_within_matches += float(np.var(rounds)) * len(rounds)
        self._squares_in_all += float(np.square(rounds).sum())
        self._sum += sum(rounds)
        self._rounds += len(rounds)
        self._matches += 1

    @property
    def clear_win(self) -> float:
        """Return the standard deviation of a round's lead, or 1 while that is unknown."""
        overall = self._squares_in_all / max(1, self._rounds)
        degrees_of_freedom = self._rounds - self._matches
        within = (
            self._squares_within_matches / degrees_of_freedom if degrees_of_freedom else overall
        )
        return sqrt(max(within, _LEAST_DISPERSION * overall)) or 1.0

    def lead(self, rounds: Sequence[float]) -> tuple[float, float]:
        """Return the first bot's mean lead in a match, in points, and that estimate's variance."""
        return float(np.mean(rounds)), self.clear_win**2 / len(rounds)

    def surplus(self, rounds: Sequence[float]) -> float:
        """Return the sum of the first bot's leads, in standard deviations of all rounds' leads.

        That spread includes the differences between matches, so a round counts for about one win.
        """
        variance = self._squares_in_all / self._rounds - (self._sum / self._rounds) ** 2
        return sum(rounds) / max(sqrt(max(variance, 0)), self.clear_win)
