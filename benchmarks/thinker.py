"""A random bot that first computes for the number of milliseconds in its argument."""

import sys
import time

from arena.sdk import Turn, run


def choose(turn: Turn) -> str:
    until = time.thread_time() + float(sys.argv[1]) / 1000
    while time.thread_time() < until:
        pass
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    run(choose)
