"""Large leagues: memory, time per game, stored size, rating and reporting."""

import subprocess
import sys
from itertools import combinations
from pathlib import Path
from random import Random

import yaml

from arena.commands.arguments import GameOptions
from arena.games.spec import load_game
from arena.players.random_mover import RandomMover
from arena.records.bots import Bot
from arena.records.identity import Context
from arena.records.manifest import Division, Entrant, Manifest
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from arena.store.writer import Writer
from benchmarks.harness import ARENA, instant_bots, play, seconds_to_run, show

PEAK_MEMORY_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
RATE_MANY = """
import resource, time
import arena, numpy as np, pandas as pd
rng = np.random.default_rng(1)
one = rng.integers(5000, size=100_000)
other = (one + rng.integers(1, 5000, size=len(one))) % 5000
won = (rng.random(len(one)) < 1 / (1 + np.exp((other - one) / 1000))).astype(int)
games = pd.DataFrame({"bots": np.c_[one, other].tolist(), "scores": np.c_[won, 1 - won].tolist()})
started = time.perf_counter()
arena.rate(games)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def growth(folder: Path) -> None:
    small, large = (
        play(folder / f"games{games}", game="prime-rummy", bots=instant_bots(2), rounds=games // 2)
        for games in (100_000, 1_000_000)
    )
    memory, megabytes = large.peak_memory / small.peak_memory, large.peak_memory / 2**20
    show(
        "runner's memory, 1,000,000 games against 100,000",
        f"{memory:.2f}",
        "1.2 or less",
        memory <= 1.2,
    )
    show("runner's memory, 1,000,000 games", f"{megabytes:.0f} MB", "under 300", megabytes < 300)
    time = (large.seconds / large.games) / (small.seconds / small.games)
    show(
        "time per game, 1,000,000 games against 100,000", f"{time:.2f}", "1.1 or less", time <= 1.1
    )


def reporting(folder: Path) -> None:
    out = folder / "twenty"
    run = play(out, game="anirac", bots=instant_bots(20), rounds=264)
    size = (out / "results.db").stat().st_size / run.games
    show("stored size of a random Anirac game", f"{size:.0f} B", "under 1,000", size < 1000)
    seconds = seconds_to_run(ARENA, "report", str(out))
    show(f"report of 20 bots and {run.games:,} games", f"{seconds:.1f} s", "under 15", seconds < 15)
    first = (out / "index.html").stat().st_size
    total = (first + sum(file.stat().st_size for file in (out / "report").rglob("*"))) / 1e6
    first += sum(
        file.stat().st_size
        for name in ("ratings.svg", "style.css", "page.js")
        for file in out.rglob(name)
    )
    show("its size", f"{total:.1f} MB", "under 25", total < 25)
    show(
        "its first page, with all that it loads",
        f"{first / 1000:.0f} kB",
        "under 500",
        first < 500_000,
    )
    seconds = seconds_to_run(ARENA, "run", str(out.with_suffix(".yaml")), "--out", str(out))
    show("`arena run` with nothing left to play", f"{seconds:.1f} s", "under 2", seconds < 2)
    check_for_changes(out)


def check_for_changes(out: Path) -> None:
    """Time `--dry-run` on a finished league, after a change to each of its bots."""
    file = out.with_suffix(".yaml")
    league = yaml.safe_load(file.read_text())
    for bot in league["bots"]:
        bot["env"] = {"CHANGED": "yes"}
    file.write_text(yaml.safe_dump(league))
    seconds = seconds_to_run(ARENA, "run", str(file), "--out", str(out), "--dry-run")
    show("`arena run --dry-run` with every bot changed", f"{seconds:.1f} s", "under 2", seconds < 2)


def rating(folder: Path) -> None:
    out = folder / "many"
    store_simulated_league(out, bots=200, rounds=26)
    command = (ARENA, "standings", str(out), "--format", "json")
    seconds = seconds_to_run(*command)
    megabytes = (
        int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY_OF_CHILD, *command])) / 1024
    )
    show(
        "`arena standings`, 200 bots and 1,034,800 games",
        f"{seconds:.1f} s",
        "under 5",
        seconds < 5,
    )
    show("its memory", f"{megabytes:.0f} MB", "under 1,000", megabytes < 1000)


def store_simulated_league(out: Path, bots: int, rounds: int) -> None:
    """Made-up results, with the moves of random Anirac games."""
    rng = Random(1)
    (terms,) = GameOptions("anirac").candidates([])
    context = Context("1", terms)
    field = [Bot(f"bot{n:03}", "", "", "", None, (), (), None, None) for n in range(bots)]
    entrants = tuple(Entrant(bot.id) for bot in field)
    division = Division(terms, context.key, "round-robin", rounds, 0, None, entrants)
    movers = [RandomMover(rng), RandomMover(rng)]
    plan = GamePlan(0, (0, 1), (0, 0), "", ())
    played = [Referee(load_game(terms.game)).play(plan, movers) for _ in range(500)]
    with Writer(out) as store:
        store.save_manifest(Manifest("Many", "", True, True, True, (division,)))
        for one, other in combinations(range(bots), 2):
            chance = 1 / (1 + 10 ** ((other - one) * 6 / 400))
            records = []
            for number in range(2 * rounds):
                first_wins = (rng.random() < chance) != number % 2
                seating, scores = ((0, 1), (1, 0))[number % 2], ((0.0, 1.0), (1.0, 0.0))[first_wins]
                game = rng.choice(played)
                records.append(game._replace(number=number, seating=seating, scores=scores))
            store.add(context.table([field[one], field[other]]), records)
            if store.is_commit_due:
                store.commit()
        store.commit()


def many_bots(folder: Path) -> None:
    figures = subprocess.check_output([sys.executable, "-c", RATE_MANY])
    seconds, megabytes = map(float, figures.split())
    show("`arena.rate`, 5,000 bots and 100,000 games", f"{seconds:.1f} s", "under 10", seconds < 10)
    show("its memory", f"{megabytes:.0f} MB", "under 500", megabytes < 500)
    sizes = []
    for bots in (30, 300):
        store_simulated_league(out := folder / f"field{bots}", bots, rounds=1)
        seconds_to_run(ARENA, "report", str(out))
        sizes.append(sum(file.stat().st_size for file in (out / "report").rglob("*")))
    growth = sizes[1] / sizes[0]
    show("a round-robin's report, 300 bots against 30", f"{growth:.1f}", "under 12", growth < 12)


def main(folder: Path) -> None:
    growth(folder)
    reporting(folder)
    rating(folder)
    many_bots(folder)
