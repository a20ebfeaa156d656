"""This compares the tuner with fishtest's SPSA, on 100 simulated parameters and 100,000 games."""

from collections.abc import Callable
from pathlib import Path
from statistics import mean

import numpy as np

from arena.records.tuning import Parameter
from arena.stats.matches import ScoreLeads
from arena.stats.rounds import Floats
from arena.stats.search import Comparison
from arena.stats.spsa import WIDENING, Spsa
from benchmarks.harness import show
from benchmarks.tuning import SHAPES, Problem, with_spsa

PARAMETERS, GAMES, RUNS = 100, 100_000, 5
C_END, R_END = 1 / 20, 0.002  # Stockfish prints these for every parameter.
PAIRS_IN_A_STEP = 8  # This is OpenBench's default.


def with_arena(problem: Problem) -> Floats:
    """Search with four fifths of the games, as `arena tune` does."""
    parameters = [Parameter("", start, 0, 1, False, C_END, R_END) for start in problem.start]
    left = GAMES * 4 // 5 // 2
    search, leads = Spsa(parameters, int(problem.rng.integers(2**32)), left), ScoreLeads(2)
    while left:
        sizes = search.plan_wave(left, wanted=4)  # Games of chess ask for about 4 rounds.
        comparisons = []
        for pair, size in zip(search.propose(len(sizes)), sizes, strict=True):
            match = problem.rounds(*pair, size)
            comparisons.append(Comparison(*pair, *leads.lead(match), leads.surplus(match)))
        search.learn(comparisons, [])
        left -= sum(sizes)
    return np.array(search.best)


def with_fishtest(problem: Problem) -> Floats:
    return with_spsa(problem, GAMES, C_END, PAIRS_IN_A_STEP)


def with_wide_fishtest(problem: Problem) -> Floats:
    """Run fishtest's SPSA with its sides as far apart as arena's."""
    return with_spsa(problem, GAMES, WIDENING * C_END, PAIRS_IN_A_STEP)


def missing(shape: str, tuner: Callable[[Problem], Floats], starts_at_best: bool) -> float:
    """Return the mean of the Elo that a tuner still lacks at its end."""
    problems = [Problem(shape, PARAMETERS, seed) for seed in range(RUNS)]
    if starts_at_best:
        for problem in problems:
            problem.start = problem.optimum
    return mean(problem.shortfall(tuner(problem)) for problem in problems)


def main(folder: Path) -> None:
    for shape, starts_at_best in [*((shape, False) for shape in SHAPES), ("bowl", True)]:
        usual, wide, own = (
            missing(shape, tuner, starts_at_best)
            for tuner in (with_fishtest, with_wide_fishtest, with_arena)
        )
        start = ", from the optimum" if starts_at_best else ""
        show(f"{shape}{start}: Elo missing with SPSA", f"{usual:.1f}")
        show(f"  with SPSA and {WIDENING:g} times the c_end", f"{wide:.1f}")
        show("  with arena", f"{own:.1f}", "the usual SPSA's or less", own <= usual)
