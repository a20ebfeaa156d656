"""Running a league in a process of its own, and printing a figure beside its target."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import yaml

from arena.commands.arguments import GameOptions
from arena.commands.run import run_league
from arena.common.observer import Observer
from arena.players.bot import retire
from arena.players.starter import BotStarter
from arena.process.launcher import Launcher
from arena.process.staging import stage
from arena.records.bots import BotSource, Hosting
from arena.records.games import GameRecord
from arena.results.standings import Row
from arena.store.reader import Store, StoredTable

HERE = Path(__file__).parent
ARENA = str(Path(sys.executable).with_name("arena"))


class Run(NamedTuple):
    seconds: float  # From the first batch's dispatch, bots' start included, to the last game.
    games: int
    moves: int
    peak_memory: int  # Of the runner, while it plays.
    thinking: float  # Seconds charged to bots.
    rows: list[Row]


def instant_bots(count: int, *args: str) -> list[dict[str, object]]:
    return [
        {"name": f"bot{n}", "path": str(HERE / "instant.c"), "args": list(args)}
        for n in range(count)
    ]


def thinker(name: str, milliseconds: float) -> dict[str, object]:
    return {"name": name, "path": str(HERE / "thinker.py"), "args": [milliseconds]}


def play(out: Path, cluster: str = "", **league: Any) -> Run:
    """Play a league with `arena run`'s own code, leaving out only the report."""
    file = out.with_suffix(".yaml")
    file.write_text(yaml.safe_dump({"seed": 1} | league))
    command = [sys.executable, "-m", "benchmarks.harness", str(file), str(out), cluster]
    *figures, rows = json.loads(subprocess.check_output(command, cwd=HERE.parent))
    return Run._make([*figures, [Row(*row) for row in rows]])


def seconds_to_run(*command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def starts(folder: Path, game: str, count: int) -> Iterator[float]:
    """The seconds that a sandboxed SDK bot takes from launch to `ready`, one after another."""
    bot = stage(BotSource("random", HERE.parent / "bots/random_bot.py"), folder)
    (terms,) = GameOptions(game).candidates([])
    with Launcher(Hosting()) as launcher:
        for _ in range(count):
            started = time.perf_counter()
            player = BotStarter(launcher, folder).start(bot, terms)
            seconds = time.perf_counter() - started
            retire([player])
            yield seconds


def stored_games(store: Store) -> Iterator[tuple[StoredTable, GameRecord]]:
    for table in store.tables(store.manifest().divisions[0].context):
        yield from ((table, game) for game in store.records(table, range(2**31)))


def count_starts(store: Store) -> int:
    """Of `thinker.py`."""
    return sum(
        log.count("started") for _, game in stored_games(store) for log in game.logs.values()
    )


def show(measure: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"   target {target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"  {measure:58} {figure}{verdict}", flush=True)


class Stopwatch(Observer):
    def __init__(self) -> None:
        self.started = self.ended = 0.0
        self.peak_memory = 0
        self._process = psutil.Process()

    def warn(self, text: str) -> None:
        print(f"  warning: {text}", file=sys.stderr)

    def progress(self, label: str, done: int, total: int | None, remark: str = "") -> None:
        self.ended = time.perf_counter()
        self.started = self.started or self.ended
        self.peak_memory = max(self.peak_memory, self._process.memory_info().rss)


if __name__ == "__main__":
    from arena.results.timing import Timing

    watch = Stopwatch()
    with run_league(Path(sys.argv[1]), Path(sys.argv[2]), watch, cluster=sys.argv[3]) as results:
        games = results.divisions[0].games
        timing = Timing(games)
        moves = timing.counts.sum(axis=1).tolist()
        thinking = sum((timing.mean(bot) or 0) * count for bot, count in enumerate(moves))
        seconds = watch.ended - watch.started
        print(
            json.dumps([seconds, len(games), sum(moves), watch.peak_memory, thinking, results.rows])
        )
