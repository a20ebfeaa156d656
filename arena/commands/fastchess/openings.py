"""This module prepares the book of `-openings`, and says which of its lines each encounter gets.

Scripts play many short matches from books of millions of lines. Reading all of one would take
seconds each time, so such a match gets an excerpt with only the lines that it will play.
"""

import re
import shutil
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arena.commands.fastchess.schedule import BookOrder
from arena.commands.fastchess.settings import Settings
from arena.common.errors import ArenaError
from arena.common.lines import LineError, line_numbers
from arena.common.pgn_reader import read_games
from arena.config.book import ALWAYS_CHECKED, MAX_BYTES

_SMALL_BYTES = 2**17  # A book of this size is checked whole, in a fraction of a second.


class Openings:
    """This is a match's book. Any stand-in for its file has the format as its extension."""

    def __init__(self, settings: Settings, scratch: Path) -> None:
        given = settings.openings
        self._original = path = Path(given["file"])
        if not path.is_file():
            raise ArenaError(f"-openings: there is no file {path}")
        self._suffix = f".{given['format']}" if "format" in given else path.suffix.lower()
        if self._suffix not in (".epd", ".pgn"):
            raise ArenaError(f"-openings: give format=epd or format=pgn for {path}")
        self._rounds, self._start = settings.rounds, given.get("start", 1)
        self._seed = settings.srand if given.get("order") == "random" else None
        self._excerpt: list[tuple[int, bytes]] = []  # Each of its openings, with its offset.
        self._whole_book: tuple[int, int] | None = None  # With an excerpt, the start and the size.
        self._stand_in = scratch / (path.name.removesuffix(self._suffix) + self._suffix)

    def prepare(self) -> Path:
        """Return the file to read: the book itself, a link or a copy, or an excerpt."""
        path = self._original
        if _SMALL_BYTES < path.stat().st_size <= MAX_BYTES and self._rounds <= ALWAYS_CHECKED:
            with suppress(LineError), path.open("rb") as file:  # The book's reader explains it.
                self._take_excerpt(file)
        if self._excerpt:
            self._stand_in.write_bytes(b"".join(text for _, text in self._excerpt))
        elif path.suffix == self._suffix:
            return path
        else:
            with suppress(OSError):  # Windows lets few users make links.
                self._stand_in.symlink_to(path.absolute())
            if not self._stand_in.exists():
                shutil.copyfile(path, self._stand_in)
        return self._stand_in

    def _take_excerpt(self, file: BinaryIO) -> None:
        offsets = array("I", _pgn_offsets(file) if self._suffix == ".pgn" else _epd_offsets(file))
        if (lines := len(offsets)) <= self._rounds:
            return
        offsets.append(self._original.stat().st_size)
        for line in map(self.order(lines).line_of, range(self._rounds)):
            file.seek(offsets[line])
            text = file.read(offsets[line + 1] - offsets[line]).removeprefix(b"\xef\xbb\xbf")
            self._excerpt.append((offsets[line], text + b"\n"))
        self._whole_book = self._start, lines
        self._start, self._seed = 1, None  # The excerpt is in the order of play.

    def order(self, lines: int) -> BookOrder:
        """Return the order of play for the prepared file, which has so many lines."""
        return BookOrder(lines, self._start, self._rounds, self._seed)

    def remark_on_start(self, lines: int) -> str | None:
        """Say so if `start=` is past the book's end. The prepared file has so many lines."""
        start, size = self._whole_book or (self._start, lines)
        if start <= size:
            return None
        return (
            f"-openings start={start} is past the end of {self._original.name}, so the count goes"
            f" round, and play starts at opening {(start - 1) % size + 1} of {size}"
        )

    @contextmanager
    def naming_original(self) -> Iterator[None]:
        """Make a mistake in the prepared file name its line in the user's own."""
        try:
            yield
        except ArenaError as error:
            place = re.match(rf"{re.escape(self._stand_in.name)}:(\d+)", str(error))
            if not place:
                raise
            number = self._original_line(int(place[1]))
            raise ArenaError(f"{self._original.name}:{number}{str(error)[place.end() :]}") from None

    def _original_line(self, number: int) -> int:
        for offset, text in self._excerpt:
            if number <= (length := text.count(b"\n")):
                return line_numbers(self._original, [offset])[offset] + number - 1
            number -= length
        return number


def _epd_offsets(file: BinaryIO) -> Iterator[int]:
    """Yield where each line starts that is neither blank nor a comment."""
    offset = 0
    for line in file:
        if line.lstrip()[:1] not in b"#;%/":
            yield offset
        offset += len(line)


def _pgn_offsets(file: BinaryIO) -> Iterator[int]:
    return (game.offset for game in read_games(file) if game.tags or game.moves)
