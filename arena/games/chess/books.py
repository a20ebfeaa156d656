"""This module reads books of chess openings, in EPD or PGN."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from arena.common.pgn_reader import read_games
from arena.games.hooks import BookLine

_LONGEST_LINE = 100_000
_COUNTER = re.compile(r"\b(hmvc|fmvn) (\d+)")  # EPD's operations for the two move counters.


def _fen(line: str) -> str:
    """Return a line of EPD or FEN as a full FEN, with both move counters and no operations."""
    words = line.replace(";", " ").split(None, 6)
    if len(words) >= 6 and words[4].isdigit() and words[5].isdigit():
        return " ".join(words[:6])
    counters = dict(_COUNTER.findall(line)) if len(words) > 4 else {}
    return " ".join([*words[:4], counters.get("hmvc", "0"), counters.get("fmvn", "1")])


def read_epd(file: BinaryIO) -> Iterator[BookLine]:
    """Yield each position from the file's present offset on, skipping blanks and comments."""
    offset = file.tell()
    while line := file.readline(_LONGEST_LINE):
        text = line.decode(errors="replace").lstrip("\ufeff \t\r\n")
        if text and text[0] not in "#;%/":
            yield offset, _fen(text), ()
        offset += len(line)


def read_pgn(file: BinaryIO) -> Iterator[BookLine]:
    """Yield each game's moves from the file's present offset on, with its FEN if it has one."""
    for offset, tags, moves in read_games(file):
        yield offset, _fen(tags["FEN"]) if "FEN" in tags else "", moves


READERS = {".epd": read_epd, ".fen": read_epd, ".pgn": read_pgn}
