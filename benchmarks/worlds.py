"""Simulated games whose true ratings are known. The tests of the statistics use them too."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from arena.stats.informative_tables import choose_wave
from arena.stats.placement import Field
from arena.stats.placings import rounds_of_pairs
from arena.stats.points import mean_points
from arena.stats.ratings import ELO_PER_UNIT, Ratings, rate
from arena.stats.rounds import Floats, Ints, Rounds, gather_games, gather_rounds
from arena.stats.sequential import NORMALISED_ELO, Hypotheses, PointsTest, ScoreTest


class World(NamedTuple):
    """A seat's share goes by its bot's Elo, plus the first seat's advantage, plus the luck that
    the deal gives that seat in every game of the round. All are in Elo."""

    elo: Floats
    seats: int = 2
    advantage: float = 0
    luck: float = 0  # Its standard deviation.
    placings: bool = False  # Whether a game places every seat, and not just a winner.

    def play(self, tables: Ints, rng: Generator) -> tuple[Ints, Floats, Ints]:
        """One round at each of `tables`: the games' bots and scores by seat, and their deals."""
        circle = rng.permuted(tables, axis=1)
        bots = np.stack([np.roll(circle, turn, axis=1) for turn in range(self.seats)], axis=1)
        form = self.elo[bots] + rng.normal(0, self.luck, (len(tables), 1, self.seats))
        form[:, :, 0] += self.advantage
        shown = (form / ELO_PER_UNIT + rng.gumbel(size=form.shape)).reshape(-1, self.seats)
        scores = shown if self.placings else np.eye(self.seats)[shown.argmax(axis=1)]
        deals = np.repeat(np.arange(len(tables)), self.seats)
        return bots.reshape(-1, self.seats), scores, deals

    def round_robin(self, rounds: int, rng: Generator) -> tuple[Ints, Floats, Ints]:
        tables = np.array(list(combinations(range(len(self.elo)), self.seats)))
        return self.play(np.repeat(tables, rounds, axis=0), rng)

    def rate(self, bots: Ints, scores: Floats, deals: Ints | None) -> Ratings:
        games = gather_games(bots, scores, deals, len(self.elo))
        return rate(rounds_of_pairs(*games) if self.placings else games[0])

    def long_run(self) -> Floats:
        """The ratings of an endless round-robin: a fit to every seating's expected scores."""
        if self.placings:
            return self.rate(*self.round_robin(40_000, np.random.default_rng(0))).value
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
        return rate(rounds._replace(games=rounds.games * 1e7, points=rounds.points * 1e7)).value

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
    errors = np.abs(np.array([ratings.value for ratings in trials]) - truth)
    return float(np.mean(errors <= np.array([ratings.margin for ratings in trials])))


def newcomers_coverage(rounds: int, trials: int, rng: Generator) -> float:
    """How often a newcomer's interval covers its strength after so many rounds of placement.

    It joins 30 bots that have played a round-robin, and all are scattered over 1,200 Elo.
    """
    covered = 0
    for _ in range(trials):
        elo = rng.uniform(0, 1200, 31)
        earlier = World(elo[:30]).round_robin(2, rng)
        field = Field(gather_rounds(*earlier, 31), np.zeros(31, int), np.ones(31, bool))
        bots, scores, deals = World(elo).play(np.array(field.tables_for(30, rounds, 2)), rng)
        ratings = World(elo).rate(
            np.concatenate([earlier[0], bots]),
            np.concatenate([earlier[1], scores]),
            np.concatenate([earlier[2], deals + len(earlier[2])]),
        )
        error = ratings.value[30] - ratings.value.mean() - (elo[30] - elo.mean())
        covered += bool(abs(error) <= ratings.margin[30])
    return covered / trials


def share_in_order(trials: Sequence[Ratings]) -> float:
    """Of all pairs, where the bots are numbered from the weakest."""
    weaker, stronger = np.triu_indices(len(trials[0].value), 1)
    return float(np.mean([ratings.value[stronger] > ratings.value[weaker] for ratings in trials]))


def sequential_trial(
    seats: int, lead: float, elo1: float, decisive: float, rng: Generator
) -> ScoreTest:
    """NEW leads by `lead`. A round is split evenly, by the deal's luck, unless it is `decisive`."""
    share = 1 / (1 + (seats - 1) * 10 ** (-lead / 400))
    chance = 1 / seats + (share - 1 / seats) / decisive
    test = ScoreTest(seats, Hypotheses(0, elo1))
    while True:
        for points in np.where(
            rng.random(500) < decisive, rng.binomial(seats, chance, 500), 1
        ).tolist():
            test.add(points)
            if test.verdict != "undecided":
                return test


class PointsWorld(NamedTuple):
    """A seat's points are its bot's skill, plus what each opponent gives away, plus skewed luck
    from the deal and from the game. With one seat, all bots get the same deals."""

    skill: Floats
    gifts: Floats
    seats: int = 2

    def long_run(self) -> Floats:
        others = (self.gifts.sum() - self.gifts) / (len(self.gifts) - 1)
        return np.asarray(self.skill + (self.seats - 1) * others + 5)

    def league(self, rounds: int, rng: Generator, tables: Ints | None = None) -> Ratings:
        count, seats = len(self.skill), self.seats
        tables = np.array(list(combinations(range(count), seats))) if tables is None else tables
        circle = np.repeat(tables, rounds, axis=0)
        bots = np.stack([np.roll(circle, turn, axis=1) for turn in range(seats)], axis=1)
        deals = np.arange(len(circle)) % (rounds if seats == 1 else len(circle))
        luck = rng.exponential(3, (len(circle), 1, seats))[deals] + rng.exponential(2, bots.shape)
        gifts = self.gifts[bots].sum(axis=2, keepdims=True) - self.gifts[bots]
        points = (self.skill[bots] + gifts + luck).reshape(-1, seats)
        games = gather_games(bots.reshape(-1, seats), points, deals.repeat(seats), count)
        return mean_points(*games)


def points_trial(effect: float, elo1: float, rng: Generator) -> PointsTest:
    """NEW leads by `effect` normalised Elo, with skewed luck."""
    test = PointsTest(Hypotheses(0, elo1))
    while True:
        for lead in (rng.exponential(1, 500) - 1 + effect / NORMALISED_ELO).tolist():
            test.add(100 * lead)
            if test.verdict != "undecided":
                return test
