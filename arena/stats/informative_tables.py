"""The adaptive format chooses its tables here: those that would teach the most about the ranking.

This is a greedy design of experiments. The strengths are taken as jointly normal. A pair of bots
matters by how doubtful its order is, and a round is worth the variance that it would take out of
the gaps that matter. That includes gaps between bots that are not in it.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from arena.stats.model import fit
from arena.stats.rounds import Floats, Ints, Rounds

# Before its games, a bot is assumed to be within 350 Elo of the mean. Ratings do not use this.
_PRIOR_PRECISION = 1 / 2.0**2
# Every pair matters a little. Games between close neighbours alone would give the order, but
# stretch the scale.
_BROAD_INTEREST = 0.3
_WAVE_GROWTH = 8  # A large league's wave adds one round for every so many that were played.


def choose_wave(played: Rounds, seats: int, budget: int) -> list[tuple[tuple[int, ...], int]]:
    """Return the next tables to play, each with its number of rounds.

    `budget` is the number of rounds for the whole division. The choice depends only on the
    arguments, and a wave is played out before the next is chosen, so the workers cannot affect it.
    """
    bots, rounds_done = played.bots, len(played.table)
    enough_to_seat_all = -(-bots // seats)
    wave_rounds = min(budget - rounds_done, max(enough_to_seat_all, rounds_done // _WAVE_GROWTH))
    rounds_at_once = max(1, wave_rounds // (2 * bots))
    # A newcomer comes first until it has played the rounds that its entry added to the budget.
    planner = _make_planner(played, seats, rounds_owed=-(-budget // bots))
    wave: Counter[tuple[int, ...]] = Counter()
    for planned in range(0, wave_rounds, rounds_at_once):
        table = planner.best_table()
        rounds = min(rounds_at_once, wave_rounds - planned)
        planner.assume_played(table, rounds)
        wave[table] += rounds
    return sorted(wave.items())


@dataclass
class _Planner:
    """A planner tracks what will be known of the strengths once the chosen rounds are played."""

    seats: int
    rounds_owed: int  # The rounds that every bot should have before any other gets more.
    rounds: Ints  # [bot]: the rounds that it has played or been given.
    group: Ints  # [bot]: a label that is equal for bots that are linked by games.
    covariance: Floats  # [bot, bot]: the covariance of the strengths.
    # [bot, bot]: `covariance @ L @ covariance`, where L is the Laplacian of how much pairs matter.
    leverage: Floats
    information: Floats  # [bot, bot]: the Fisher information of one round about the pair's gap.

    def best_table(self) -> tuple[int, ...]:
        """Return the bots of the most useful table: the best pair, and then the best additions.

        Linking two groups comes first, then giving a bot the rounds that it is owed, and then the
        variance that a round would take out.
        """
        gain = self._gains()
        unlinked = self.group[:, None] != self.group
        lacking = np.maximum(self.rounds_owed - self.rounds, 0)
        neediest = (lacking > 0) & (lacking >= lacking.max() / 2)
        # Gains are at most 1, so each of these bonuses outranks all that are smaller.
        link_bonus = 4.0 * self.seats
        merit = gain + 2.0 * (neediest[:, None] | neediest) + link_bonus * unlinked
        np.fill_diagonal(merit, -np.inf)
        table = list(divmod(int(merit.argmax()), len(merit)))
        while len(table) < self.seats:
            merit_of_adding = gain[table].sum(axis=0) + link_bonus * unlinked[table].all(axis=0)
            merit_of_adding[table] = -np.inf
            table.append(int(merit_of_adding.argmax()))
        return tuple(sorted(table))

    def _gains(self) -> Floats:
        """Return the variance that a round of each pair would take out, as a share of the most."""
        removed = self.information * _gap_variances(self.leverage)
        gain = removed / (1 + self.information * _gap_variances(self.covariance))
        # Rounding stops the last bits of the arithmetic from choosing between equal pairs.
        return np.asarray((gain / max(gain.max(), 1e-300)).round(9))

    def assume_played(self, table: tuple[int, ...], rounds: int) -> None:
        """Count these rounds as played, with a Sherman-Morrison update for each pair of bots."""
        self.rounds[list(table)] += rounds
        self.group[np.isin(self.group, self.group[list(table)])] = self.group[table[0]]
        for first, second in combinations(table, 2):
            information = rounds * self.information[first, second]
            gap_covariance = self.covariance[first] - self.covariance[second]
            gap_leverage = self.leverage[first] - self.leverage[second]
            gap_variance = gap_covariance[first] - gap_covariance[second]
            weight = information / (1 + information * gap_variance)
            square = np.outer(gap_covariance, gap_covariance)
            cross = np.outer(gap_covariance, gap_leverage)
            self.covariance -= weight * square
            self.leverage += weight**2 * (gap_leverage[first] - gap_leverage[second]) * square
            self.leverage -= weight * (cross + cross.T)


def _make_planner(played: Rounds, seats: int, rounds_owed: int) -> _Planner:
    """Fit the rounds that were played, and return a planner that starts from what they show."""
    fitted = fit(played)
    information = fitted.information.laplacian().dense(played.bots)
    covariance = np.linalg.inv(information + _PRIOR_PRECISION * np.eye(played.bots))
    # Early estimates are extreme; this shrinks each by how little is known of it.
    strength = covariance @ information @ fitted.strength
    gaps = strength[:, None] - strength
    variance = _gap_variances(covariance) + np.eye(played.bots)  # No entry may be 0.
    # The doubt about a pair's order is the density of its gap at zero.
    doubt = np.exp(-(gaps**2) / (2 * variance)) / np.sqrt(variance)
    doubt += _BROAD_INTEREST * doubt.mean()
    # An uncertain gap is treated as a smaller one, by the probit approximation.
    damped_gaps = gaps / np.sqrt(1 + np.pi * variance / 8)
    return _Planner(
        seats=seats,
        rounds_owed=rounds_owed,
        rounds=np.bincount(played.members[played.table].ravel(), minlength=played.bots),
        group=fitted.group.copy(),
        covariance=covariance,
        leverage=covariance @ (np.diag(doubt.sum(axis=1)) - doubt) @ covariance,
        information=1 / (seats * np.cosh(damped_gaps / 2) ** 2),
    )


def _gap_variances(covariance: Floats) -> Floats:
    """Return the variance of the difference between each two bots, as [bot, bot]."""
    diagonal = np.diag(covariance)
    return np.maximum(diagonal[:, None] + diagonal - 2 * covariance, 0)
