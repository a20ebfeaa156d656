"""The referee's speed beside the pipe limit, how it scales, and start-up times."""

import os
import select
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from arena.process.cores import own_core
from benchmarks.harness import (
    ARENA,
    HERE,
    instant_bots,
    play,
    seconds_to_run,
    show,
    starts,
    thinker,
)

ECHO = """#include <unistd.h>
int main(void) { char line[256]; while (read(0, line, 256) > 0 && write(1, "move a1\\n", 8) > 0); }
"""
REPEATS = 5
ANIRAC = {"game": "anirac", "rounds": 2000}
RUMMY = {"game": "prime-rummy", "rounds": 15_000}


def pipe_limit(echo: Path) -> float:
    """Round trips a second between a bare loop and two instant children, all on one core."""
    with own_core(True):
        children = [subprocess.Popen([echo], stdin=-1, stdout=-1, bufsize=0) for _ in range(2)]
        ends = []
        for child in children:
            assert child.stdin and child.stdout
            poller = select.poll()
            poller.register(child.stdout, select.POLLIN)
            ends.append((child.stdin.fileno(), poller.poll, child.stdout.fileno()))
        trips = ends * 75_000
        started = time.perf_counter()
        for stdin, poll, stdout in trips:
            os.write(stdin, b"go time=1000\n")
            poll(1000)
            os.read(stdout, 256)
        seconds = time.perf_counter() - started
        for child in children:
            child.communicate()
    return len(trips) / seconds


def throughput(folder: Path) -> None:
    echo, numbers = folder / "echo", count()
    subprocess.run(["cc", "-O2", "-xc", "-o", echo, "-"], input=ECHO, text=True, check=True)

    def rate(**league: Any) -> float:
        run = play(folder / f"run{next(numbers)}", bots=instant_bots(2), **league)
        return run.moves / run.seconds

    # Each ratio compares neighbours in time, since a shared machine's speed drifts.
    trials = [
        (
            rate(workers=1, **RUMMY),
            pipe_limit(echo),
            rate(workers=1, **ANIRAC),
            rate(workers=1, sandbox=False, **ANIRAC),
            rate(workers=2, **ANIRAC | {"rounds": 4000}),
        )
        for _ in range(REPEATS)
    ]
    show("pipe limit, round trips a second", f"{median(trial[1] for trial in trials):,.0f}")
    for measure, over, under, target in (
        ("Anirac, one worker, of the pipe limit", 2, 1, 0.4),
        ("Prime Rummy, one worker, of the pipe limit", 0, 1, 0.3),
        ("two workers against one", 4, 2, 1.7),
        ("sandbox on against off", 2, 3, 0.85),
    ):
        ratios = sorted(trial[over] / trial[under] for trial in trials)
        moves = median(trial[over] for trial in trials)
        figure = f"{median(ratios):.3f} ({ratios[0]:.2f} to {ratios[-1]:.2f}; {moves:,.0f} moves/s)"
        show(measure, figure, f"{target} or more", median(ratios) >= target)


def prototype(folder: Path) -> None:
    for name in ("compiled_referee", "instant"):
        subprocess.run(["cc", "-O2", "-o", folder / name, HERE / f"{name}.c"], check=True)
    for game, games in (("anirac", 4000), ("prime-rummy", 30_000)):
        command = [str(folder / "compiled_referee"), game, str(games), str(folder / "instant")]
        ratios = []
        for _ in range(REPEATS):
            with own_core(True):
                moves, seconds = map(float, subprocess.check_output(command).split())
            ratios.append(moves / seconds / pipe_limit(folder / "echo"))
        figure = f"{median(ratios):.2f} ({moves / games:.1f} moves a game)"
        show(f"a prototype in C, {game}, of the pipe limit", figure)


def busy_workers(folder: Path) -> None:
    """The share of two workers' time in which a bot was thinking."""
    leagues: dict[str, dict[str, Any]] = {
        "one table": {"bots": [thinker("a", 10), thinker("b", 10)], "rounds": 30},
        "one very slow bot": {"bots": [*instant_bots(4), thinker("slow", 40)], "rounds": 4},
    }
    for name, league in leagues.items():
        run = play(folder / name, game="anirac", workers=2, **league)
        busy = run.thinking / (2 * run.seconds)
        show(f"workers busy, {name}", f"{busy:.2f}", "0.9 or more", busy >= 0.9)


def start_up(folder: Path) -> None:
    trials = [
        (seconds_to_run(sys.executable, "-c", "pass"), seconds_to_run(ARENA, "--help"), to_ready)
        for to_ready in starts(folder, "anirac", 21)
    ]
    show("python -c pass", f"{median(trial[0] for trial in trials) * 1000:.0f} ms")
    for column, measure, target in ((1, "arena --help", 8), (2, "SDK bot, sandboxed, to ready", 5)):
        ratio = median(trial[column] / trial[0] for trial in trials)
        show(f"{measure}, times that", f"{ratio:.1f}", f"{target} or less", ratio <= target)


def main(folder: Path) -> None:
    throughput(folder)
    prototype(folder)
    busy_workers(folder)
    start_up(folder)
