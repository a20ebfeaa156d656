"""Books of chess openings, in EPD or PGN."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from arena.common.pgn_reader import read_games

_LONGEST_LINE = 100_000
_COUNTER = re.compile(r"\b(hmvc|fmvn) (\d+)")


def _fen(line: str) -> str:
    """With both move counters, and without EPD's operations."""
    words = line.replace(";", " ").split(None, 6)
    if len(words) >= 6 and words[4].isdigit() and words[5].isdigit():
        return " ".join(words[:6])
    counters = dict(_COUNTER.findall(line)) if len(words) > 4 else {}
    return " ".join([*words[:4], counters.get("hmvc", "0"), counters.get("fmvn", "1")])


def read_epd(file: BinaryIO) -> Iterator[tuple[int, str | None, Sequence[str]]]:
    place = file.tell()
    while line := file.readline(_LONGEST_LINE):
        text = line.decode(errors="replace").lstrip("\ufeff \t\r\n")
        if text and text[0] not in "#;%/":
            yield place, _fen(text), ()
        place += len(line)


def read_pgn(file: BinaryIO) -> Iterator[tuple[int, str | None, Sequence[str]]]:
    for place, tags, moves in read_games(file):
        yield place, _fen(tags["FEN"]) if "FEN" in tags else "", moves


READERS = {".epd": read_epd, ".fen": read_epd, ".pgn": read_pgn}
