"""The score of a tie between two bots gets its 95% interval here."""

import math

import numpy as np

from arena.stats.ratings import UNSEEN_ROUNDS, small_sample_factor, t_quantile
from arena.stats.rounds import Floats


def tie_score(shares: Floats) -> tuple[float, float, float]:
    """Return a bot's mean share in a tie, and the ends of its Wilson interval.

    Each two games in a row are a round. The variance is measured as it is for a rating, so luck
    that cancels within a round narrows this interval as much as those of the standings.
    """
    games, mean = len(shares), float(shares.mean())
    residuals = np.bincount(np.arange(games) // 2, shares - mean)
    rounds, if_independent = len(residuals), games * mean * (1 - mean)
    seen = float(residuals @ residuals * small_sample_factor(np.array([rounds]), 1)[0])
    variance = max(seen, min(UNSEEN_ROUNDS, if_independent))
    sample_size = games * if_independent / variance if if_independent > 1e-12 else rounds
    shrinkage = float(t_quantile(np.array(rounds - 1.0))) ** 2 / sample_size
    centre = (mean + shrinkage / 2) / (1 + shrinkage)
    margin = math.sqrt(shrinkage * mean * (1 - mean) + shrinkage**2 / 4) / (1 + shrinkage)
    return mean, max(0.0, centre - margin), min(1.0, centre + margin)
