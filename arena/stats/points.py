"""Mean points, allowing for whom each bot met, with intervals that take a deal as the unit.

A bot's points in a game are taken as its own strength plus what each opponent gives away. Where
it met the others unevenly, its mean is corrected to what meeting all alike would give.
"""

import statistics

import numpy as np

from arena.stats.model import groups_of
from arena.stats.ratings import Ratings, gap_margins, spread_factor, t_quantile
from arena.stats.rounds import Floats, Ints, Rounds, add_up, sum_by
from arena.stats.sparse import Sparse

_RIDGE = 1e-6  # What the games cannot show of an opponent is taken as average.
_DEAL_PASSES = 50


def mean_points(
    rounds: Rounds, round_of: Ints, points: Floats, *, among_all: bool = False
) -> Ratings:
    """`points` are by game and place, and NaN where unknown. A bot is measured against the other
    bots or, `among_all`, against one field that is the same for all."""
    bots, members, places = rounds.bots, rounds.members, rounds.members.shape[1]
    who, known = members[rounds.table[round_of]], ~np.isnan(points)
    played = np.bincount(who[known], minlength=bots)
    by_bot = np.split(points[known][np.argsort(who[known], kind="stable")], played.cumsum()[:-1])
    # Summed exactly, so that equal results give equal means at any size.
    mean = np.array([statistics.mean(own.tolist()) if len(own) else np.nan for own in by_bot])
    surplus = np.where(known, points - mean[who], 0)
    unit = np.abs(surplus).max(initial=0) or 1.0
    games, sums = (
        sum_by(round_of, one, len(rounds.table)) for one in (known * 1.0, surplus / unit)
    )

    # At a table, row `place` of `design` picks that bot's strength and the others' gifts.
    design, columns = np.c_[np.eye(places), 1 - np.eye(places)], np.c_[members, members + bots]
    table_games, table_sums = (sum_by(rounds.table, one, len(members)) for one in (games, sums))
    normal = _scatter(np.einsum("ta,ai,aj->tij", table_games, design, design), columns, bots)
    totals = add_up(columns.ravel(), (table_sums @ design).ravel(), 2 * bots)
    inverse = np.linalg.inv(normal + np.diag(np.r_[played == 0, np.full(bots, _RIDGE)]))
    weights = _shortfall(normal[:bots, bots:], played, places, among_all) @ inverse[bots:]
    shift: Floats = weights @ totals
    weights[:, :bots] += np.diag(1 / np.maximum(played, 1))

    repeats = np.bincount(rounds.table, minlength=len(members))
    modelled = (inverse @ totals)[columns] @ design.T
    expected = np.where(repeats[:, None] > 1, table_sums / np.maximum(table_games, 1), modelled)
    factor = spread_factor(repeats, int((played > 0).sum()))
    surprise = (sums - games * expected[rounds.table]) * np.sqrt(factor)[rounds.table, None]
    covariance = _covariance(rounds, surprise @ design, columns, weights)
    if places == 1 and rounds.deal is not None:
        shift = _allow_for_deals(who[:, 0], rounds.deal[round_of], surplus[:, 0] / unit, bots)

    # A short run of equal results must not look precise.
    own_rounds = np.maximum(np.bincount(members[rounds.table].ravel(), minlength=bots), 1)
    own_tables = np.maximum(np.bincount(members[repeats > 0].ravel(), minlength=bots), 1)
    spread = add_up(who[known], (surplus[known] / unit) ** 2, bots) / np.maximum(played, 1)
    if (own_rounds == 1).any() and played.any():
        spread = np.where(own_rounds == 1, np.maximum(spread, np.nanvar(mean / unit)), spread)
    covariance += np.diag(
        np.maximum(spread / (own_rounds**2 / own_tables) ** 2 - covariance.diagonal(), 0)
    )

    deals = len(rounds.table) if rounds.deal is None else len(np.unique(rounds.deal))
    quantile = t_quantile(np.minimum(own_rounds, deals) - 1.0)
    met = members[repeats > 0]
    group = groups_of(np.repeat(met[:, 0], places), met.ravel(), bots) * (places > 1)
    margin = np.where(played > 0, np.sqrt(np.maximum(covariance.diagonal(), 0)) * quantile, np.nan)
    gaps = gap_margins(covariance, quantile, group)
    return Ratings(mean + shift * unit, margin * unit, gaps * unit, group)


def _scatter(by_table: Floats, columns: Ints, bots: int) -> Floats:
    cells = columns[:, :, None] * 2 * bots + columns[:, None]
    return add_up(cells.ravel(), by_table.ravel(), 4 * bots**2).reshape(2 * bots, 2 * bots)


def _shortfall(met: Floats, played: Ints, places: int, among_all: bool) -> Floats:
    """[bot, opponent]: how much less often they met in a game than they would if all met alike."""
    field = np.outer(played > 0, played > 0) * (1.0 if among_all else 1 - np.eye(len(met)))
    wanted = (places - 1) * field / np.maximum(field.sum(axis=1, keepdims=True), 1)
    shortfall = wanted - met / np.maximum(played, 1)[:, None]
    return np.where(np.abs(shortfall) > 1e-12, shortfall, 0)


def _covariance(rounds: Rounds, surprise: Floats, columns: Ints, weights: Floats) -> Floats:
    bots, tables = rounds.bots, len(columns)
    if rounds.deal is None:
        products = [sum_by(rounds.table, surprise * one[:, None], tables) for one in surprise.T]
        return weights @ _scatter(np.stack(products, axis=1), columns, bots) @ weights.T
    deals = np.repeat(rounds.deal, columns.shape[1])
    by_deal = Sparse(deals, columns[rounds.table].ravel(), surprise.ravel())
    return sum((moved.T @ moved for _, moved in by_deal.times(weights.T)), np.zeros((bots, bots)))


def _allow_for_deals(bot: Ints, deal: Ints, surplus: Floats, bots: int) -> Floats:
    """What to add to each mean, while some bots have not yet had every deal."""
    played, dealt = np.bincount(bot, minlength=bots), np.bincount(deal)
    if len(set(dealt[dealt > 0].tolist())) <= 1 and len(set(played[played > 0].tolist())) <= 1:
        return np.zeros(bots)
    skill = np.zeros(bots)
    for _ in range(_DEAL_PASSES):
        worth = add_up(deal, surplus - skill[bot]) / np.maximum(dealt, 1)
        skill = add_up(bot, surplus - worth[deal], bots) / np.maximum(played, 1)
    return np.asarray(skill + worth[dealt > 0].mean())
