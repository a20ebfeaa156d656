"""The report of a chess league, and each export's speed and memory at a million moves."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from shutil import copytree
from sqlite3 import connect
from statistics import median
from typing import Any

from arena.store.encoding import DETAILS
from arena.store.writer import Writer
from benchmarks.engines import write_book
from benchmarks.harness import ARENA, play, seconds_to_run, show

GAMES = 128
MOVES = 1_000_000
REPEATS = 5
EXPORTS = ("jsonl", "jsonl --moves", "csv --moves", "pgn", "epd")
# A child starts with its parent's peak memory, so the command is started by a small program.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def multiply(out: Path, times: int) -> None:
    """Store the league's games again as later rounds, until it has `times` as many."""
    with Writer(out) as store:
        manifest = store.manifest()
        division = manifest.divisions[0]._replace(rounds=times * GAMES // 2)
        store.save_manifest(manifest._replace(divisions=(division,)))
    with closing(connect(out / "results.db")) as database, database:
        (last,) = database.execute("SELECT max(id) FROM games").fetchone()
        for table, columns in (("games", "way, plies, fingerprint, points"), ("details", DETAILS)):
            sql = f"INSERT INTO {table} SELECT id + ?, {columns} FROM {table} WHERE id <= ?"
            database.executemany(sql, [(copy * GAMES, last) for copy in range(1, times)])


def export(out: Path, form: str) -> tuple[float, float]:
    """Return the seconds that an export takes, and its peak memory in MB."""
    words = [ARENA, "export", str(out), "--format", *form.split()]
    started = time.perf_counter()
    kilobytes = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *words]))
    return time.perf_counter() - started, kilobytes / 1000


def main(folder: Path) -> None:
    write_book(book := folder / "book.epd")
    bots = [{"name": name, "command": "stockfish"} for name in "ab"]
    league: dict[str, Any] = {"game": "chess", "protocol": "uci", "nodes": 1000, "time": "10s"}
    run = play(out := folder / "league", bots=bots, book=str(book), rounds=GAMES // 2, **league)
    seconds = median(seconds_to_run(ARENA, "report", str(out)) for _ in range(REPEATS))
    loading = median(
        seconds_to_run(sys.executable, "-c", "import matplotlib.figure") for _ in range(REPEATS)
    )
    measure = f"the report of {run.games} games, {run.moves:,} moves"
    show(measure, f"{seconds:.2f} s", "under 1.5 s", seconds < 1.5)
    show("that against playing them", f"{seconds / run.seconds:.3f}")
    show("that against only loading matplotlib", f"{seconds / loading:.2f}")
    show("the store's bytes for a move", f"{(out / 'results.db').stat().st_size / run.moves:.0f}")

    times = -(-MOVES // run.moves)
    multiply(large := copytree(out, folder / "large"), times)
    multiply(small := copytree(out, folder / "small"), times // 10)
    for form in EXPORTS:
        seconds, peak = export(large, form)
        growth = peak / export(small, form)[1]
        show(f"--format {form}, {times * run.moves:,} moves", f"{seconds:.1f} s, {peak:.0f} MB")
        show("  its memory against a tenth's", f"{growth:.2f}", "under 1.1", growth < 1.1)
