"""How often the standings say that one rating cannot describe the results, wrongly and rightly."""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from arena.stats.misfit import misfit_of_elo, misfit_of_points
from arena.stats.placings import rounds_of_pairs
from arena.stats.points import mean_points
from arena.stats.ratings import ELO_PER_UNIT, rate
from arena.stats.rounds import Floats, Ints, gather_games, gather_rounds
from benchmarks.harness import show
from benchmarks.worlds import World, scattered_over, spread_over

LEAGUES = 50  # For each case of each kind.
SPREADS = (0, 200, 800)
LEAGUES_WITH_A_CIRCLE = 100


class Kind(NamedTuple):
    """A kind of league in which one number says how strong a bot is."""

    sizes: tuple[int, ...] = (3, 8, 30)
    seats: int = 2
    draws: float = 0  # The share of draws between equal bots.
    is_paired: bool = False  # Whether a round's games share a lucky deal, and one seat is better.
    is_repeated: bool = False  # Whether both games of a round always have the same winner.
    is_sparse: bool = False  # Whether each bot has only a few tables.
    placings: bool = False
    by_points: bool = False


KINDS = {
    "two seats": Kind(),
    "draws": Kind(draws=0.6),
    "paired rounds": Kind(is_paired=True),
    "both games of a round alike": Kind(is_repeated=True),
    "sparse schedule": Kind(sizes=(8, 30, 100), is_paired=True, is_sparse=True),
    "tables of 3": Kind(sizes=(3, 5, 8), seats=3, is_paired=True),
    "tables of 4": Kind(sizes=(4, 5, 8), seats=4, is_paired=True),
    "tables of 4, all placed": Kind(sizes=(4, 5, 8), seats=4, is_paired=True, placings=True),
    "points": Kind(is_paired=True, by_points=True),
}


def cases(kind: Kind) -> Iterator[tuple[int, int, int]]:
    """Yield each number of bots, spread of Elo and number of rounds that is simulated."""
    return product(kind.sizes, SPREADS, (3, 10, 50))


def _tables(kind: Kind, bots: int, rng: Generator) -> Ints:
    if not kind.is_sparse:
        return np.array(list(combinations(range(bots), kind.seats)))
    return np.concatenate([rng.permutation(bots).reshape(-1, kind.seats) for _ in range(5)])


def _with_draws(elo: Floats, bots: Ints, draws: float, rng: Generator) -> Floats:
    """Return two-seat games' scores, with draws that leave each expected score as Elo has it."""
    expected = 1 / (1 + np.exp((elo[bots[:, 1]] - elo[bots[:, 0]]) / ELO_PER_UNIT))
    drawn = 2 * draws * np.minimum(expected, 1 - expected)
    luck = rng.random(len(bots))
    first = np.where(luck < drawn, 0.5, luck < expected + drawn / 2)
    return np.stack([first, 1 - first], axis=1)


def raises_alarm(kind: Kind, bot_count: int, spread: int, rounds: int, rng: Generator) -> bool:
    """Play one league of this kind, and return whether its standings would report a misfit."""
    luck = 300 * kind.is_paired
    elo = scattered_over(spread, bot_count, rng)
    world = World(elo, kind.seats, luck, luck, placings=kind.placings or kind.by_points)
    bots, scores, deals = world.play(_tables(kind, bot_count, rng).repeat(rounds, axis=0), rng)
    if kind.draws:
        scores = _with_draws(elo, bots, kind.draws, rng)
    if kind.is_repeated:
        scores[1::2] = scores[::2, ::-1]
    games = gather_games(bots, scores, deals, bot_count)
    if kind.by_points:
        misfit = misfit_of_points(games[0], mean_points(*games).value)
    else:
        played = rounds_of_pairs(*games) if kind.placings else games[0]
        misfit = misfit_of_elo(played, rate(played, gaps=False).value)
    return bool(misfit.circles or misfit.surprise)


def finds_circle(bot_count: int, score: float, rounds: int, rng: Generator) -> bool:
    """Play a league in which three bots each get `score` against the next, and look for them."""
    bots, scores, deals = World(spread_over(400, bot_count)).round_robin(rounds, rng)
    in_circle = (bots < 3).all(axis=1)
    chance = np.where((bots[:, 0] + 1) % 3 == bots[:, 1], score, 1 - score)
    scores[in_circle] = np.eye(2)[(rng.random(len(bots)) >= chance).astype(int)][in_circle]
    played = gather_rounds(bots, scores, deals, bot_count)
    circles = misfit_of_elo(played, rate(played, gaps=False).value).circles
    return {0, 1, 2} in map(set, circles)


def main(folder: Path) -> None:
    rng = np.random.default_rng(5)
    for name, kind in KINDS.items():
        alarms: dict[int, list[bool]] = {spread: [] for spread in SPREADS}
        for bots, spread, rounds in cases(kind):
            alarms[spread] += [
                raises_alarm(kind, bots, spread, rounds, rng) for _ in range(LEAGUES)
            ]
        rates = [float(np.mean(raised)) for raised in alarms.values()]
        figure = ", ".join(
            f"{share:.1%} over {elo} Elo" for share, elo in zip(rates, SPREADS, strict=True)
        )
        show(f"false alarms, {name}", figure, "5% or less", max(rates) <= 0.05)
    for bots, (score, rounds) in product((3, 30), ((0.9, 10), (0.7, 50), (0.6, 200))):
        found = np.mean(
            [finds_circle(bots, score, rounds, rng) for _ in range(LEAGUES_WITH_A_CIRCLE)]
        )
        show(f"a circle at {score:.0%} among {bots} bots, {rounds} rounds", f"{found:.0%} found")
