"""A random bot that first computes for the number of milliseconds in its first argument,
or after `--think`. It says when it starts."""

import sys
import time

from arena.sdk import Turn, run

SECONDS = float(sys.argv[1 + (sys.argv[1] == "--think")]) / 1000


def choose(turn: Turn) -> str:
    until = time.thread_time() + SECONDS
    while time.thread_time() < until:
        pass
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    print("started", file=sys.stderr)
    run(choose)
