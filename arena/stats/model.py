"""The most likely strengths. A bot's expected share is `exp(strength)` over its table's sum."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, sum_by

_VIRTUAL_DRAWS = 0.5  # For each bot, spread evenly over its opponents.
_MAX_STEP = 2.0
_MAX_ITERATIONS = 500


class Fit(NamedTuple):
    strength: Floats  # Each group's mean is 0.
    information: Floats  # [bot, bot]: minus the curvature of the log-likelihood.
    inverse: Floats  # Of `information`, within each group.
    shares: Floats  # [table, place]: as the strengths predict.
    group: Ints  # The lowest-numbered bot that each is linked to by games.
    rated: Flags  # Whether each has met another bot.


def laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def groups_of(linked: Flags) -> Ints:
    group = np.arange(len(linked))
    while True:
        lowest = np.minimum(group, np.where(linked, group, len(group)).min(axis=1))
        if (lowest == group).all():
            return group
        group = lowest[lowest]


def _by_pair(members: Ints, weight: Floats, factor: Floats, bots: int) -> Floats:
    """[bot, bot]: over the tables where two bots meet, `weight` times the `factor` of each."""
    total = np.zeros(bots * bots)
    for one, other in combinations(range(members.shape[1]), 2):
        pair = members[:, one] * bots + members[:, other]
        total += np.bincount(pair, weight * factor[:, one] * factor[:, other], bots * bots)
    square = total.reshape(bots, bots)
    np.fill_diagonal(square, 0)
    return square + square.T


def fit(rounds: Rounds) -> Fit:
    """Newton's method on the tables' totals, so the order of games cannot matter."""
    bots, tables = rounds.bots, len(rounds.members)
    seated = (rounds.members != EMPTY).astype(float)
    members = np.maximum(rounds.members, 0)
    games = np.bincount(rounds.table, rounds.games, tables).astype(float)
    points = sum_by(rounds.table, rounds.points, tables)
    met = _by_pair(members, games, seated, bots) > 0
    prior = _VIRTUAL_DRAWS * met / np.maximum(met.sum(axis=1, keepdims=True), 1)
    prior += prior.T
    group = groups_of(met)
    same_group = group[:, None] == group
    centring = same_group / same_group.sum(axis=1)

    def predict(strength: Floats) -> tuple[Floats, Floats, float]:
        at_table = np.where(seated, strength[members], -np.inf)
        log_shares = at_table - np.logaddexp.reduce(at_table, axis=1, keepdims=True)
        log_duels = -np.logaddexp(0, strength - strength[:, None])
        likelihood = (points * np.where(seated, log_shares, 0)).sum()
        return np.exp(log_shares), np.exp(log_duels), likelihood + (prior * log_duels).sum() / 2

    strength = np.zeros(bots)
    shares, duels, likelihood = predict(strength)
    for _ in range(_MAX_ITERATIONS):
        surplus = points - games[:, None] * shares
        slope = np.bincount(members.ravel(), surplus.ravel(), bots)
        slope = slope + (prior * (0.5 - duels)).sum(axis=1)
        information = laplacian(_by_pair(members, games, shares, bots) + prior * duels * duels.T)
        step = np.linalg.solve(information + centring, slope)
        if np.abs(step).max() < 1e-8:
            break
        step *= min(1, _MAX_STEP / np.abs(step).max())
        while (tried := predict(strength + step))[2] < likelihood - 1e-9 * (1 + abs(likelihood)):
            step /= 2
        strength = strength + step
        shares, duels, likelihood = tried
    inverse = np.linalg.inv(information + centring) - centring
    return Fit(strength, information, inverse, shares, group, met.sum(axis=1) > 0)
