"""Mean points are estimated here, allowing for whom each bot met, with 95% intervals.

A bot's points in a game are modelled as its own strength plus a gift from each opponent: what
that opponent gives away. The model is fitted by least squares. Where a bot met the others unevenly,
its mean is corrected to what meeting all alike would give. The covariance is a sandwich estimate
whose independent unit is the deal.

The model has two coefficients for each bot. All the strengths come first, and then all the gifts.
"""

import statistics
from typing import NamedTuple

import numpy as np

from arena.stats.model import groups_of
from arena.stats.ratings import Ratings, gap_margins, small_sample_factor, t_quantile
from arena.stats.rounds import Flags, Floats, Ints, Rounds, add_up, sum_by
from arena.stats.sparse import Sparse

_RIDGE = 1e-6  # This penalty makes a gift average where the games cannot show it.
_DEAL_PASSES = 50
ROUNDING = 1e-12  # Adding up points leaves an error of less than this part of the largest.


class _Sample(NamedTuple):
    """The games' points, each measured from the plain mean of the bot that scored it."""

    bot: Ints  # [game, place]: the bot in that place.
    known: Flags  # [game, place]: false where the points are missing.
    played: Ints  # [bot]: the number of games whose points are known.
    mean: Floats  # [bot]: the plain mean, in points.
    surplus: Floats  # [game, place]: the points less the bot's mean, in units. 0 where missing.
    unit: float  # The largest surplus, in points. Working in this unit keeps squares finite.


def mean_points(
    rounds: Rounds, round_of: Ints, points: Floats, *, among_all: bool = False
) -> Ratings:
    """Return each bot's mean points for a game, corrected for whom it met, with 95% intervals.

    `round_of` is each game's round. `points` are [game, place], and NaN where unknown. A bot is
    measured against the other bots or, with `among_all`, against one field that includes itself,
    and so is the same for all.
    """
    sample = _centre_on_means(rounds, round_of, points)
    correction, covariance, error = _allow_for_opponents(rounds, round_of, sample, among_all)
    if rounds.members.shape[1] == 1 and rounds.deal is not None:
        correction = _allow_for_deals(
            sample.bot[:, 0], rounds.deal[round_of], sample.surplus[:, 0], rounds.bots
        )

    seatings = rounds.members[rounds.table].ravel()
    rounds_played = np.maximum(np.bincount(seatings, minlength=rounds.bots), 1)
    tables_used = rounds.members[np.bincount(rounds.table, minlength=len(rounds.members)) > 0]
    least_variance = _least_variance(sample, rounds_played, tables_used)
    covariance += np.diag(np.maximum(least_variance - covariance.diagonal(), 0))

    deals = len(rounds.table) if rounds.deal is None else len(np.unique(rounds.deal))
    quantile = t_quantile(np.minimum(rounds_played, deals) - 1.0)
    margin = np.sqrt(np.maximum(covariance.diagonal(), 0)) * quantile
    group = _comparable_groups(tables_used, rounds.bots)
    noise = _noise_of_means(sample, error)
    gap_margin = gap_margins(covariance, quantile, group) * sample.unit
    np.maximum(gap_margin, noise[:, None] + noise, out=gap_margin)
    np.fill_diagonal(gap_margin, 0)
    unrounded = sample.mean + correction * sample.unit
    return Ratings(
        value=without_noise(unrounded, noise),
        margin=without_noise(np.where(sample.played > 0, margin, np.nan) * sample.unit, noise),
        gap_margin=gap_margin,
        group=group,
        unrounded=unrounded,
    )


def without_noise(values: Floats, noise: Floats | float) -> Floats:
    """Return `values`, with zero for each that is no larger than the error of its arithmetic."""
    return np.where(np.abs(values) <= noise, 0.0, values)


def _noise_of_means(sample: _Sample, error: Floats) -> Floats:
    """Return, in points, how far the arithmetic alone may have moved each bot's corrected mean."""
    largest = np.zeros(len(error))
    np.maximum.at(largest, sample.bot.ravel(), np.abs(sample.surplus).ravel())
    return np.asarray((ROUNDING * largest + error) * sample.unit)


def _centre_on_means(rounds: Rounds, round_of: Ints, points: Floats) -> _Sample:
    """Work out each bot's plain mean, and measure every game's points from it."""
    bot = rounds.members[rounds.table[round_of]]
    known = ~np.isnan(points)
    played = np.bincount(bot[known], minlength=rounds.bots)
    by_bot = np.split(points[known][np.argsort(bot[known], kind="stable")], played.cumsum()[:-1])
    # `statistics` sums exactly, so that equal results give equal means at any size.
    mean = np.array([statistics.mean(part.tolist()) if len(part) else np.nan for part in by_bot])
    surplus = np.where(known, points - mean[bot], 0)
    unit = np.abs(surplus).max(initial=0) or 1.0
    return _Sample(
        bot=bot, known=known, played=played, mean=mean, surplus=surplus / unit, unit=unit
    )


def _allow_for_opponents(
    rounds: Rounds, round_of: Ints, sample: _Sample, among_all: bool
) -> tuple[Floats, Floats, Floats]:
    """Fit the strengths and the gifts by least squares.

    Return what to add to each bot's mean, the covariance of the corrected means as [bot, bot],
    and a bound on each correction's numerical error. All are in the sample's unit.
    """
    bots, played = rounds.bots, sample.played
    tables, places = rounds.members.shape
    round_games = sum_by(round_of, sample.known * 1.0, len(rounds.table))
    round_sums = sum_by(round_of, sample.surplus, len(rounds.table))
    table_games = sum_by(rounds.table, round_games, tables)
    table_sums = sum_by(rounds.table, round_sums, tables)

    # Row `table` of `columns` numbers that table's coefficients: its strengths, then its gifts.
    # Among those, row `place` of `design` picks that bot's strength and the others' gifts.
    columns = np.c_[rounds.members, rounds.members + bots]
    design = np.c_[np.eye(places), 1 - np.eye(places)]
    blocks = np.einsum("ta,ai,aj->tij", table_games, design, design)
    normal_matrix = _add_up_blocks(blocks, columns, bots)
    totals = add_up(columns.ravel(), (table_sums @ design).ravel(), 2 * bots)
    inverse = np.linalg.inv(normal_matrix + np.diag(np.r_[played == 0, np.full(bots, _RIDGE)]))

    # A bot is owed each opponent's gift for the meetings that the two have missed.
    meetings = normal_matrix[:bots, bots:]
    weights = _missed_meetings(meetings, played, places, among_all) @ inverse[bots:]
    correction = weights @ totals
    # The ridge pulls each correction a little off, and so weak a penalty magnifies rounding too.
    pull = _RIDGE * weights[:, bots:] @ (inverse[bots:] @ totals)
    error = 2 * np.abs(pull) + weights.any(axis=1) * _RIDGE / 10 / np.maximum(played, 1)
    # With the plain mean added in, `weights` says how a corrected mean moves with the totals.
    weights[:, :bots] += np.diag(1 / np.maximum(played, 1))

    # A round is compared with its table's average, or with the model if the table has no other.
    repeats = np.bincount(rounds.table, minlength=tables)
    modelled = (inverse @ totals)[columns] @ design.T
    expected = np.where(repeats[:, None] > 1, table_sums / np.maximum(table_games, 1), modelled)
    scale = np.sqrt(small_sample_factor(repeats, int((played > 0).sum())))
    residuals = (round_sums - round_games * expected[rounds.table]) * scale[rounds.table, None]
    return correction, _sandwich_covariance(rounds, residuals @ design, columns, weights), error


def _add_up_blocks(blocks: Floats, columns: Ints, bots: int) -> Floats:
    """Add up the tables' sums of products into one matrix for the whole least-squares model.

    The model has `2 * bots` coefficients: each bot's strength, and then each bot's gift, which is
    the points that it gives away to an opponent. The result has a cell for each pair of them. It
    is the normal matrix if the products are of the design's columns, and the middle of the
    sandwich covariance if they are of residuals.

    `blocks[table]` covers only the coefficients of that table's bots, and `columns[table]` gives
    their rows and columns in the result.
    """
    cells = columns[:, :, None] * 2 * bots + columns[:, None]
    return add_up(cells.ravel(), blocks.ravel(), 4 * bots**2).reshape(2 * bots, 2 * bots)


def _missed_meetings(meetings: Floats, played: Ints, places: int, among_all: bool) -> Floats:
    """Return how much less often each bot met each opponent than if it had met all alike.

    `meetings` counts games as [bot, opponent]. The result has that shape, and is per game played.
    """
    may_meet = 1.0 if among_all else 1 - np.eye(len(meetings))
    field = np.outer(played > 0, played > 0) * may_meet
    even_rate = (places - 1) * field / np.maximum(field.sum(axis=1, keepdims=True), 1)
    missed = even_rate - meetings / np.maximum(played, 1)[:, None]
    return np.where(np.abs(missed) > 1e-12, missed, 0)


def _sandwich_covariance(
    rounds: Rounds, residuals: Floats, columns: Ints, weights: Floats
) -> Floats:
    """Return the covariance of the corrected means, taking the deals as independent.

    `residuals` has a row for each round, about the coefficients that `columns` gives its table.
    `weights` is [bot, coefficient].
    """
    bots, tables = rounds.bots, len(columns)
    if rounds.deal is None:
        products = [
            sum_by(rounds.table, residuals * column[:, None], tables) for column in residuals.T
        ]
        return weights @ _add_up_blocks(np.stack(products, axis=1), columns, bots) @ weights.T
    by_deal = Sparse(
        rows=np.repeat(rounds.deal, columns.shape[1]),
        columns=columns[rounds.table].ravel(),
        values=residuals.ravel(),
    )
    covariance = np.zeros((bots, bots))
    for _, influence in by_deal.times(weights.T):
        covariance += influence.T @ influence
    return covariance


def _allow_for_deals(bot: Ints, deal: Ints, surplus: Floats, bots: int) -> Floats:
    """Return what to add to each mean in a solo game, while some bots lack some of the deals.

    The three arrays have an entry for each game. A game's surplus is modelled as the bot's skill
    plus the deal's worth, and the two are fitted in turn (backfitting).
    """
    played = np.bincount(bot, minlength=bots)
    dealt = np.bincount(deal)
    if len(set(dealt[dealt > 0].tolist())) <= 1 and len(set(played[played > 0].tolist())) <= 1:
        return np.zeros(bots)
    skill = np.zeros(bots)
    for _ in range(_DEAL_PASSES):
        worth = add_up(deal, surplus - skill[bot]) / np.maximum(dealt, 1)
        skill = add_up(bot, surplus - worth[deal], bots) / np.maximum(played, 1)
    return np.asarray(skill + worth[dealt > 0].mean())


def _least_variance(sample: _Sample, rounds_played: Ints, tables_used: Ints) -> Floats:
    """Return a floor for each mean's variance, so that a few equal rounds do not look precise.

    The floor falls quickly as a bot plays more rounds at each of its tables.
    """
    bots, known = len(sample.played), sample.known
    tables_played = np.maximum(np.bincount(tables_used.ravel(), minlength=bots), 1)
    squares = add_up(sample.bot[known], sample.surplus[known] ** 2, bots)
    game_variance = squares / np.maximum(sample.played, 1)
    has_one_round = rounds_played == 1
    if has_one_round.any() and sample.played.any():
        # One round shows little of a bot's own spread, so the spread between bots stands in.
        at_least_between = np.maximum(game_variance, np.nanvar(sample.mean / sample.unit))
        game_variance = np.where(has_one_round, at_least_between, game_variance)
    return np.asarray(game_variance / (rounds_played**2 / tables_played) ** 2)


def _comparable_groups(tables_used: Ints, bots: int) -> Ints:
    """Label the groups of bots that are linked by games. In a solo game, all are in one group."""
    places = tables_used.shape[1]
    if places == 1:
        return np.zeros(bots, np.int64)
    return groups_of(np.repeat(tables_used[:, 0], places), tables_used.ravel(), bots)
