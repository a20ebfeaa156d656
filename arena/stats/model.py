"""The most likely strengths. A bot's expected share is `exp(strength)` over its table's sum."""

from typing import NamedTuple

import numpy as np

from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, sum_by
from arena.stats.sparse import Sparse, invert_in_place

_VIRTUAL_DRAWS = 0.5  # For each bot, spread evenly over its opponents.
_MAX_STEP = 2.0
_MAX_ITERATIONS = 500
_FEW_BOTS = 400


class Links(NamedTuple):
    """The pairs of bots that have met, each with a weight."""

    one: Ints
    other: Ints
    weights: Floats


class Fit(NamedTuple):
    strength: Floats  # Each group's mean is 0.
    information: Links  # Its Laplacian is minus the curvature of the log-likelihood.
    shares: Floats  # [table, place]: as the strengths predict.
    group: Ints  # The lowest-numbered bot that each is linked to by games.
    rated: Flags  # Whether each has met another bot.


def groups_of(one: Ints, other: Ints, bots: int) -> Ints:
    group = np.arange(bots)
    while (group[one] != group[other]).any():
        low, high = np.sort([group[one], group[other]], axis=0)
        np.minimum.at(group, high, low)
        while (group != group[group]).any():
            group = group[group]
    return group


def inverse_within_groups(links: Links, group: Ints) -> Floats:
    """Of the links' Laplacian, where each group's mean is held at 0."""
    matrix, share = Sparse.laplacian(*links).dense(len(group)), 1 / np.bincount(group)[group]
    blocks = [slice(start, start + _FEW_BOTS) for start in range(0, len(group), _FEW_BOTS)]
    for rows in blocks:
        matrix[rows] += (group[rows, None] == group) * share
    invert_in_place(matrix)
    for rows in blocks:
        matrix[rows] -= (group[rows, None] == group) * share
    return matrix


def solve(links: Links, group: Ints, totals: Floats) -> Floats:
    """What the links' Laplacian turns into `totals`, with a mean of 0 in each group."""
    (one, other, weights), bots = links, len(group)
    if bots <= _FEW_BOTS:
        return inverse_within_groups(links, group) @ totals

    def centred(values: Floats) -> Floats:
        return values - np.bincount(group, values)[group] / np.bincount(group)[group]

    # Conjugate gradients need only the links.
    degree = np.maximum(np.bincount(one, weights, bots) + np.bincount(other, weights, bots), 1e-300)
    found, left = np.zeros(bots), centred(totals)
    direction, size = left / degree, float(left @ (left / degree))
    enough = max(size * 1e-16, 1e-24)
    for _ in range(5 * bots):
        if size <= enough:
            break
        flow = weights * (direction[one] - direction[other])
        change = np.bincount(one, flow, bots) - np.bincount(other, flow, bots)
        length = size / (direction @ change)
        found, left = found + length * direction, left - length * change
        earlier, size = size, float(left @ (left / degree))
        direction = left / degree + size / earlier * direction
    return centred(found)


def fit(rounds: Rounds) -> Fit:
    """Newton's method on the tables' totals, so the order of games cannot matter."""
    bots, tables = rounds.bots, len(rounds.members)
    seated, members = rounds.members != EMPTY, np.maximum(rounds.members, 0)
    games = np.bincount(rounds.table, rounds.games, tables).astype(float)
    points = sum_by(rounds.table, rounds.points, tables)
    first, second = np.triu_indices(members.shape[1], 1)  # The pairs of places at a table.
    low, high = np.sort([rounds.members[:, first], rounds.members[:, second]], axis=0)
    meet = (low != EMPTY) & (low != high) & (games[:, None] > 0)
    pairs, pair_of = np.unique((low * bots + high)[meet], return_inverse=True)
    one, other = np.divmod(pairs, max(bots, 1))
    opponents = np.bincount(one, minlength=bots) + np.bincount(other, minlength=bots)
    prior = _VIRTUAL_DRAWS * (1 / opponents[one] + 1 / opponents[other])
    group = groups_of(one, other, bots)

    def predict(strength: Floats) -> tuple[Floats, Floats, float]:
        at_table = np.where(seated, strength[members], -np.inf)
        log_shares = at_table - np.logaddexp.reduce(at_table, axis=1, keepdims=True)
        lead = strength[one] - strength[other]
        log_duels = -np.logaddexp(0, -lead)
        likelihood = (points * np.where(seated, log_shares, 0)).sum()
        return np.exp(log_shares), np.exp(log_duels), likelihood + prior @ (log_duels - lead / 2)

    strength = np.zeros(bots)
    shares, duels, likelihood = predict(strength)
    for _ in range(_MAX_ITERATIONS):
        surplus, pull = points - games[:, None] * shares, prior * (0.5 - duels)
        slope = np.bincount(members.ravel(), surplus.ravel(), bots).astype(float)
        slope += np.bincount(one, pull, bots) - np.bincount(other, pull, bots)
        closeness = (games[:, None] * shares[:, first] * shares[:, second])[meet]
        weights = np.bincount(pair_of, closeness, len(pairs)) + prior * duels * (1 - duels)
        step = solve(information := Links(one, other, weights), group, slope)
        # What matters is how far the step moves bots that have met, not a whole chain of them.
        if (reach := np.abs(step[one] - step[other]).max(initial=0)) < 1e-8:
            break
        step *= min(1, _MAX_STEP / reach)
        while (tried := predict(strength + step))[2] < likelihood - 1e-9 * (1 + abs(likelihood)):
            step /= 2
        strength = strength + step
        shares, duels, likelihood = tried
    return Fit(strength, information, shares, group, opponents > 0)
