"""A match's rounds as one lead with its variance. Matches are short, so they share their spread."""

from collections.abc import Sequence
from math import log, sqrt

import numpy as np

_LEAST_DISPERSION = 0.05  # Bots that play alike still leave some doubt.


class ScoreLeads:
    """For rounds in which one bot can score `seats`. A lead is in log odds."""

    clear_win = 1.0

    def __init__(self, seats: int) -> None:
        self._seats, self._seen, self._expected = seats, 1.0, 1.0

    def _share(self, rounds: Sequence[float]) -> float:
        return (sum(rounds) + 1 / self._seats) / (self._seats * len(rounds) + 1)

    def add(self, rounds: Sequence[float]) -> None:
        share = self._share(rounds)
        self._seen += float(np.var(rounds)) * len(rounds)
        self._expected += self._seats * share * (1 - share) * (len(rounds) - 1)

    def lead(self, rounds: Sequence[float]) -> tuple[float, float]:
        share, dispersion = self._share(rounds), max(_LEAST_DISPERSION, self._seen / self._expected)
        variance = dispersion / (self._seats * len(rounds) * share * (1 - share))
        return log(share / (1 - share) * (self._seats - 1)), variance


class PointsLeads:
    def __init__(self) -> None:
        self._within = self._in_all = 0.0
        self._rounds = self._matches = 0

    def add(self, rounds: Sequence[float]) -> None:
        self._within += float(np.var(rounds)) * len(rounds)
        self._in_all += float(np.square(rounds).sum())
        self._rounds, self._matches = self._rounds + len(rounds), self._matches + 1

    @property
    def clear_win(self) -> float:
        """The standard deviation of a round."""
        overall, spare = self._in_all / max(1, self._rounds), self._rounds - self._matches
        within = self._within / spare if spare else overall
        return sqrt(max(within, _LEAST_DISPERSION * overall)) or 1.0

    def lead(self, rounds: Sequence[float]) -> tuple[float, float]:
        return float(np.mean(rounds)), self.clear_win**2 / len(rounds)
