"""How long it takes to pair a large Swiss."""

from collections import Counter
from pathlib import Path
from random import Random
from time import perf_counter

from arena.formats.swiss import BYE, pair_off
from benchmarks.harness import show

PAIRINGS = 12


def slowest_pairing(bots: int) -> float:
    """The better seed wins two ties of three."""
    rng, points, met, seconds = Random(1), [0.0] * bots, Counter[tuple[int, int]](), []
    for done in range(PAIRINGS):
        started = perf_counter()
        pairs = pair_off(points, met, PAIRINGS - 1 - done)
        seconds.append(perf_counter() - started)
        for better, worse in map(sorted, pairs):
            met[better, worse] += 1
            points[worse if better == BYE or rng.random() < 1 / 3 else better] += 1
    return max(seconds)


def main(folder: Path) -> None:
    small, large = slowest_pairing(101), max(slowest_pairing(1000), slowest_pairing(1001))
    show("the slowest of 12 pairings of 1,000 bots", f"{large:.2f} s", "under 2", large < 2)
    show("against 100 bots", f"{large / small:.0f}")
