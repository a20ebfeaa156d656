"""The bots' strengths are fitted here, by maximum likelihood under the Luce model.

A bot's expected share of a game is `exp(strength)` over the sum of that quantity at its table.
With two seats, this is the Bradley-Terry model. Strengths are in natural log odds.
"""

from typing import NamedTuple

import numpy as np

from arena.stats.rounds import EMPTY, Flags, Floats, Ints, Rounds, sum_by
from arena.stats.sparse import Sparse, invert_in_place

# The prior gives each bot this many draws, spread evenly over its opponents. Without them, a
# perfect score would have an infinite strength.
VIRTUAL_DRAWS = 0.5
_MAX_STEP = 2.0  # The most that one step may change the gap between two bots that have met.
_MAX_ITERATIONS = 500
_FEW_BOTS = 400  # Up to this many bots, dense matrices are quick enough.


class Links(NamedTuple):
    """A weighted graph that joins the bots that have met. Each array has an entry for each pair."""

    first: Ints  # The lower-numbered bot.
    second: Ints  # The higher-numbered bot.
    weights: Floats

    def laplacian(self) -> Sparse:
        """Return the graph's weighted Laplacian, as a sparse matrix of [bot, bot]."""
        return Sparse.laplacian(self.first, self.second, self.weights)


class Fit(NamedTuple):
    """The most likely strengths, and what is needed to say how certain they are."""

    strength: Floats  # [bot]: the strength in log odds. Each group's mean is 0.
    information: Links  # The graph whose Laplacian is the Fisher information of the strengths.
    shares: Floats  # [table, place]: the share of a game that the strengths predict.
    group: Ints  # [bot]: the lowest-numbered bot that it is linked to by games.
    rated: Flags  # [bot]: true if it has met another bot.


class _Prediction(NamedTuple):
    """What one set of strengths predicts, and how well that fits the results."""

    shares: Floats  # [table, place]: the expected share of a game.
    duels: Floats  # [link]: the first bot's expected score in a game against the second alone.
    log_likelihood: float  # The log-likelihood of the results and of the virtual draws.


class _Likelihood(NamedTuple):
    """The function that `fit` maximises. It holds each table's totals, and the prior."""

    members: Ints  # [table, place]: the bot, with 0 in place of EMPTY.
    seated: Flags  # [table, place]: false where the place is empty.
    games: Floats  # [table]: the number of games.
    points: Floats  # [table, place]: the total score.
    first_place: Ints  # [pair of places]: the earlier place.
    second_place: Ints  # [pair of places]: the later place.
    have_met: Flags  # [table, pair of places]: true if two different bots have played there.
    link_of: Ints  # The link that each true entry of `have_met` belongs to.
    prior: Links  # The number of virtual draws between each two bots that have met.
    opponents: Ints  # [bot]: the number of different bots that it has met.

    def predict(self, strength: Floats) -> _Prediction:
        """Return the expected scores and the log-likelihood under these strengths."""
        at_table = np.where(self.seated, strength[self.members], -np.inf)
        log_shares = at_table - np.logaddexp.reduce(at_table, axis=1, keepdims=True)
        lead = strength[self.prior.first] - strength[self.prior.second]
        log_duels = -np.logaddexp(0, -lead)
        of_results = (self.points * np.where(self.seated, log_shares, 0)).sum()
        of_prior = self.prior.weights @ (log_duels - lead / 2)
        return _Prediction(
            shares=np.exp(log_shares), duels=np.exp(log_duels), log_likelihood=of_results + of_prior
        )

    def gradient(self, prediction: _Prediction) -> Floats:
        """Return the log-likelihood's slope for each bot: its score less its expected score."""
        bots, prior = len(self.opponents), self.prior
        surplus = self.points - self.games[:, None] * prediction.shares
        pull = prior.weights * (0.5 - prediction.duels)
        gradient = np.bincount(self.members.ravel(), surplus.ravel(), bots).astype(float)
        gradient += np.bincount(prior.first, pull, bots) - np.bincount(prior.second, pull, bots)
        return gradient

    def information(self, prediction: _Prediction) -> Links:
        """Return the graph whose Laplacian is minus the Hessian of the log-likelihood."""
        shares, duels, prior = prediction.shares, prediction.duels, self.prior
        by_table = self.games[:, None] * shares[:, self.first_place] * shares[:, self.second_place]
        of_results = np.bincount(self.link_of, by_table[self.have_met], len(prior.weights))
        return prior._replace(weights=of_results + prior.weights * duels * (1 - duels))


def _likelihood_of(rounds: Rounds) -> _Likelihood:
    """Add up the rounds by table, and spread the virtual draws over the pairs that have met."""
    bots, tables = rounds.bots, len(rounds.members)
    games = np.bincount(rounds.table, rounds.times_copies(rounds.games), tables).astype(float)
    first_place, second_place = np.triu_indices(rounds.members.shape[1], 1)
    low, high = np.sort([rounds.members[:, first_place], rounds.members[:, second_place]], axis=0)
    have_met = (low != EMPTY) & (low != high) & (games[:, None] > 0)
    link_keys, link_of = np.unique((low * bots + high)[have_met], return_inverse=True)
    first, second = np.divmod(link_keys, max(bots, 1))
    return _Likelihood(
        members=np.maximum(rounds.members, 0),
        seated=rounds.members != EMPTY,
        games=games,
        points=sum_by(rounds.table, rounds.times_copies(rounds.points), tables),
        first_place=first_place,
        second_place=second_place,
        have_met=have_met,
        link_of=link_of,
        prior=_spread_draws(first, second, bots),
        opponents=_count_opponents(first, second, bots),
    )


def virtual_draws(first: Ints, second: Ints, bots: int) -> Links:
    """Return the prior for bots that met as `first[n]` and `second[n]`. A pair may repeat."""
    keys = np.unique(np.minimum(first, second) * bots + np.maximum(first, second))
    return _spread_draws(keys // bots, keys % bots, bots)


def _spread_draws(first: Ints, second: Ints, bots: int) -> Links:
    """Return the number of virtual draws for each of these distinct pairs."""
    opponents = _count_opponents(first, second, bots)
    return Links(first, second, VIRTUAL_DRAWS * (1 / opponents[first] + 1 / opponents[second]))


def _count_opponents(first: Ints, second: Ints, bots: int) -> Ints:
    return np.bincount(first, minlength=bots) + np.bincount(second, minlength=bots)


def fit(rounds: Rounds) -> Fit:
    """Find the most likely strengths by Newton's method, halving any step that does harm.

    Only the tables' totals are used, so the order of the games cannot matter.
    """
    likelihood = _likelihood_of(rounds)
    first, second = likelihood.prior.first, likelihood.prior.second
    group = groups_of(first, second, rounds.bots)
    strength = np.zeros(rounds.bots)
    current = likelihood.predict(strength)
    for _ in range(_MAX_ITERATIONS):
        information = likelihood.information(current)
        step = solve(information, group, likelihood.gradient(current))
        # What matters is how far the step moves bots that have met, not a whole chain of them.
        largest_change = np.abs(step[first] - step[second]).max(initial=0)
        if largest_change < 1e-8:
            break
        step *= min(1, _MAX_STEP / largest_change)
        acceptable = current.log_likelihood - 1e-9 * (1 + abs(current.log_likelihood))
        while (candidate := likelihood.predict(strength + step)).log_likelihood < acceptable:
            step /= 2
        strength = strength + step
        current = candidate
    return Fit(
        strength=strength,
        information=information,
        shares=current.shares,
        group=group,
        rated=likelihood.opponents > 0,
    )


def groups_of(first: Ints, second: Ints, bots: int) -> Ints:
    """Label each bot with the lowest-numbered bot of its connected component.

    Link `n` of the graph joins the bots `first[n]` and `second[n]`.
    """
    group = np.arange(bots)
    while (group[first] != group[second]).any():
        low, high = np.sort([group[first], group[second]], axis=0)
        np.minimum.at(group, high, low)
        while (group != group[group]).any():
            group = group[group]
    return group


def inverse_within_groups(links: Links, group: Ints) -> Floats:
    """Return the pseudo-inverse of the links' Laplacian, as [bot, bot].

    The Laplacian is singular, since moving a whole group's strengths together changes nothing.
    Adding the matrix that averages each group makes it invertible, and that is then taken off.
    """
    matrix = links.laplacian().dense(len(group))
    share_of_group = 1 / np.bincount(group)[group]
    # Working a block of rows at a time avoids a second matrix of the full size.
    blocks = [slice(start, start + _FEW_BOTS) for start in range(0, len(group), _FEW_BOTS)]
    for rows in blocks:
        matrix[rows] += (group[rows, None] == group) * share_of_group
    invert_in_place(matrix)
    for rows in blocks:
        matrix[rows] -= (group[rows, None] == group) * share_of_group
    return matrix


def solve(links: Links, group: Ints, totals: Floats) -> Floats:
    """Solve `laplacian @ x = totals` for the `x` that has a mean of 0 in each group."""
    if len(group) <= _FEW_BOTS:
        return inverse_within_groups(links, group) @ totals
    return _centred(_conjugate_gradients(links, _centred(totals, group)), group)


def _centred(values: Floats, group: Ints) -> Floats:
    """Subtract from each bot's value the mean of its group."""
    return values - np.bincount(group, values)[group] / np.bincount(group)[group]


def _conjugate_gradients(links: Links, totals: Floats) -> Floats:
    """Solve `laplacian @ x = totals` from the links alone, without making the matrix.

    The preconditioner is Jacobi's: the Laplacian's diagonal.
    """
    first, second, weights = links.first, links.second, links.weights
    bots = len(totals)
    degree = np.bincount(first, weights, bots) + np.bincount(second, weights, bots)
    diagonal = np.maximum(degree, 1e-300)
    solution = np.zeros(bots)
    residual = totals
    direction = residual / diagonal
    error = float(residual @ (residual / diagonal))
    tolerance = max(error * 1e-16, 1e-24)
    for _ in range(5 * bots):
        if error <= tolerance:
            break
        flow = weights * (direction[first] - direction[second])
        product = np.bincount(first, flow, bots) - np.bincount(second, flow, bots)
        step_length = error / (direction @ product)
        solution = solution + step_length * direction
        residual = residual - step_length * product
        previous_error = error
        error = float(residual @ (residual / diagonal))
        direction = residual / diagonal + error / previous_error * direction
    return solution
