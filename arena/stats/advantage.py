"""The advantage of moving first is fitted here, together with the players' strengths.

The first player's mean score would not do, since the stronger players may have moved first more
often. The model is that of `model.py`, with the advantage added to the first player's strength.
"""

import numpy as np

from arena.stats.model import VIRTUAL_DRAWS, Links, groups_of, solve, virtual_draws
from arena.stats.ratings import ELO_PER_UNIT
from arena.stats.rounds import Floats, Ints, add_up

_MAX_ITERATIONS = 500
_MAX_STEP = 1.0  # The most that one step may change the log odds of any game.


def first_players_advantage(
    first: Ints, second: Ints, games: Floats, points: Floats
) -> float | None:
    """Return the advantage in Elo, or None if the games cannot tell it from the strengths.

    Entry `n` says that player `first[n]` moved first in `games[n]` games against `second[n]`, and
    scored `points[n]` in them.
    """
    players = int(max(first.max(), second.max())) + 1
    group = groups_of(first, second, players)
    _, unexplained = _explain(Links(first, second, games), group, np.ones(len(games)))
    if np.abs(unexplained).max() < 1e-5:  # As when each player always had the same colour.
        return None

    # The ratings' virtual draws keep the strengths finite, and have no first player. One more,
    # in which player 0 meets itself, does the same for the advantage.
    prior = virtual_draws(first, second, players)
    draws = np.append(prior.weights, VIRTUAL_DRAWS)
    has_advantage = np.concatenate([np.ones(len(games)), np.zeros(len(prior.weights)), [1]])
    first = np.concatenate([first, prior.first, [0]])
    second = np.concatenate([second, prior.second, [0]])
    games, points = np.concatenate([games, draws]), np.concatenate([points, draws / 2])

    advantage, log_odds = 0.0, np.zeros(len(games))
    for _ in range(_MAX_ITERATIONS):  # Each of Newton's steps is a weighted least-squares fit.
        expected = np.clip((1 + np.tanh(log_odds / 2)) / 2, 1e-12, 1 - 1e-12)
        links = Links(first, second, games * expected * (1 - expected))
        surplus = (points - games * expected) / links.weights
        by_strengths, _ = _explain(links, group, surplus)
        _, unexplained = _explain(links, group, has_advantage)
        gain = (links.weights * unexplained) @ surplus / (links.weights @ unexplained**2)
        step = by_strengths + gain * unexplained
        if (largest := np.abs(step).max()) < 1e-6:
            break
        scale = min(1, _MAX_STEP / largest)
        advantage += scale * gain
        log_odds += scale * step
    return float(advantage * ELO_PER_UNIT)


def _explain(links: Links, group: Ints, values: Floats) -> tuple[Floats, Floats]:
    """Split a value for each link into the best fit by differences of strengths, and the rest."""
    players, weighted = len(group), links.weights * values
    totals = add_up(links.first, weighted, players) - add_up(links.second, weighted, players)
    strength = solve(links, group, totals)
    explained = strength[links.first] - strength[links.second]
    return explained, values - explained
