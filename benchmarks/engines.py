"""Chess moves a second with Stockfish, beside fastchess or a bare loop, and a ranking by nodes."""

import re
import shutil
import subprocess
import time
from pathlib import Path
from random import Random
from statistics import median

import chess

from arena.config.engines import installed_program
from arena.process.machine import usable_cores
from arena.workers.cores import own_core
from benchmarks.harness import play, show

REPEATS = 3
LIMITS = (("nodes", 1000, 40), ("depth", 1, 150))  # With the rounds to play.
LOOP_PLIES = 120


def write_book(path: Path) -> None:
    rng, lines = Random(1), list[str]()
    while len(lines) < 500:
        board = chess.Board()
        while board.ply() < 4 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        lines += [] if board.is_game_over() else [board.epd()]
    path.write_text("\n".join(lines) + "\n")


def fastchess_rate(engine: Path, book: Path, limit: str, rounds: int, workers: int) -> float:
    """It keeps its games too, as PGN."""
    pgn = book.with_suffix(".pgn")
    pgn.unlink(missing_ok=True)
    words = (
        f"-engine name=a -engine name=b -each cmd={engine} {limit} -rounds {rounds} -repeat"
        f" -concurrency {workers} -openings file={book} format=epd order=random -pgnout file={pgn}"
    )
    started = time.perf_counter()
    subprocess.run(["fastchess", *words.split()], cwd=book.parent, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    return sum(map(int, re.findall(r'\[PlyCount "(\d+)"', pgn.read_text()))) / seconds


def loop_rate(engine: Path, book: Path, limit: str, rounds: int, workers: int) -> float:
    """No rules, no clock and no record: only the two engines, on one core."""
    with own_core(True):
        started, plies = time.perf_counter(), 0
        engines = [subprocess.Popen([engine], stdin=-1, stdout=-1, text=True) for _ in range(2)]
        for fen in book.read_text().splitlines()[: 2 * rounds]:
            position = f"position fen {fen} 0 1 moves"
            for ply in range(LOOP_PLIES):
                mover = engines[ply % 2]
                assert mover.stdin and mover.stdout
                fresh = "ucinewgame\n" * (ply < 2)
                mover.stdin.write(f"{fresh}{position}\ngo {limit.replace('=', ' ')}\n")
                mover.stdin.flush()
                move = next(line for line in mover.stdout if line[:8] == "bestmove").split()[1]
                if move == "(none)":
                    break
                position, plies = f"{position} {move}", plies + 1
        seconds = time.perf_counter() - started
        for one in engines:
            one.communicate("quit\n")
    return plies / seconds


def main(folder: Path) -> None:
    if not (engine := installed_program("stockfish")):
        show("skipped", "stockfish is not installed")
        return
    write_book(book := folder / "book.epd")
    league = {"game": "chess", "protocol": "uci", "book": str(book), "time": "10s"}
    has_fastchess = bool(shutil.which("fastchess"))
    rival, rate, target = (
        ("fastchess", fastchess_rate, 1.0) if has_fastchess else ("a bare loop", loop_rate, 0.8)
    )
    workers = usable_cores() if has_fastchess else 1
    for key, value, rounds in LIMITS:
        bots = [{"name": name, "command": "stockfish", key: value} for name in "ab"]
        trials, rounds = [], rounds * workers
        for number in range(REPEATS):
            out = folder / f"{key}{number}"
            run = play(out, bots=bots, rounds=rounds, workers=workers, **league)
            theirs = rate(engine, book, f"{key}={value}", rounds, workers)
            trials.append((run.moves / run.seconds / theirs, run.moves / run.seconds))
        ratios, moves = sorted(trial[0] for trial in trials), median(trial[1] for trial in trials)
        figure = f"{median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}; {moves:,.0f} moves/s)"
        measure = f"Stockfish at {key} {value:,}, against {rival}"
        show(measure, figure, f"{target} or more", median(ratios) >= target)

    bots = [{"name": str(n), "command": "stockfish", "nodes": n} for n in (100, 1000, 10_000)]
    rows = play(folder / "ranking", bots=bots, rounds=10, **league).rows
    figure = ", ".join(f"{row.bot}: {row.elo:.0f}" for row in rows)
    is_in_order = [row.bot for row in rows] == ["10000", "1000", "100"]
    show("Stockfish's Elo by nodes", figure, "in order", is_in_order)
