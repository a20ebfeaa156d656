"""Simulated games whose true ratings are known. The tests of the statistics use them too."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from arena.stats.informative_tables import choose_wave
from arena.stats.ratings import ELO_PER_UNIT, Ratings, rate
from arena.stats.rounds import Floats, Ints, Rounds, gather_rounds
from arena.stats.sequential import SequentialTest


class World(NamedTuple):
    """A seat's share goes by its bot's Elo, plus the first seat's advantage, plus the luck that
    the deal gives that seat in every game of the round. All are in Elo."""

    elo: Floats
    seats: int = 2
    advantage: float = 0
    luck: float = 0  # Its standard deviation.

    def play(self, tables: Ints, rng: Generator) -> tuple[Ints, Floats, Ints]:
        """One round at each of `tables`: the games' bots and scores by seat, and their deals."""
        circle = rng.permuted(tables, axis=1)
        bots = np.stack([np.roll(circle, turn, axis=1) for turn in range(self.seats)], axis=1)
        form = self.elo[bots] + rng.normal(0, self.luck, (len(tables), 1, self.seats))
        form[:, :, 0] += self.advantage
        winner = (form / ELO_PER_UNIT + rng.gumbel(size=form.shape)).argmax(axis=2)
        deals = np.repeat(np.arange(len(tables)), self.seats)
        return bots.reshape(-1, self.seats), np.eye(self.seats)[winner.ravel()], deals

    def round_robin(self, rounds: int, rng: Generator) -> tuple[Ints, Floats, Ints]:
        tables = np.array(list(combinations(range(len(self.elo)), self.seats)))
        return self.play(np.repeat(tables, rounds, axis=0), rng)

    def rate(self, bots: Ints, scores: Floats, deals: Ints | None) -> Ratings:
        return rate(gather_rounds(bots, scores, deals, len(self.elo)))

    def long_run(self) -> Floats:
        """The ratings of an endless round-robin: a fit to every seating's expected scores."""
        bots = np.array(list(permutations(range(len(self.elo)), self.seats)))
        luck = np.random.default_rng(0).normal(
            0, self.luck, (20_000 if self.luck else 1, self.seats)
        )
        luck[:, 0] += self.advantage
        scores = []
        for seating in bots:
            weights = np.exp((self.elo[seating] + luck) / ELO_PER_UNIT)
            scores.append((weights / weights.sum(axis=1, keepdims=True)).mean(axis=0))
        rounds = gather_rounds(bots, np.array(scores), None, len(self.elo))
        return rate(rounds._replace(games=rounds.games * 1e7, points=rounds.points * 1e7)).elo

    def adaptive(self, budget: int, rng: Generator) -> Rounds:
        empty = np.zeros((0, self.seats), np.int64)
        played = Rounds(len(self.elo), empty, empty[:, 0], np.zeros(0), empty.astype(float))
        games: list[tuple[Ints, Floats, Ints]] = []
        while len(played.table) < budget:
            wave = choose_wave(played, self.seats, budget)
            tables = np.array([table for table, rounds in wave for _ in range(rounds)])
            bots, scores, deals = self.play(tables, rng)
            games.append((bots, scores, deals + len(played.table)))
            bots, scores, deals = (np.concatenate(part) for part in zip(*games, strict=True))
            played = gather_rounds(bots, scores, deals, len(self.elo))
        return played


def spread_over(elo: float, bots: int) -> Floats:
    return np.linspace(0, elo, bots)


def scattered_over(elo: float, bots: int, rng: Generator) -> Floats:
    return np.sort(rng.uniform(0, elo, bots))


def coverage(trials: Sequence[Ratings], truth: Floats) -> float:
    """`truth` is by bot, or by trial and bot."""
    errors = np.abs(np.array([ratings.elo for ratings in trials]) - truth)
    return float(np.mean(errors <= np.array([ratings.margin for ratings in trials])))


def share_in_order(trials: Sequence[Ratings]) -> float:
    """Of all pairs, where the bots are numbered from the weakest."""
    weaker, stronger = np.triu_indices(len(trials[0].elo), 1)
    return float(np.mean([ratings.elo[stronger] > ratings.elo[weaker] for ratings in trials]))


def sequential_trial(
    seats: int, lead: float, elo1: float, decisive: float, rng: Generator
) -> SequentialTest:
    """NEW leads by `lead`. A round is split evenly, by the deal's luck, unless it is `decisive`."""
    share = 1 / (1 + (seats - 1) * 10 ** (-lead / 400))
    chance = 1 / seats + (share - 1 / seats) / decisive
    test = SequentialTest(seats, 0, elo1)
    while True:
        for points in np.where(
            rng.random(500) < decisive, rng.binomial(seats, chance, 500), 1
        ).tolist():
            test.add(points)
            if test.verdict != "undecided":
                return test
