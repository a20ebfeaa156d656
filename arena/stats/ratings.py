"""Elo ratings with 95% intervals that treat a round, not a game, as the independent unit."""

import math
from typing import NamedTuple

import numpy as np

from arena.stats.model import Fit, fit, laplacian
from arena.stats.rounds import EMPTY, Floats, Ints, Rounds, sum_by

ELO_PER_UNIT = 400 / math.log(10)
MEAN_ELO = 1500
Z95 = 1.959964
# Having seen no decisive round, one cannot rule out a rate that would have given about three.
_UNSEEN_ROUNDS = 3.0
_DEALS_AT_ONCE = 4096


class Ratings(NamedTuple):
    """By bot. A bot that has met no other has NaN throughout."""

    elo: Floats
    margin: Floats  # Half the interval's width.
    gap_margin: Floats  # [bot, bot]: the same for a difference; NaN between groups.
    group: Ints  # Only bots of one group are linked by games, and can be compared.

    def anchored(self, bot: int) -> "Ratings":
        if np.isnan(self.elo[bot]):
            return self
        return self._replace(elo=self.elo - self.elo[bot] + MEAN_ELO)

    def chance_stronger(self, bot: int, other: int) -> float:
        if bot == other:
            return 0.5
        deviations = (self.elo[bot] - self.elo[other]) * Z95 / self.gap_margin[bot, other]
        return 0.5 * math.erfc(-deviations / math.sqrt(2))

    def separates(self, bot: int, other: int) -> bool:
        return bool(abs(self.elo[bot] - self.elo[other]) > self.gap_margin[bot, other])


def rate(rounds: Rounds) -> Ratings:
    best = fit(rounds)
    spread = _with_floor(_spread(rounds, best), best.information)
    covariance = best.inverse @ spread @ best.inverse * ELO_PER_UNIT**2
    variance = np.diag(covariance)
    gap_variance = variance[:, None] + variance - 2 * covariance
    quantile = t_quantile(_rounds_played(rounds) - 1)
    gap_margin = np.sqrt(np.maximum(gap_variance, 0)) * np.maximum(quantile[:, None], quantile)
    return Ratings(
        np.where(best.rated, MEAN_ELO + best.strength * ELO_PER_UNIT, np.nan),
        np.where(best.rated, np.sqrt(np.maximum(variance, 0)) * quantile, np.nan),
        np.where(best.group[:, None] == best.group, gap_margin, np.nan),
        best.group,
    )


def t_quantile(degrees_of_freedom: Floats) -> Floats:
    """Student's 97.5% point, by its series in 1/n. Below two degrees it is taken as at two."""
    n, z = np.maximum(degrees_of_freedom, 2), Z95
    first = (z**3 + z) / 4
    second = (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return np.asarray(z + first / n + second / n**2 + third / n**3)


def _rounds_played(rounds: Rounds) -> Floats:
    by_table = np.bincount(rounds.table, minlength=len(rounds.members))
    members = np.sort(rounds.members, axis=1)
    # A bot that fills several seats still plays the round once.
    counts = (members != EMPTY) & (np.diff(members, axis=1, prepend=EMPTY) != 0)
    weights = (by_table[:, None] * counts).ravel()
    played = np.bincount(np.maximum(members, 0).ravel(), weights, rounds.bots).astype(float)
    return played if rounds.deal is None else np.minimum(played, len(np.unique(rounds.deal)))


def _spread(rounds: Rounds, best: Fit) -> Floats:
    """[bot, bot]: the covariance of the bots' total points, as the rounds show it."""
    bots, tables = rounds.bots, len(rounds.members)
    members = np.maximum(rounds.members, 0)[rounds.table]
    repeats = np.bincount(rounds.table, minlength=tables)
    games = np.bincount(rounds.table, rounds.games, tables)
    # A table's own average, where it has one, leaves out what the model cannot fit. That part
    # is the same in an endless round-robin, so it is no uncertainty.
    average = sum_by(rounds.table, rounds.points, tables) / np.maximum(games, 1)[:, None]
    expected = np.where(repeats[:, None] > 1, average, best.shares)
    used = int((repeats > 0).sum())
    lone_factor = min(3.0, used / max(1, used - best.rated.sum() + 1))
    factor = np.where(repeats > 1, repeats / np.maximum(repeats - 1, 1), lone_factor)
    # Few rounds tend to show too little spread. This adds 10% at 10 rounds, and 3% at 50.
    factor *= 1 + 2 / (repeats + 10)
    surprise = rounds.points - rounds.games[:, None] * expected[rounds.table]
    surprise *= np.sqrt(factor)[rounds.table, None]
    if rounds.deal is not None:
        return _spread_by_deal(rounds.deal, members, surprise, bots)
    total = np.zeros(bots * bots)
    for one in range(members.shape[1]):
        for other in range(members.shape[1]):
            pair = members[:, one] * bots + members[:, other]
            total += np.bincount(pair, surprise[:, one] * surprise[:, other], bots * bots)
    return total.reshape(bots, bots)


def _spread_by_deal(deal: Ints, members: Ints, surprise: Floats, bots: int) -> Floats:
    total = np.zeros((bots, bots))
    for first in range(0, int(deal.max()) + 1, _DEALS_AT_ONCE):
        rows = (deal >= first) & (deal < first + _DEALS_AT_ONCE)
        cells = ((deal[rows] - first)[:, None] * bots + members[rows]).ravel()
        by_deal = np.bincount(cells, surprise[rows].ravel(), _DEALS_AT_ONCE * bots)
        total += by_deal.reshape(-1, bots).T @ by_deal.reshape(-1, bots)
    return total


def _with_floor(spread: Floats, information: Floats) -> Floats:
    """Raise each bot's variance to that of a few decisive rounds, or to what independent games
    would give if that is less. A short run of equal results must not look precise."""
    independent = np.maximum(np.diag(information), 1e-12)
    lacking = np.maximum(np.minimum(_UNSEEN_ROUNDS, independent) - np.diag(spread), 0) / independent
    links = np.diag(np.diag(information)) - information
    return spread + laplacian(links * np.maximum(lacking[:, None], lacking))
