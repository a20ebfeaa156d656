"""This gives the same command lines to fastchess and to `arena fastchess`, and compares them."""

import re
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import ARENA, show

_TWO = "-engine name=a nodes=300 -engine name=b nodes=200 option.Threads=1"
_ADJUDICATED = "-resign movecount=3 score=400 -draw movenumber=20 movecount=4 score=30 -maxmoves 50"
# Each line follows an `-openings` flag, and may add to it.
LINES = {
    "an SPRT with adjudication": (
        f"start=3 {_TWO} {_ADJUDICATED} -rounds 12 -sprt elo0=0 elo1=100 alpha=0.2 beta=0.2"
    ),
    "a shuffled book, in cutechess's layout": (
        f"order=random start=5 -srand 7 {_TWO} -games 1 -rounds 5 -reverse -ratinginterval 2"
        " -output format=cutechess -resign movecount=2 score=300 twosided=true"
        " -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic"
    ),
    "a gauntlet": f"{_TWO} -engine name=c depth=2 -tournament gauntlet -rounds 2 {_ADJUDICATED}",
}
# These tags differ from run to run, or arena does not write them.
_OWN_TAGS = ("Engine", "Game", "Date", "ECO", "Opening")


class Match(NamedTuple):
    seconds: float
    lines: list[str]  # What was printed, without warnings and times.
    games: list[str]  # The games' PGN, without their times, in an order that is not of finishing.


def _play(command: list[str], line: str, folder: Path) -> Match:
    pgn = folder / "parity.pgn"
    words = [*command, *line.split(), "-pgnout", f"file={pgn}", "append=false", "nodes=true"]
    started = time.perf_counter()
    printed = subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - started
    chatter = ("Warning;", "Info", "Position;", "Moves;", "Indexing", "Total Time")
    kept = [text for text in pgn.read_text().splitlines() if not text[1:].startswith(_OWN_TAGS)]
    games = re.sub(r" \d+\.\d{3}s", "", " ".join(kept)).split("[Event ")
    # C++ gives a NaN a sign, which also moves it within its column.
    lines = [" ".join(text.replace("-nan", "nan").split()) for text in printed.splitlines()]
    return Match(
        seconds,
        [text for text in lines if not text.startswith(chatter)],
        sorted(game.strip() for game in games[1:]),
    )


def play_both(line: str, folder: Path) -> tuple[Match, Match]:
    """Return what the fastchess on the PATH makes of a command line, and what arena does."""
    return _play(["fastchess"], line, folder), _play([ARENA, "fastchess"], line, folder)


def check_parity(engine: Path, book: Path) -> None:
    """Show whether both programs print the same lines, and write the same moves and comments."""
    for name, line in LINES.items():
        whole_line = f"-each cmd={engine} option.Hash=4 -openings file={book} {line}"
        theirs, ours = play_both(whole_line, book.parent)
        same_games = len([game for game in ours.games if game in theirs.games])
        output = "the same" if ours.lines == theirs.lines else "other"
        figure = f"{same_games} of {len(theirs.games)} games, {output} output"
        show(f"parity: {name}", figure, "all the same", ours[1:] == theirs[1:])
