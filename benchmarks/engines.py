"""This times Stockfish's games beside fastchess or a bare loop, and ranks it by its nodes."""

import compileall
import shutil
import subprocess
import time
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import chess

import arena
from arena.config.engines import installed_program
from arena.process.cores import own_core
from arena.process.machine import usable_cores
from benchmarks.harness import play, show
from benchmarks.parity import check_parity, play_both

REPEATS = 3
LIMITS = (("nodes", 1000, 40), ("depth", 1, 150))  # With the rounds to play.
LOOP_PLIES = 120
MATCH_ROUNDS = 72  # For each worker. They take fastchess about 30 s.


def write_book(path: Path) -> None:
    rng, lines = Random(1), list[str]()
    while len(lines) < 500:
        board = chess.Board()
        while board.ply() < 4 and not board.is_game_over():
            board.push(rng.choice(list(board.legal_moves)))
        lines += [] if board.is_game_over() else [board.epd()]
    path.write_text("\n".join(lines) + "\n")


def loop_rate(engine: Path, book: Path, limit: str, rounds: int) -> float:
    """Return the moves a second of two engines on one core, with no rules, clock or record."""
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


def compare_with_loop(engine: Path, book: Path, league: dict[str, Any]) -> None:
    """Show the speed of a league's play, as a share of a bare loop's."""
    for key, value, rounds in LIMITS:
        bots = [{"name": name, "command": "stockfish", key: value} for name in "ab"]
        trials = []
        for number in range(REPEATS):
            run = play(
                book.with_name(f"{key}{number}"), bots=bots, rounds=rounds, workers=1, **league
            )
            theirs = loop_rate(engine, book, f"{key}={value}", rounds)
            trials.append((run.moves / run.seconds / theirs, run.moves / run.seconds))
        ratios, moves = sorted(trial[0] for trial in trials), median(trial[1] for trial in trials)
        figure = f"{median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}; {moves:,.0f} moves/s)"
        measure = f"Stockfish at {key} {value:,}, against a bare loop"
        show(measure, figure, "0.8 or more", median(ratios) >= 0.8)


def compare_with_fastchess(engine: Path, book: Path) -> None:
    """Show the speed of the whole `arena fastchess` command, on the same games as fastchess."""
    # An installed package has its bytecode. A checkout might be compiled at every start.
    compileall.compile_dir(Path(arena.__file__).parent, quiet=1)
    for workers in sorted({1, usable_cores()}):
        line = (
            f"-engine name=a nodes=1000 -engine name=b nodes=1100 -each cmd={engine}"
            f" -rounds {MATCH_ROUNDS * workers} -concurrency {workers} -openings file={book}"
        )
        theirs, ours = play_both(line, book.parent)
        ratio = theirs.seconds / ours.seconds
        figure = f"{ratio:.2f} ({ours.seconds:.1f} s against {theirs.seconds:.1f} s)"
        measure = f"the whole command against fastchess, {workers} at a time"
        show(measure, figure, "0.95 or more", ratio >= 0.95 and ours.games == theirs.games)


def main(folder: Path) -> None:
    if not (engine := installed_program("stockfish")):
        show("skipped", "stockfish is not installed")
        return
    write_book(book := folder / "book.epd")
    league = {"game": "chess", "protocol": "uci", "book": str(book), "time": "10s"}
    if shutil.which("fastchess"):
        compare_with_fastchess(engine, book)
        check_parity(engine, book)
    else:
        compare_with_loop(engine, book, league)

    bots = [{"name": str(n), "command": "stockfish", "nodes": n} for n in (100, 1000, 10_000)]
    rows = play(folder / "ranking", bots=bots, rounds=10, **league).rows
    figure = ", ".join(f"{row.bot}: {row.elo:.0f}" for row in rows)
    is_in_order = [row.bot for row in rows] == ["10000", "1000", "100"]
    show("Stockfish's Elo by nodes", figure, "in order", is_in_order)
