"""The tuner against fishtest's SPSA, with simulated bots that start 100 Elo below an optimum."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import ArrayLike

from arena.commands.arguments import GameOptions
from arena.commands.tune import tune
from arena.records.tuning import Parameter
from arena.stats.matches import ScoreLeads
from arena.stats.rounds import Floats
from arena.stats.search import Comparison, Search, plan_wave
from benchmarks.harness import HERE, Stopwatch, count_starts, show, starts

RUNS = 20
SHAPES = ("bowl", "linked", "narrow", "skewed", "pointed")
SIZES = ((2, 3000, 5), (10, 20_000, 10))  # Parameters, games, and the Elo that may be missing.
# Games with few moves get the longest matches, and long games the shortest.
MATCH_ROUNDS = {"long matches": 10**6, "short matches": 8}


class Problem:
    """Parameters run from 0 to 1, and matter unequally."""

    def __init__(self, shape: str, size: int, seed: int) -> None:
        self.rng = rng = np.random.default_rng([seed, size])
        self._shape, self.optimum = shape, rng.uniform(0.3, 0.7, size)
        distance = rng.uniform(0.15, 0.3, size) * (0.3 if shape == "narrow" else 1)
        self.start = (self.optimum + rng.choice([-1, 1], size) * distance).round(3)
        self._mix = np.diag(rng.uniform(0.5, 1.5, size))
        if shape == "linked":
            self._mix = self._mix @ np.linalg.qr(rng.standard_normal((size, size)))[0]
        self._sides, self._unit = rng.choice([-4, 4], size), 1.0
        self._unit = 100 / self.shortfall(self.start)

    def shortfall(self, values: ArrayLike) -> float:
        """In Elo."""
        off = np.asarray(values) - self.optimum
        if self._shape == "skewed":
            off = np.expm1(self._sides * off)
        return float(
            self._unit * (np.abs(self._mix @ off) ** (1 if self._shape == "pointed" else 2)).sum()
        )

    def rounds(self, first: ArrayLike, second: ArrayLike, count: int) -> list[float]:
        """The first's wins in each pair of games. With no draws, they are as noisy as can be."""
        lead = np.clip(self.shortfall(second) - self.shortfall(first), -4000, 4000)
        return list(map(float, self.rng.binomial(2, 1 / (1 + 10 ** (-lead / 400)), count)))


def with_arena(problem: Problem, games: int, match_rounds: int) -> Floats:
    """It gets four fifths of the games, as in `arena tune`."""
    parameters = [Parameter("", start, 0, 1, False) for start in problem.start.tolist()]
    search = Search(parameters, int(problem.rng.integers(2**32)))
    rounds = left = games * 4 // 5 // 2
    leads = ScoreLeads(2)
    while left:
        sizes = plan_wave(rounds, left, len(parameters), match_rounds)
        pairs = search.propose(len(sizes))
        matches = [problem.rounds(*pair, size) for pair, size in zip(pairs, sizes, strict=True)]
        for match in matches:
            leads.add(match)
        search.learn(
            [
                Comparison(*pair, *leads.lead(match))
                for pair, match in zip(pairs, matches, strict=True)
            ],
            [],
        )
        left -= sum(sizes)
    return np.array(search.best)


def with_spsa(problem: Problem, games: int, last_step: float = 1 / 20, batch: int = 1) -> Floats:
    """Tune with all the games and fishtest's usual gains, stepping after each `batch` of pairs."""
    values, pairs = problem.start.copy(), games // 2
    for done in range(1, pairs + 1, batch):
        step = last_step * (pairs / done) ** 0.101
        gain = 0.002 * last_step**2 * (1.1 * pairs / (0.1 * pairs + done)) ** 0.602
        signs = problem.rng.integers(2, size=len(values)) * 2 - 1
        above, below = (np.clip(values + side * step * signs, 0, 1) for side in (1, -1))
        lead = 2 * (sum(problem.rounds(above, below, batch)) - batch)
        values = np.clip(values + gain / step * lead * signs, 0, 1)
    return np.asarray(values)


def missing(shape: str, size: int, tuner: Callable[[Problem], Floats]) -> float:
    problems = [Problem(shape, size, seed) for seed in range(RUNS)]
    return median(problem.shortfall(tuner(problem)) for problem in problems)


def start_share(folder: Path, game: str) -> None:
    """Of two workers' time, with the default budget and a bot that thinks for 1 ms."""
    options, watch = GameOptions(game, seed="1", bot_options=("think=1",)), Stopwatch()
    parameters = [Parameter(name, 0.5, 0, 1, False) for name in "ab"]
    with tune(str(HERE / "thinker.py"), parameters, options, watch, workers=2) as (tuned, results):
        count = count_starts(results.store)
    share = count * median(starts(folder, game, 21)) / (2 * (watch.ended - watch.started))
    figure = f"{share:.2f} ({count} starts in {tuned.games:,} games)"
    show(f"the share of the time in starting bots, {game}", figure, "under 0.2", share < 0.2)


def main(folder: Path) -> None:
    for game in ("anirac", "prime-rummy"):
        start_share(folder, game)
    for size, games, target in SIZES:
        for shape in SHAPES:
            spsa = missing(shape, size, lambda problem: with_spsa(problem, games))  # noqa: B023
            show(f"{size} parameters, {shape}: Elo missing with SPSA", f"{spsa:.1f}")
            for name, rounds in MATCH_ROUNDS.items():
                own = missing(shape, size, lambda problem: with_arena(problem, games, rounds))  # noqa: B023
                show(
                    f"  with arena, {name}",
                    f"{own:.1f}",
                    f"{target} or less, and SPSA's",
                    own <= min(target, spsa),
                )
