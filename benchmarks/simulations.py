"""Whether intervals, the sequential test and the adaptive format keep their promises."""

from pathlib import Path

import numpy as np

from arena.stats.ratings import rate
from benchmarks.harness import show
from benchmarks.worlds import (
    PointsWorld,
    World,
    coverage,
    newcomers_coverage,
    points_trial,
    scattered_over,
    sequential_trial,
    share_in_order,
    spread_over,
)

WORLDS = {
    "2 bots, 2 seats": World(spread_over(80, 2), 2, advantage=300, luck=300),
    "6 bots, 2 seats": World(spread_over(400, 6), 2, advantage=300, luck=300),
    "5 bots, 4 seats": World(spread_over(300, 5), 4, advantage=400, luck=300),
    "5 bots, placings of 4": World(spread_over(300, 5), 4, advantage=400, luck=300, placings=True),
}
POINTS_WORLDS = {
    f"points, {bots} bots, {seats} seats": PointsWorld(
        spread_over(4, bots), spread_over(-3, bots), seats
    )
    for bots, seats in ((6, 1), (6, 2), (5, 4))
}
LEAGUES = 2000
TESTS = 3000
ADAPTIVE_LEAGUES = 200


def intervals() -> None:
    for name, world in WORLDS.items():
        rng, truth = np.random.default_rng(1), world.long_run()
        for rounds in (2, 10, 50, 200):
            leagues = [world.round_robin(rounds, rng) for _ in range(LEAGUES)]
            trials = [world.rate(*games) for games in leagues]
            covered = coverage(trials, truth)
            by_game = [world.rate(bots, scores, None).margin for bots, scores, _ in leagues[:200]]
            width = np.mean([ratings.margin for ratings in trials[:200]]) / np.mean(by_game)
            target = "93% to 97%" if rounds >= 50 else "93% or more"
            met = 0.93 <= covered <= 0.97 if rounds >= 50 else covered >= 0.93
            figure = f"{covered:.1%} (width {width:.2f} of per-game)"
            show(f"coverage, {name}, {rounds} rounds", figure, target, met)


def sequential() -> None:
    rng = np.random.default_rng(2)
    for seats in (2, 4):
        for lead, wrong in ((0, "accepted"), (10, "rejected")):
            tests = [sequential_trial(seats, lead, 10, 0.3, rng) for _ in range(TESTS)]
            errors = sum(test.verdict == wrong for test in tests) / TESTS
            games = seats * np.mean([test.rounds for test in tests])
            figure = f"{errors:.1%} ({games:,.0f} games on average)"
            show(f"{seats} seats, {lead} Elo ahead: {wrong}", figure, "6% or less", errors <= 0.06)


def points() -> None:
    rng = np.random.default_rng(4)
    for name, world in POINTS_WORLDS.items():
        for rounds in (2, 10, 50, 200):
            covered = coverage(
                [world.league(rounds, rng) for _ in range(LEAGUES)], world.long_run()
            )
            show(
                f"coverage, {name}, {rounds} rounds",
                f"{covered:.1%}",
                "93% to 97%" * (rounds >= 50),
                0.93 <= covered <= 0.97,
            )
    for lead, wrong in ((0, "accepted"), (10, "rejected")):
        tests = [points_trial(lead, 10, rng) for _ in range(TESTS)]
        errors = sum(test.verdict == wrong for test in tests) / TESTS
        figure = (
            f"{errors:.1%} ({2 * np.mean([test.rounds for test in tests]):,.0f} games on average)"
        )
        show(f"points, {lead} normalised Elo ahead: {wrong}", figure, "6% or less", errors <= 0.06)


def adaptive() -> None:
    rng = np.random.default_rng(3)
    worlds = [World(scattered_over(1200, 30, rng)) for _ in range(ADAPTIVE_LEAGUES)]
    truth = np.array([world.long_run() for world in worlds])
    full = [world.rate(*world.round_robin(10, rng)) for world in worlds]
    half = [rate(world.adaptive(435 * 5, rng)) for world in worlds]
    usual, chosen = share_in_order(full), share_in_order(half)
    show("30 bots, round-robin, 8,700 games: pairs in order", f"{usual:.2%}")
    show(
        "30 bots, adaptive, 4,350 games: pairs in order",
        f"{chosen:.2%}",
        "as many",
        chosen >= usual,
    )
    for name, trials, least in (("round-robin", full, 0.93), ("adaptive", half, 0.9)):
        covered = coverage(trials, truth)
        show(
            f"30 bots, {name}: coverage", f"{covered:.1%}", f"{least:.0%} or more", covered >= least
        )
    for rounds in (1, 10, 50):
        covered = newcomers_coverage(rounds, 1000, rng)
        measure = f"a ladder's newcomer after {2 * rounds} games: coverage"
        show(measure, f"{covered:.1%}", "90% or more", covered >= 0.9)


def main(folder: Path) -> None:
    intervals()
    sequential()
    points()
    adaptive()
