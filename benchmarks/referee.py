"""Games a second under a referee of one's own, beside psyleague, and memory over 10,000 games.

psyleague must be on the PATH, as after `pipx install psyleague`.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path

import psutil
import yaml

from arena.process.machine import usable_cores
from benchmarks.harness import ARENA, HERE, seconds_to_run, show

SCALE = float(os.environ.get("BENCH_SCALE", 1))  # A part of the games, for a quick look.
# The referee's steps for each turn, and the games for each worker. CodinGame's own referees
# compute for a second or two in each game.
CASES = {"a second's work": (700_000, 50), "no work": (0, 500)}
BOT = f"""\
#!{sys.executable}
import random, sys
for line in sys.stdin:
    print(random.randrange(10), flush=True)
"""
SHELL_REFEREE = 'for bot; do echo | "$bot" | cat; done\n'


def write_league(folder: Path, game: dict[str, str], bot: str, games: int) -> list[str]:
    """Write a league of two bots beside the folder `referee`, and return the command to run it."""
    (folder / "referee/game.yaml").write_text(yaml.safe_dump(game))
    bots = [{"name": name, "path": bot} for name in "ab"]
    league = {"game": "referee/", "bots": bots, "rounds": games // 2, "sandbox": True}
    (folder / "league.yaml").write_text(yaml.safe_dump(league | {"workers": usable_cores()}))
    return [ARENA, "run", str(folder / "league.yaml"), "--out", str(folder / "out")]


def psyleague_seconds(folder: Path, referee: str, games: int) -> float:
    with chdir(folder):
        seconds_to_run("psyleague", "config")
        settings = Path("psyleague.cfg").read_text()
        for key, value in {
            "n_workers": str(usable_cores()),
            "cmd_bot_setup": '"cp %SRC% %DIR%/%NAME%"',
            "cmd_play_game": f'"{referee} %DIR%/%ALL_PLAYERS%"',
        }.items():
            settings = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", settings)
        Path("psyleague.cfg").write_text(settings)
        for name in "ab":
            seconds_to_run("psyleague", "bot", "add", name, "--src", "bot.py")
        return seconds_to_run("psyleague", "run", "--silent", "--games", str(games))


def compare(folder: Path, case: str, steps: int, games: int) -> None:
    (folder / "referee").mkdir(parents=True)
    (folder / "bot.py").write_text(BOT)
    (folder / "bot.py").chmod(0o755)
    referee = f"{sys.executable} {HERE / 'referee_game.py'} {steps}"
    game = {"command": f"{referee} {{bots}}", "result": "json"}
    ours = games / seconds_to_run(*write_league(folder, game, "bot.py", games))
    theirs = games / psyleague_seconds(folder, referee, games)
    figure = f"{ours / theirs:.2f} ({ours:.2f} games/s against {theirs:.2f})"
    show(f"a referee with {case}, against psyleague", figure, "0.9 or more", ours >= 0.9 * theirs)


def memory(folder: Path, games: int) -> None:
    """Compare the workers' memory late in a run with that after a fifth of it."""
    (folder / "referee").mkdir(parents=True)
    (folder / "referee/referee.sh").write_text(SHELL_REFEREE)
    (folder / "bot.sh").write_text("read; echo $((RANDOM % 10))\n")
    command = write_league(folder, {"command": "sh referee.sh {bots}"}, "bot.sh", games)
    samples = []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                runner = psutil.Process(run.pid)
                workers = [child for child in runner.children() if child.children()]
                if len(workers) == usable_cores():
                    samples.append(sum(part.memory_info().rss for part in (runner, *workers)))
            time.sleep(0.2)
    assert run.returncode == 0
    early, late = samples[len(samples) // 5], samples[len(samples) * 9 // 10]
    figure = f"{late / early:.2f} ({early / 2**20:.0f} MB, then {late / 2**20:.0f} MB)"
    show(f"growth of memory over {games:,} games", figure, "1.1 or less", late <= 1.1 * early)


def main(folder: Path) -> None:
    if shutil.which("psyleague"):
        for case, (steps, games) in CASES.items():
            rounds = max(1, round(games * SCALE * usable_cores() / 2))
            compare(folder / str(steps), case, steps, 2 * rounds)
    else:
        show("skipped", "psyleague is not installed")
    memory(folder / "memory", round(10_000 * SCALE))
