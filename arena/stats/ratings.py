"""Elo ratings get their 95% intervals here, from a sandwich estimate of the covariance.

The independent unit is a round, not a game. Where several tables play one deal, it is the deal.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.records.manifest import USUAL_ELO
from arena.stats.model import Fit, Links, fit, inverse_within_groups
from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, add_up, sum_by
from arena.stats.sparse import Sparse

ELO_PER_UNIT = 400 / math.log(10)  # The Elo in one unit of natural log odds.
MEAN_ELO = USUAL_ELO
Z95 = 1.959964  # The 97.5% point of the normal distribution.
# The rule of three: seeing no decisive round does not rule out a rate that would give three.
UNSEEN_ROUNDS = 3.0
_FINEST_MARGIN = 1e-6  # A plot cannot show a bar that is a smaller part of the longest one.


class Ratings(NamedTuple):
    """The bots' ratings with their 95% intervals. A bot that cannot be rated has NaN."""

    value: Floats  # [bot]: the Elo, or the mean points.
    margin: Floats  # [bot]: half the width of the value's interval.
    gap_margin: Floats  # [bot, bot]: half the width for a difference. It is NaN between groups.
    group: Ints  # [bot]: a label. Only bots of one group are linked by games, and can be compared.
    # [bot]: the value before an error of arithmetic near zero was taken out, if that was done.
    unrounded: Floats | None = None

    def anchored(self, bot: int, elo: float = MEAN_ELO) -> "Ratings":
        """Return the ratings shifted so that `bot` has `elo`, or unchanged if it is unrated."""
        if np.isnan(self.value[bot]):
            return self
        return self._replace(value=self.value - self.value[bot] + elo)

    def chance_stronger(self, bot: int, other: int) -> float:
        """Return the probability that `bot` is the stronger, taking the gap's error as normal."""
        lead = self.value[bot] - self.value[other]
        margin = self.gap_margin[bot, other]
        if margin == 0:
            return float(np.sign(lead) + 1) / 2
        deviations = lead * Z95 / margin
        return 0.5 * math.erfc(-deviations / math.sqrt(2))

    def separates(self, bot: int, other: int) -> bool:
        """Return whether the interval for the gap between two bots leaves out zero."""
        return bool(abs(self.value[bot] - self.value[other]) > self.gap_margin[bot, other])

    def is_surely_stronger(self, bot: int, other: int) -> bool:
        """Return whether the interval for the lead of `bot` over `other` lies above zero."""
        return bool(self.value[bot] - self.value[other] > self.gap_margin[bot, other])

    def breaks(self, order: Sequence[int]) -> Flags:
        """Return whether there is a certain break below each bot of `order` but the last.

        At a break, every bot above is surely stronger than every bot below. The order need not be
        that of the ratings.
        """
        bots = np.array(order, np.int64)
        values = self.value[bots]
        is_break = np.ones(max(len(bots) - 1, 0), bool)
        for position, bot in enumerate(bots[:-1]):
            below = slice(position + 1, None)
            is_sure = values[position] - values[below] > self.gap_margin[bot, bots[below]]
            if len(in_doubt := np.flatnonzero(~is_sure)):
                is_break[position : position + 1 + in_doubt[-1]] = False
        return is_break

    def comparison_margins(self, bots: list[int]) -> Floats:
        """Return half-widths for error bars that overlap only where two bots are not separated.

        They are fitted by weighted least squares, so that each two add up as nearly as they can to
        the margin of that pair's gap. Plain intervals would not do: they are relative to the mean,
        so one uncertain bot widens them all.
        """
        margins = self.gap_margin[np.ix_(bots, bots)]
        comparable = np.isfinite(margins) & (margins > 0)
        if not comparable.any():
            return self.margin[bots]
        unit = margins[comparable].max()
        margins = np.where(comparable, np.maximum(margins / unit, _FINEST_MARGIN), np.inf)
        # The leads are capped, since the square of a huge one would overflow.
        leads = np.nan_to_num(np.abs(self.value[bots, None] - self.value[bots]))
        leads = np.minimum(leads, float(unit) / _FINEST_MARGIN) / unit / margins
        weights = 1 / (margins**2 * (1 + np.maximum(leads - 1, 0) ** 2))  # Close calls matter most.
        # Each bot's equation is scaled to weights that sum to 1. The slightly heavier diagonal then
        # makes the system solvable even if the bars are not unique, as with two bots.
        totals = weights.sum(axis=1, keepdims=True)
        weights /= np.where(totals > 0, totals, 1)
        targets = (weights * np.where(comparable, margins, 0)).sum(axis=1)
        fitted = np.linalg.solve(np.eye(len(bots)) * (1 + 1e-7) + weights, targets)
        shortest = np.nan_to_num(margins.min(axis=1), posinf=0) / 5
        return np.asarray(unit * np.maximum(fitted, shortest))


def rate(rounds: Rounds, *, gaps: bool = True) -> Ratings:
    """Fit Elo ratings to the rounds, and give each its 95% interval.

    With `gaps=False`, `gap_margin` is left empty. Thousands of bots then need far less memory, but
    no two of them can be compared.
    """
    fitted = fit(rounds)
    variance = np.zeros(rounds.bots)
    covariance = np.zeros((rounds.bots, rounds.bots) if gaps else (0, 0))
    for left, right in _sandwich_factors(rounds, fitted):
        variance += np.einsum("ij,ij->j", left, right) * ELO_PER_UNIT**2
        if gaps:
            covariance += left.T @ right * ELO_PER_UNIT**2
    quantile = t_quantile(_rounds_played(rounds) - 1)
    return Ratings(
        value=np.where(fitted.rated, MEAN_ELO + fitted.strength * ELO_PER_UNIT, np.nan),
        margin=np.where(fitted.rated, np.sqrt(np.maximum(variance, 0)) * quantile, np.nan),
        gap_margin=gap_margins(covariance, quantile, fitted.group) if gaps else covariance,
        group=fitted.group,
    )


def gap_margins(covariance: Floats, quantile: Floats, group: Ints) -> Floats:
    """Return half the width of the interval for each difference of two ratings, as [bot, bot].

    `quantile` holds each bot's Student's t, and a pair uses the larger of its two. Bots of
    different groups get NaN.
    """
    variance = covariance.diagonal()
    gap_variance = np.maximum(variance[:, None] + variance - covariance - covariance.T, 0)
    margins = np.sqrt(gap_variance) * np.maximum(quantile[:, None], quantile)
    np.fill_diagonal(margins, 0)
    return np.where(group[:, None] == group, margins, np.nan)


def t_quantile(degrees_of_freedom: Floats) -> Floats:
    """Return the 97.5% point of Student's t distribution, by its series in 1/n.

    Fewer than two degrees of freedom are taken as two.
    """
    n = np.maximum(degrees_of_freedom, 2)
    z = Z95
    first = (z**3 + z) / 4
    second = (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return np.asarray(z + first / n + second / n**2 + third / n**3)


def small_sample_factor(repeats: Ints, parameters: int) -> Floats:
    """Return the factor by which each table's squared residuals must be raised to be unbiased.

    `repeats` is each table's number of rounds. Residuals from a table's own mean get Bessel's
    correction. A lone round's residual is from a model that fitted so many `parameters`.
    """
    tables_used = int((repeats > 0).sum())
    lone_factor = min(3.0, tables_used / max(1, tables_used - parameters))
    factor = np.where(repeats > 1, repeats / np.maximum(repeats - 1, 1), lone_factor)
    # Few rounds tend to show too little spread. This adds 10% at 10 rounds, and 3% at 50.
    return np.asarray(factor * (1 + 2 / (repeats + 10)))


def _sandwich_factors(rounds: Rounds, fitted: Fit) -> Iterator[tuple[Floats, Floats]]:
    """Yield pairs of matrices whose products `left.T @ right` add up to the strengths' covariance.

    That covariance is the sandwich `inverse @ spread @ inverse`. `inverse` is that of the Fisher
    information, and `spread` is the covariance of the bots' total scores, as the rounds show it.
    It comes in pieces so that a caller who wants only its diagonal never has to hold all of it.
    """
    residuals = _residuals(rounds, fitted)
    inverse = inverse_within_groups(fitted.information, fitted.group)
    if rounds.deal is None:
        spread = _spread_of_rounds(rounds, residuals)
        floor = _variance_floor(spread.diagonal(rounds.bots), fitted.information)
        remaining = Sparse.join(spread, floor)
    else:
        by_deal = _residuals_by_deal(rounds, rounds.deal, residuals)
        for _, influence in by_deal.times(inverse):
            yield influence, influence
        variance = add_up(by_deal.columns, by_deal.values**2, rounds.bots)
        remaining = _variance_floor(variance, fitted.information)
    for rows, product in remaining.times(inverse):
        yield inverse[rows], product


def _residuals(rounds: Rounds, fitted: Fit) -> Floats:
    """Return each score less its expected value, as [round, place], scaled up for small samples."""
    tables = len(rounds.members)
    repeats = rounds.count_by_table()
    games = np.bincount(rounds.table, rounds.times_copies(rounds.games), tables)
    points = sum_by(rounds.table, rounds.times_copies(rounds.points), tables)
    # A table's own average, where it has one, leaves out what the model cannot fit. That part
    # is the same in an endless round-robin, so it is no uncertainty.
    average = points / np.maximum(games, 1)[:, None]
    expected = np.where(repeats[:, None] > 1, average, fitted.shares)
    factor = small_sample_factor(repeats, int(fitted.rated.sum()) - 1)
    residuals = rounds.points - rounds.games[:, None] * expected[rounds.table]
    return np.asarray(residuals * np.sqrt(factor)[rounds.table, None])


def _spread_of_rounds(rounds: Rounds, residuals: Floats) -> Sparse:
    """Return the covariance of the bots' total scores, taking the rounds as independent."""
    members = np.maximum(rounds.members, 0)
    places, weighted = range(members.shape[1]), rounds.times_copies(residuals)
    parts = [
        Sparse(
            rows=members[:, first],
            columns=members[:, second],
            values=add_up(rounds.table, weighted[:, first] * residuals[:, second], len(members)),
        )
        for first in places
        for second in places
    ]
    return Sparse.join(*parts)


def _residuals_by_deal(rounds: Rounds, deal: Ints, residuals: Floats) -> Sparse:
    """Add up each bot's residuals over the tables that played a deal, giving [deal, bot]."""
    members = np.maximum(rounds.members, 0)
    keys = (deal.astype(np.int64)[:, None] * rounds.bots + members[rounds.table]).ravel()
    cells, cell_of = np.unique(keys, return_inverse=True)
    deals, bots = np.divmod(cells, rounds.bots)
    return Sparse(rows=deals, columns=bots, values=add_up(cell_of, residuals.ravel()))


def _variance_floor(variance: Floats, information: Links) -> Sparse:
    """Return what to add to the spread so that a short run of equal results does not look precise.

    It raises the `variance` of each bot's total score to that of a few decisive rounds, or to what
    independent games would give if that is less.
    """
    independent = np.maximum(information.laplacian().diagonal(len(variance)), 1e-12)
    lacking = np.maximum(np.minimum(UNSEEN_ROUNDS, independent) - variance, 0) / independent
    lacking_by_link = np.maximum(lacking[information.first], lacking[information.second])
    return information._replace(weights=information.weights * lacking_by_link).laplacian()


def _rounds_played(rounds: Rounds) -> Floats:
    """Return each bot's number of rounds, which is capped by the number of deals."""
    repeats = rounds.count_by_table()
    members = np.sort(rounds.members, axis=1)
    # A bot that fills several seats still plays the round once.
    is_counted = (members != EMPTY) & (np.diff(members, axis=1, prepend=EMPTY) != 0)
    weights = (repeats[:, None] * is_counted).ravel()
    played = np.bincount(np.maximum(members, 0).ravel(), weights, rounds.bots).astype(float)
    return played if rounds.deal is None else np.minimum(played, len(np.unique(rounds.deal)))
