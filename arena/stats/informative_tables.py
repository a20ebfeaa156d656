"""Choosing the tables that would teach the most about the ranking."""

from collections import Counter
from itertools import combinations

import numpy as np

from arena.stats.model import fit
from arena.stats.rounds import Floats, Rounds
from arena.stats.sparse import Sparse

# What is assumed of a bot before its games, for choosing tables only: 350 Elo either way.
_PRIOR_PRECISION = 1 / 2.0**2
# Every pair matters a little. Games between close neighbours alone would give the order, but
# stretch the scale.
_BROAD_INTEREST = 0.3
_WAVE_GROWTH = 8  # A wave adds at most this fraction to the rounds played.


def choose_wave(played: Rounds, seats: int, budget: int) -> list[tuple[tuple[int, ...], int]]:
    """The next tables, each with its number of rounds. They depend only on the arguments, and
    all are played before the next wave is chosen, so the number of workers cannot matter."""
    bots, done = played.bots, len(played.table)
    size = min(budget - done, max(-(-bots // seats), done // _WAVE_GROWTH))
    step = max(1, size // (2 * bots))
    # A newcomer comes first until it has played the rounds that its entry added to the budget.
    planner = _Planner(played, seats, owed=-(-budget // bots))
    wave: Counter[tuple[int, ...]] = Counter()
    for start in range(0, size, step):
        table, rounds = planner.best_table(), min(step, size - start)
        planner.assume_played(table, rounds)
        wave[table] += rounds
    return sorted(wave.items())


class _Planner:
    """Keeps the covariance of the strengths as it will be once the chosen rounds are played.

    A pair matters by how unsure its order is, and a game by how much variance it takes out of
    the pairs that matter, which includes pairs that are not in it.
    """

    def __init__(self, played: Rounds, seats: int, owed: int) -> None:
        best = fit(played)
        self._seats = seats
        self._owed = owed
        self._group = best.group.copy()
        self._rounds = np.bincount(played.members[played.table].ravel(), minlength=played.bots)
        information = Sparse.laplacian(*best.information).dense(played.bots)
        self._covariance = np.linalg.inv(information + _PRIOR_PRECISION * np.eye(played.bots))
        # Early estimates are extreme; this draws each in by how little is known of it.
        strength = self._covariance @ information @ best.strength
        gaps = strength[:, None] - strength
        variance = _gap_squares(self._covariance) + np.eye(played.bots)
        doubt = np.exp(-(gaps**2) / (2 * variance)) / np.sqrt(variance)
        doubt += _BROAD_INTEREST * doubt.mean()
        self._leverage = self._covariance @ (np.diag(doubt.sum(axis=1)) - doubt) @ self._covariance
        # What one round tells of a pair at it. An unsure gap is treated as a smaller one.
        damped = gaps / np.sqrt(1 + np.pi * variance / 8)
        self._lesson = 1 / (seats * np.cosh(damped / 2) ** 2)

    def best_table(self) -> tuple[int, ...]:
        lesson = self._lesson
        gain = lesson * _gap_squares(self._leverage) / (1 + lesson * _gap_squares(self._covariance))
        gain = (gain / max(gain.max(), 1e-300)).round(9)
        # Gains are at most 1, so each of these outranks all that come after it.
        unlinked = self._group[:, None] != self._group
        wanting = np.maximum(self._owed - self._rounds, 0)
        neediest = (wanting > 0) & (wanting >= wanting.max() / 2)
        merit = gain + 2.0 * (neediest[:, None] | neediest) + 4.0 * self._seats * unlinked
        np.fill_diagonal(merit, -np.inf)
        table = list(divmod(int(merit.argmax()), len(merit)))
        while len(table) < self._seats:
            extra = gain[table].sum(axis=0) + 4.0 * self._seats * unlinked[table].all(axis=0)
            extra[table] = -np.inf
            table.append(int(extra.argmax()))
        return tuple(sorted(table))

    def assume_played(self, table: tuple[int, ...], rounds: int) -> None:
        self._rounds[list(table)] += rounds
        self._group[np.isin(self._group, self._group[list(table)])] = self._group[table[0]]
        for one, other in combinations(table, 2):
            lesson = rounds * self._lesson[one, other]
            shift = self._covariance[one] - self._covariance[other]
            pull = self._leverage[one] - self._leverage[other]
            weight = lesson / (1 + lesson * (shift[one] - shift[other]))
            square, cross = np.outer(shift, shift), np.outer(shift, pull)
            self._covariance -= weight * square
            self._leverage += weight**2 * (pull[one] - pull[other]) * square
            self._leverage -= weight * (cross + cross.T)


def _gap_squares(form: Floats) -> Floats:
    """[bot, bot]: the quadratic `form` of each difference between two bots."""
    diagonal = np.diag(form)
    return np.maximum(diagonal[:, None] + diagonal - 2 * form, 0)
