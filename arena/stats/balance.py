"""What the seats and the deals, rather than the bots, have to do with results."""

import math

import numpy as np

from arena.stats.ratings import t_quantile
from arena.stats.rounds import Floats, Ints

FEWEST_ROUNDS_FOR_LUCK = 20


def mean_with_interval(shares: Floats, round_of: Ints) -> tuple[float, float, float]:
    """The mean of values from 0 to 1, and its 95% interval with rounds as the units.

    It is Wilson's interval, for as many independent games as would vary as much as these rounds.
    """
    _, round_of = np.unique(round_of, return_inverse=True)
    mean, rounds = float(shares.mean()), int(round_of.max()) + 1
    surprise = np.bincount(round_of, shares - mean)
    variance = float(surprise @ surprise) / len(shares) ** 2 * rounds / max(1, rounds - 1)
    size = min(len(shares), mean * (1 - mean) / variance) if variance > 1e-12 else rounds
    spread = float(t_quantile(np.array(rounds - 1.0))) ** 2 / size
    centre = (mean + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * mean * (1 - mean) + spread**2 / 4) / (1 + spread)
    return mean, max(0.0, centre - margin), min(1.0, centre + margin)


def mean_of_points(points: Floats, round_of: Ints) -> tuple[float, float, float]:
    """The mean of any numbers, and its 95% interval with rounds as the units."""
    _, round_of = np.unique(round_of, return_inverse=True)
    mean, rounds = float(points.mean()), int(round_of.max()) + 1
    spread = math.hypot(*np.bincount(round_of, points - mean)) / len(points)
    margin = (
        spread * math.sqrt(rounds / max(1, rounds - 1)) * float(t_quantile(np.array(rounds - 1.0)))
    )
    return mean, mean - margin, mean + margin


def difference_with_interval(
    one: tuple[float, float, float], other: tuple[float, float, float]
) -> tuple[float, float, float]:
    """Of two independent means that each come with an interval, by Newcombe's method."""
    (mean, low, high), (other_mean, other_low, other_high) = one, other
    gap = mean - other_mean
    below, above = (mean - low, other_high - other_mean), (high - mean, other_mean - other_low)
    return gap, gap - math.hypot(*below), gap + math.hypot(*above)


def luck_share(scores: Floats, sitter: Ints, round_of: Ints) -> float | None:
    """The share of the variance of a seat's score that goes with the deal, whoever plays it.

    `scores` and `sitter` are by game and seat; a sitter is one bot at one table. Skill is taken
    out first, and what the games of a round still have in common is the deal's. None if there
    are too few rounds to tell, or if the results never vary.
    """
    shared = total = 0.0
    for seat in range(scores.shape[1]):
        cell = sitter[:, seat]
        repeats = np.bincount(cell)[cell]
        known = repeats > 1
        surprise = scores[:, seat] - np.bincount(cell, scores[:, seat])[cell] / repeats
        surprise = (surprise * np.sqrt(repeats / np.maximum(repeats - 1, 1)))[known]
        games = np.bincount(round_of[known])
        if (games > 1).sum() < FEWEST_ROUNDS_FOR_LUCK:
            return None
        products = (np.bincount(round_of[known], surprise) ** 2).sum() - surprise @ surprise
        shared += products / (games * (games - 1)).sum()
        total += float(scores[:, seat].var())
    return min(1.0, max(0.0, shared / total)) if total > 1e-12 else None
