"""Elo ratings with 95% intervals that treat a round, not a game, as the independent unit."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.stats.model import Fit, Links, fit, inverse_within_groups
from arena.stats.rounds import EMPTY, Floats, Ints, Rounds, add_up, sum_by
from arena.stats.sparse import Sparse

ELO_PER_UNIT = 400 / math.log(10)
MEAN_ELO = 1500
Z95 = 1.959964
# Having seen no decisive round, one cannot rule out a rate that would have given about three.
_UNSEEN_ROUNDS = 3.0


class Ratings(NamedTuple):
    """By bot. A bot that has met no other has NaN throughout."""

    value: Floats  # Elo, or mean points.
    margin: Floats  # Half the interval's width.
    gap_margin: Floats  # [bot, bot]: the same for a difference; NaN between groups.
    group: Ints  # Only bots of one group are linked by games, and can be compared.

    def anchored(self, bot: int) -> "Ratings":
        if np.isnan(self.value[bot]):
            return self
        return self._replace(value=self.value - self.value[bot] + MEAN_ELO)

    def chance_stronger(self, bot: int, other: int) -> float:
        lead, margin = self.value[bot] - self.value[other], self.gap_margin[bot, other]
        if margin == 0:
            return float(np.sign(lead) + 1) / 2
        deviations = lead * Z95 / margin
        return 0.5 * math.erfc(-deviations / math.sqrt(2))

    def separates(self, bot: int, other: int) -> bool:
        return bool(abs(self.value[bot] - self.value[other]) > self.gap_margin[bot, other])

    def comparison_margins(self, bots: list[int]) -> Floats:
        """Half-widths for bars that, as nearly as can be, overlap only where two bots are not
        separated. A plain interval is against the mean, which one unsure bot makes unsure."""
        gaps = self.gap_margin[np.ix_(bots, bots)]
        comparable = np.nan_to_num(gaps) > 0
        if not comparable.any():
            return self.margin[bots]
        unit = gaps[comparable].max()
        gaps = np.where(comparable, gaps / unit, np.inf)
        leads = np.abs(self.value[bots, None] - self.value[bots]) / unit / gaps
        weights = 1 / (gaps**2 * (1 + np.maximum(leads - 1, 0) ** 2))  # Close calls matter most.
        totals = (weights * np.where(comparable, gaps, 0)).sum(axis=1)
        halves = np.linalg.lstsq(np.diag(weights.sum(axis=1)) + weights, totals, rcond=None)[0]
        return np.asarray(unit * np.maximum(halves, np.nan_to_num(gaps.min(axis=1), posinf=0) / 5))


def rate(rounds: Rounds, *, gaps: bool = True) -> Ratings:
    """Without `gaps`, no two bots can be compared, and thousands need far less memory."""
    best, bots = fit(rounds), rounds.bots
    variance, covariance = np.zeros(bots), np.zeros((bots, bots) if gaps else (0, 0))
    for left, right in _covariance_factors(rounds, best):
        variance += np.einsum("ij,ij->j", left, right) * ELO_PER_UNIT**2
        if gaps:
            covariance += left.T @ right * ELO_PER_UNIT**2
    quantile = t_quantile(_rounds_played(rounds) - 1)
    return Ratings(
        np.where(best.rated, MEAN_ELO + best.strength * ELO_PER_UNIT, np.nan),
        np.where(best.rated, np.sqrt(np.maximum(variance, 0)) * quantile, np.nan),
        gap_margins(covariance, quantile, best.group) if gaps else covariance,
        best.group,
    )


def gap_margins(covariance: Floats, quantile: Floats, group: Ints) -> Floats:
    variance = covariance.diagonal()
    gap_variance = np.maximum(variance[:, None] + variance - covariance - covariance.T, 0)
    margins = np.sqrt(gap_variance) * np.maximum(quantile[:, None], quantile)
    np.fill_diagonal(margins, 0)
    return np.where(group[:, None] == group, margins, np.nan)


def _covariance_factors(rounds: Rounds, best: Fit) -> Iterator[tuple[Floats, Floats]]:
    """The sandwich `inverse @ spread @ inverse`, as a sum of `left.T @ right`. The spread is the
    covariance of the bots' total points, as the rounds show it."""
    bots, surprise = rounds.bots, _surprises(rounds, best)
    members, places = np.maximum(rounds.members, 0), range(rounds.members.shape[1])
    inverse = inverse_within_groups(best.information, best.group)
    if rounds.deal is None:
        parts = [
            Sparse(
                members[:, a],
                members[:, b],
                add_up(rounds.table, surprise[:, a] * surprise[:, b], len(members)),
            )
            for a in places
            for b in places
        ]
        variance = Sparse.join(*parts).diagonal(bots)
    else:
        cells = (rounds.deal[:, None] * bots + members[rounds.table]).ravel()
        cells, cell_of = np.unique(cells, return_inverse=True)
        by_deal = Sparse(*np.divmod(cells, bots), add_up(cell_of, surprise.ravel()))
        yield from ((moved, moved) for _, moved in by_deal.times(inverse))
        parts, variance = [], add_up(by_deal.columns, by_deal.values**2, bots)
    spread = Sparse.join(*parts, _floor(variance, best.information))
    yield from ((inverse[rows], moved) for rows, moved in spread.times(inverse))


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


def spread_factor(repeats: Ints, fitted: int) -> Floats:
    """By table, from its number of rounds: what makes up for a spread being measured from fitted
    values. A lone round's is measured from a model with so many `fitted` numbers."""
    used = int((repeats > 0).sum())
    lone_factor = min(3.0, used / max(1, used - fitted))
    factor = np.where(repeats > 1, repeats / np.maximum(repeats - 1, 1), lone_factor)
    # Few rounds tend to show too little spread. This adds 10% at 10 rounds, and 3% at 50.
    return np.asarray(factor * (1 + 2 / (repeats + 10)))


def _surprises(rounds: Rounds, best: Fit) -> Floats:
    """[round, place]: points less what was to be expected."""
    tables = len(rounds.members)
    repeats = np.bincount(rounds.table, minlength=tables)
    games = np.bincount(rounds.table, rounds.games, tables)
    # A table's own average, where it has one, leaves out what the model cannot fit. That part
    # is the same in an endless round-robin, so it is no uncertainty.
    average = sum_by(rounds.table, rounds.points, tables) / np.maximum(games, 1)[:, None]
    expected = np.where(repeats[:, None] > 1, average, best.shares)
    factor = spread_factor(repeats, int(best.rated.sum()) - 1)
    surprise = rounds.points - rounds.games[:, None] * expected[rounds.table]
    return np.asarray(surprise * np.sqrt(factor)[rounds.table, None])


def _floor(variance: Floats, information: Links) -> Sparse:
    """What raises each bot's variance to that of a few decisive rounds, or to what independent
    games would give if that is less. A short run of equal results must not look precise."""
    one, other, weights = information
    independent = np.maximum(Sparse.laplacian(*information).diagonal(len(variance)), 1e-12)
    lacking = np.maximum(np.minimum(_UNSEEN_ROUNDS, independent) - variance, 0) / independent
    return Sparse.laplacian(one, other, weights * np.maximum(lacking[one], lacking[other]))
