"""This module reads a large text file by lines, each of which is known by its offset in bytes."""

from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from arena.common.errors import ArenaError

LONGEST_LINE = 100_000


class LineError(ArenaError):
    """The file has a mistake at `offset`. Whoever knows the file's name adds that and the line."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


def _by_bytes(file: BinaryIO) -> TextIOWrapper:
    """Return a file that ends lines at LF, CRLF or CR, and has one character for each byte."""
    return TextIOWrapper(file, encoding="latin-1", newline="")


def read_lines(file: BinaryIO) -> Iterator[tuple[int, str]]:
    """Yield the offset and the text of each line from the present one on, and close the file."""
    offset = file.tell()
    with _by_bytes(file) as text:
        while line := text.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                raise LineError(offset, f"the line is over the limit of {LONGEST_LINE:,} bytes")
            yield offset, line.encode("latin-1").decode(errors="replace").lstrip("\ufeff")
            offset += len(line)


def line_numbers(path: Path, offsets: Iterable[int]) -> dict[int, int]:
    """Return the number, from 1, of the line that holds the byte at each of `offsets`."""
    return line_numbers_in(path.open("rb"), offsets)


def line_numbers_in(file: BinaryIO, offsets: Iterable[int]) -> dict[int, int]:
    """Do the same as `line_numbers` for a file that is open at its start, and close the file."""
    numbers = {}
    number = 1
    position = 0
    last_byte = ""
    with _by_bytes(file) as text:
        for offset in sorted(offsets):
            while piece := text.read(min(LONGEST_LINE, offset - position)):
                number += piece.count("\n") + piece.count("\r") - (last_byte + piece).count("\r\n")
                position += len(piece)
                last_byte = piece[-1]
            numbers[offset] = number
    return numbers
