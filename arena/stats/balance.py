"""These estimates measure how much the seats and the deals, rather than the bots, decide games."""

import math

import numpy as np

from arena.stats.ratings import t_quantile
from arena.stats.rounds import Floats, Ints

FEWEST_ROUNDS_FOR_LUCK = 20

Estimate = tuple[float, float, float]  # A value, and the low and high ends of its 95% interval.


def mean_with_interval(shares: Floats, round_of: Ints) -> Estimate:
    """Return the mean of values from 0 to 1, with its 95% Wilson interval.

    Both arrays have an entry for each game. The games of a round are not independent, so the
    sample size is the effective one: how many independent games would vary as these rounds do.
    """
    _, round_of = np.unique(round_of, return_inverse=True)
    rounds = int(round_of.max()) + 1
    mean = float(shares.mean())
    residuals = np.bincount(round_of, shares - mean)
    variance = float(residuals @ residuals) / len(shares) ** 2 * rounds / max(1, rounds - 1)
    sample_size = min(len(shares), mean * (1 - mean) / variance) if variance > 1e-12 else rounds
    shrinkage = float(t_quantile(np.array(rounds - 1.0))) ** 2 / sample_size
    centre = (mean + shrinkage / 2) / (1 + shrinkage)
    margin = math.sqrt(shrinkage * mean * (1 - mean) + shrinkage**2 / 4) / (1 + shrinkage)
    return mean, max(0.0, centre - margin), min(1.0, centre + margin)


def mean_of_points(points: Floats, round_of: Ints) -> Estimate:
    """Return the mean of any numbers, with a 95% Student's t interval that is clustered by round.

    Both arrays have an entry for each game.
    """
    _, round_of = np.unique(round_of, return_inverse=True)
    rounds = int(round_of.max()) + 1
    mean = float(points.mean())
    standard_error = math.hypot(*np.bincount(round_of, points - mean)) / len(points)
    standard_error *= math.sqrt(rounds / max(1, rounds - 1))
    margin = standard_error * float(t_quantile(np.array(rounds - 1.0)))
    return mean, mean - margin, mean + margin


def edges_and_stake(points: Floats, round_of: Ints) -> tuple[list[Estimate], float]:
    """Return each side's mean points above the table's average, and a typical winning margin.

    `points` is [game, side]. The margin is the root mean square of a game's highest points less its
    lowest, or 1 if all games are level.
    """
    stake = math.sqrt(np.mean(np.ptp(points, axis=1) ** 2)) or 1.0
    # By the rule of three, a result that n rounds have not shown may still come in 3 of every n.
    least_margin = 3 * stake / len(np.unique(round_of))
    edges = []
    for above_average in points.T - points.mean(axis=1):
        mean, low, high = mean_of_points(above_average, round_of)
        edges.append((mean, min(low, mean - least_margin), max(high, mean + least_margin)))
    return edges, stake


def difference_with_interval(estimate: Estimate, baseline: Estimate) -> Estimate:
    """Return `estimate` less an independent `baseline`, with an interval by Newcombe's method."""
    mean, low, high = estimate
    baseline_mean, baseline_low, baseline_high = baseline
    difference = mean - baseline_mean
    below = math.hypot(mean - low, baseline_high - baseline_mean)
    above = math.hypot(high - mean, baseline_mean - baseline_low)
    return difference, difference - below, difference + above


def average_with_interval(first: Estimate, second: Estimate) -> Estimate:
    """Return the average of two independent estimates, with an interval by Newcombe's method."""
    mean, low, high = second
    total, total_low, total_high = difference_with_interval(first, (-mean, -high, -low))
    return total / 2, total_low / 2, total_high / 2


def luck_share(scores: Floats, sitter: Ints, round_of: Ints) -> float | None:
    """Return the share of the variance of a seat's score that comes from the deal.

    `scores` and `sitter` are [game, seat], and a sitter is one bot at one table. Each sitter's mean
    is taken out first, since that is skill. What the games of a round still have in common is the
    deal's doing. Return None if there are too few rounds to tell, or if the scores never vary.
    """
    deal_variance = total_variance = 0.0
    for seat in range(scores.shape[1]):
        occupant = sitter[:, seat]
        repeats = np.bincount(occupant)[occupant]
        usable = repeats > 1  # A sitter's only game in a seat is its own mean, and shows nothing.
        residuals = scores[:, seat] - np.bincount(occupant, scores[:, seat])[occupant] / repeats
        residuals = (residuals * np.sqrt(repeats / np.maximum(repeats - 1, 1)))[usable]
        games_by_round = np.bincount(round_of[usable])
        if (games_by_round > 1).sum() < FEWEST_ROUNDS_FOR_LUCK:
            return None
        # This adds up the products of each two different games of the same round.
        products = (np.bincount(round_of[usable], residuals) ** 2).sum() - residuals @ residuals
        deal_variance += products / (games_by_round * (games_by_round - 1)).sum()
        total_variance += float(scores[:, seat].var())
    return min(1.0, max(0.0, deal_variance / total_variance)) if total_variance > 1e-12 else None
