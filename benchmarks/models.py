"""Language models on 32 workers, against an endpoint on loopback that takes 2 s for each move."""

import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple

import psutil
import yaml

from arena.store.reader import Store
from benchmarks.harness import ARENA, HERE, show, stored_games
from tests.endpoint import MODEL, Endpoint, Reply, Request

WORKERS = 32
DELAY = 2
WINDOW = 16  # The seconds for which the rate is measured.
LONGEST_START = 300
# The games are short, so that every worker goes on to another within the window.
GAMES = {"anirac": {"max_plies": 6}, "prime-rummy": {"max_turns": 3}}


class CountingEndpoint(Endpoint):
    """This endpoint counts the moves that it gives, and notes when every worker waits for one."""

    def __init__(self) -> None:
        super().__init__(delay=DELAY)
        self.moves: list[Request] = []
        self.all_started = threading.Event()
        self._waiting: set[int] = set()

    def reply_to(self, path: str, key: str, request: Request) -> Reply:
        if "legal moves" not in request["messages"][0]["content"]:  # A new bot tries its settings.
            return super().reply_to(path, key, request)
        self._waiting.add(threading.get_ident())
        if len(self._waiting) == WORKERS:
            self.all_started.set()
        reply = super().reply_to(path, key, request)
        self._waiting.remove(threading.get_ident())
        self.moves.append(request)
        return reply


class Footprint(NamedTuple):
    """This is what a run's processes hold together, and the processor time that they have used."""

    proportional: int  # A page that several processes share is split between them.
    resident: int  # It counts once for each of them.
    cpu: float
    bots: int


def footprint(run: psutil.Process) -> Footprint:
    rows = []
    for process in (run, *run.children(recursive=True)):
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            is_bot = "python" in process.name() and "llm.py" in " ".join(process.cmdline())
            rows.append((memory.pss, memory.rss, sum(process.cpu_times()[:2]), is_bot))
    return Footprint(*map(sum, zip(*rows, strict=True)))


def write_league(file: Path, game: str, url: str) -> None:
    bots = [
        {
            "name": name,
            "path": str(HERE.parent / "bots/llm.py"),
            "network": True,
            "options": {"model": MODEL, "url": url, "temperature": temperature},
        }
        for name, temperature in (("cold", 0), ("warm", 1))
    ]
    league = {"game": game, "rules": GAMES[game], "seed": 1, "rounds": 1000, "time": "3s"}
    file.write_text(yaml.safe_dump(league | {"workers": WORKERS, "bots": bots}))


def measure(folder: Path, game: str) -> None:
    file, out = folder / f"{game}.yaml", folder / game
    with CountingEndpoint() as endpoint:
        write_league(file, game, endpoint.url)
        launched = perf_counter()
        run = psutil.Popen([ARENA, "run", file, "--out", out], stdout=subprocess.DEVNULL)
        try:
            while not endpoint.all_started.wait(1):
                assert run.poll() is None and perf_counter() < launched + LONGEST_START
            start_up = perf_counter() - launched
            first = footprint(run)
            started, moves_before = perf_counter(), len(endpoint.moves)
            sleep(WINDOW)
            seconds, moves = perf_counter() - started, len(endpoint.moves) - moves_before
            last = footprint(run)
        finally:
            run.send_signal(signal.SIGINT)
            run.wait()
    with Store(out) as store:
        games = [record for _, record in stored_games(store)]
    faults = sum(len(record.faults) for record in games)
    share = moves / seconds / (WORKERS / DELAY)
    memory = max(first.proportional, last.proportional)
    print(f"  {game}")
    show("until all workers play", f"{start_up:.0f} s")
    show("moves a second, against the ideal", f"{share:.2f}", "0.85 or more", share >= 0.85)
    show("cores kept busy", f"{(last.cpu - first.cpu) / seconds:.2f}")
    show("bot processes", str(last.bots))
    show("memory, with shared pages split", f"{memory / 1e9:.1f} GB", "under 7", memory < 7e9)
    show("with each counted in full", f"{max(first.resident, last.resident) / 1e9:.1f} GB")
    show("faults", f"{faults} in {len(games)} games", "none", bool(games) and not faults)


def main(folder: Path) -> None:
    for game in GAMES:
        measure(folder, game)
