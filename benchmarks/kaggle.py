"""Kaggle's games against `kaggle_environments.evaluate`, and memory over a long run.

Each command is timed whole, from a cold start to its report, with the sandbox on.
"""

import math
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import psutil
import yaml

from benchmarks.harness import ARENA, seconds_to_run, show

# A trial of the benchmark itself may shrink every run, with a scale such as 0.1.
SCALE = float(os.environ.get("KAGGLE_BENCHMARK_SCALE", "1"))
SECONDS = 60 * SCALE
GAMES_FOR_MEMORY = round(10_000 * SCALE)
EVALUATE = """
import sys, kaggle_environments
game, games, agent = sys.argv[1:]
rewards = kaggle_environments.evaluate(game, [agent, agent], num_episodes=int(games))
assert not any(None in pair for pair in rewards)
"""
# Agents that hardly think leave only the runners to compare. Each number is a first run's games.
GAMES = {
    "connectx": (
        60,
        "import random\n"
        "def agent(obs, config):\n"
        "    return random.choice([c for c in range(config.columns) if not obs.board[c]])\n",
    ),
    "orbit_wars": (
        4,
        "import random\n"
        "def agent(obs):\n"
        "    mine = [p for p in obs.planets if p[1] == obs.player and p[5] >= 40]\n"
        "    return [[p[0], random.uniform(0, 6.28), p[5] // 2] for p in mine]\n",
    ),
}


def league_command(folder: Path, game: str, games: int) -> list[str]:
    """The command that plays an even number of games afresh."""
    agent = folder / f"{game}.py"
    agent.write_text(GAMES[game][1])
    bots = [{"name": name, "path": str(agent)} for name in ("first", "second")]
    league = {"game": f"kaggle:{game}", "bots": bots, "rounds": games // 2, "sandbox": True}
    file = folder / f"{game}-{time.monotonic_ns()}.yaml"
    file.write_text(yaml.safe_dump(league | {"seed": 1, "workers": 2}))
    return [ARENA, "run", str(file), "--out", str(file.with_suffix(""))]


def compare(folder: Path, game: str) -> None:
    games = GAMES[game][0]
    while (seconds := seconds_to_run(*league_command(folder, game, games))) < SECONDS:
        games = 2 * math.ceil(games * 1.2 * SECONDS / seconds / 2)
    rate = games / seconds
    evaluate = [sys.executable, "-c", EVALUATE, game]
    agent = str(folder / f"{game}.py")
    their_games = GAMES[game][0]
    while (theirs := seconds_to_run(*evaluate, str(their_games), agent)) < SECONDS:
        their_games = math.ceil(their_games * 1.2 * SECONDS / theirs)
    ratio = rate / (their_games / theirs)
    show(f"{game}: evaluate", f"{their_games / theirs:.2f} games/s for {theirs:.0f} s")
    show(f"{game}: arena run, two workers", f"{rate:.2f} games/s for {seconds:.0f} s")
    show(f"{game}: arena / evaluate", f"{ratio:.2f}", "1.5 or more", ratio >= 1.5)


def resident_memory(command: psutil.Process) -> int:
    """Of a command with its workers and bots, or 0 if one has just ended."""
    try:
        processes = [command, *command.children(recursive=True)]
        return sum(process.memory_info().rss for process in processes)
    except psutil.Error:
        return 0


def memory(folder: Path) -> None:
    command = league_command(folder, "connectx", GAMES_FOR_MEMORY)
    samples = []
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            samples.append(resident_memory(run))
            time.sleep(0.25)
    assert run.returncode == 0
    # The first tenth has the start, and the last has the report.
    tenth = len(samples) // 10
    early, late = (median(samples[start * tenth : (start + 1) * tenth]) for start in (2, 7))
    figure = f"{early / 2**20:.0f} MB early, {late / 2**20:.0f} MB late"
    show(f"memory over {GAMES_FOR_MEMORY:,} games", figure, "within 10%", late <= 1.1 * early)


def main(folder: Path) -> None:
    if not find_spec("kaggle_environments"):
        show("skipped", "needs the kaggle extra")
        return
    for game in GAMES:
        compare(folder, game)
    memory(folder)
