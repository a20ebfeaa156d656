"""This module reads books of chess openings, in EPD or PGN.

A book is known by a hash of what these readers yield, so they leave each position and move as it is
written. `chess.Board` reads both when a line is checked or drawn.
"""

import re
from collections.abc import Iterator
from typing import BinaryIO

from arena.common.lines import LineError, read_lines
from arena.common.pgn_reader import Flaw, read_games
from arena.games.hooks import BookLine

_COUNTER = re.compile(r"\b(hmvc|fmvn) +(-?\d+)")  # EPD's operations for the two move counters.
_POSITION_FIELDS = 4


def _fen(line: str, *, has_bare_counters: bool = True) -> str:
    """Return a line of EPD or FEN as a full FEN, with both move counters and no operations."""
    words = line.replace(";", " ").split(None, 6)
    counters = []
    for word in words[_POSITION_FIELDS:6]:
        if not (has_bare_counters and word.removeprefix("-").isdigit()):
            break
        counters.append(word)
    if len(counters) < 2:
        operations = dict(_COUNTER.findall(line))
        counters += [operations.get("hmvc", "0"), operations.get("fmvn", "1")][len(counters) :]
    return " ".join([*words[:_POSITION_FIELDS], *counters])


def read_epd(file: BinaryIO, *, is_strict: bool = False) -> Iterator[BookLine]:
    """Yield each position from the file's present offset on, skipping blanks and comments.

    With `is_strict`, a line with a semicolon gets its move counters only from `hmvc` and `fmvn`.
    """
    for offset, line in read_lines(file):
        if (text := line.strip()) and text[0] not in "#;%/":
            yield offset, _fen(text, has_bare_counters=not (is_strict and ";" in text)), ()


def read_pgn(file: BinaryIO) -> Iterator[BookLine]:
    """Yield each game's moves from the file's present offset on, with its FEN if it has one."""
    for game in read_games(file):
        for flaw, offset in game.flaws.items():
            if flaw is not Flaw.QUOTED_GAME:  # The standard allows that.
                raise LineError(offset, f"there is {flaw.value}")
        fens = [value for name, value in game.tags.items() if name.upper() == "FEN"]
        if game.tags or game.moves:
            yield game.offset, _fen(fens[0]) if fens else "", game.moves


READERS = {".epd": read_epd, ".fen": read_epd, ".pgn": read_pgn}
