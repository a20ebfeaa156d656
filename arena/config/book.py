"""An opening book stays in its file, and only the offset of each line is kept in memory.

A line is one opening: a starting position, some moves, or both.
"""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256, shake_128
from math import gcd
from pathlib import Path
from random import Random
from time import perf_counter
from typing import BinaryIO

from arena.common.errors import ArenaError
from arena.common.lines import LineError, line_numbers, read_lines
from arena.common.text import shorten
from arena.games import Game, IllegalMove, steps
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.traits import traits_of
from arena.records.terms import BookId, Opening
from arena.records.tuning import FIRST_SEARCH_ROUND

MAX_BYTES = 2**32 - 1
# This many lines are checked when a book is read, and more while the time below lasts. The rest
# are checked as they are drawn.
ALWAYS_CHECKED = 10_000
_CHECKING_SECONDS = 1.0
_REPEATS_SOUGHT = 100_000  # Repeats are dropped only until this many lines have been seen.
_DEALS_TRIED = 200
_LINES_HASHED_AT_ONCE = 4096
_LINES_CACHED = 4096

_Stamp = tuple[int, int]  # A file's size and time of change, which show whether it was edited.


def _stamp_of(path: Path) -> _Stamp:
    """Return a file's size and time of change, which show later whether it was edited."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _lines_of_moves(file: BinaryIO) -> Iterator[tuple[int, str | None, Sequence[str]]]:
    """Yield the offset, setup and moves of each line of a plain book, which has no setups."""
    for offset, text in read_lines(file):
        if moves := " ".join(["", *text.split()]).partition(" #")[0].split():
            yield offset, None, moves


class _BookFile:
    """This parses a book's lines for one game, and checks that each can be played."""

    def __init__(self, path: Path, game: Game, plies: int | None, *, is_sequential: bool) -> None:
        self.path = path
        # In a sequential book a line's position matters, so every line keeps its place.
        self._repeats_sought = 0 if is_sequential else _REPEATS_SOUGHT
        self._cuts_finished_games = is_sequential and path.suffix.lower() == ".pgn"
        self._game = game
        self.plies = plies
        self._parse_lines = hooks_of(game).book_reader(path.suffix.lower()) or _lines_of_moves
        self._has_luck = bool(game.deal(Random(0))) or traits_of(game).has_chance

    @contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        """Open the file, and add its name and the line's number to any mistake found in it."""
        try:
            with self.path.open("rb") as file, blaming(self._game.name):
                yield file
        except LineError as error:
            number = line_numbers(self.path, [error.offset])[error.offset]
            raise ArenaError(f"{self.path.name}:{number}: {error}") from None

    def index(self) -> tuple[Sequence[int], str]:
        """Return the offset of each line that is kept, and a hash that ignores their layout."""
        with self._open() as file:
            if b"\0" in file.read(1000):
                raise ArenaError(
                    f"{self.path.name} is not plain text; unpack it, or save it as UTF-8"
                )
            file.seek(0)
            return self._index_lines(file)

    def _index_lines(self, file: BinaryIO) -> tuple[Sequence[int], str]:
        """Return each kept opening's offset, and a hash of all. Early lines are checked."""
        offsets = array("I")
        digest = sha256()
        unhashed: list[str] = []
        seen: set[int] = set()
        plies = self.plies
        deadline = perf_counter() + _CHECKING_SECONDS
        is_checking = True
        for offset, setup, moves in self._parse_lines(file):
            text = f"{setup}/{' '.join(moves[:plies])}" if moves else f"{setup}/"
            if len(seen) < self._repeats_sought:
                if (key := hash(text)) in seen:
                    continue
                seen.add(key)
            if is_checking:
                self._checked(offset, setup, moves)
                is_checking = len(offsets) < ALWAYS_CHECKED or perf_counter() < deadline
            offsets.append(offset)
            unhashed.append(text)
            if len(unhashed) == _LINES_HASHED_AT_ONCE:
                digest.update("\n".join([*unhashed, ""]).encode(errors="replace"))
                unhashed.clear()
        digest.update("\n".join(unhashed).encode(errors="replace"))
        return offsets, digest.hexdigest()[:24]

    def opening_at(self, offset: int) -> Opening:
        """Read and check the line that starts at `offset`."""
        with self._open() as file:
            file.seek(offset)
            return self._checked(*next(self._parse_lines(file)))

    def _checked(self, offset: int, setup: str | None, moves: Sequence[str]) -> Opening:
        """Return a line as an opening. Raise LineError if it is illegal.

        In a game with luck, a line without a setup need only be legal on some of the deals.
        """
        is_dealt = setup is None and self._has_luck
        for attempt in range(_DEALS_TRIED if is_dealt else 1):
            try:
                if setup is None:
                    tried_setup = self._game.deal(Random(attempt))
                else:
                    tried_setup = hooks_of(self._game).standard_setup(setup)
                played = self._play(tried_setup, b"%d" % attempt, moves[: self.plies])
            except ValueError as error:
                cause = str(error)
            else:
                return Opening(setup=None if is_dealt else tried_setup, moves=played)
        raise LineError(offset, shorten(cause, 300))

    def _play(self, setup: str, luck: bytes, texts: Sequence[str]) -> tuple[str, ...]:
        """Play moves as a book writes them, and return them as the game spells them.

        Raise ValueError if one is illegal, or if they end the game and cannot be cut before that.
        """
        played: list[str] = []
        state = steps.start(self._game, setup, luck)
        while len(played) < len(texts) and not state.outcome:
            seats = steps.movers(state)
            step_texts = texts[len(played) : len(played) + len(seats)]
            if len(step_texts) < len(seats):
                raise ValueError("it ends before every seat has made the turn's move")
            try:
                step = {
                    seat: hooks_of(self._game).move_from_text(state, text)
                    for seat, text in zip(seats, step_texts, strict=True)
                }
                played += steps.play(state, step).values()
            except IllegalMove as error:
                raise ValueError(
                    f"{shorten(' '.join(step_texts), 40)!r} cannot be played: {error}"
                ) from None
        if state.outcome and played and self._cuts_finished_games:
            return tuple(played[:-1])
        if state.outcome:
            raise ValueError(f"the game is already over ({state.outcome.ending})")
        return tuple(played)


class Book:
    """This is an opening book that `read_book` has indexed. It gives each round its line."""

    def __init__(self, file: _BookFile, stamp: _Stamp, offsets: Sequence[int], id: BookId) -> None:
        self.id = id
        self.path, self.plies = file.path, file.plies
        self._file = file
        self._stamp = stamp
        self._offsets = offsets
        self._line_at = lru_cache(maxsize=_LINES_CACHED)(self._read_line)

    def _read_line(self, index: int) -> Opening:
        """Read a line from the file. Raise ArenaError if it was edited after being indexed."""
        path = self._file.path
        if _stamp_of(path) != self._stamp:
            raise ArenaError(f"the book {path.name} has changed; run the command again")
        return self._file.opening_at(self._offsets[index])

    def line_for(self, secret: bytes, round_number: int) -> Opening:
        """Return the opening for a round of the table whose `book_secret` this is.

        A table goes through the whole book before it starts again.
        """
        size = len(self._offsets)
        skipped = self.id.start - 1 if self.id.start else 0
        if self.id.is_sequential:
            if round_number >= FIRST_SEARCH_ROUND:  # The final test needs lines that are fresh.
                round_number += size // 2 - FIRST_SEARCH_ROUND
            return self._line_at((skipped + round_number) % size)
        cycle, turn = divmod(skipped + round_number, size)
        noise = shake_128(b"%bbook %d" % (secret, cycle)).digest(16)
        start = int.from_bytes(noise[:8])
        stride = int.from_bytes(noise[8:]) % size
        while gcd(stride, size) != 1:  # Only such a stride visits every line.
            stride += 1
        return self._line_at((start + turn * stride) % size)


def read_book(
    path: Path,
    game: Game,
    plies: int | None,
    *,
    is_sequential: bool = False,
    start: int | None = None,
) -> Book:
    """Index a book, with each line cut to at most `plies` moves. `BookId` explains the keywords.

    Raise ArenaError if the file is unreadable or empty, or has a line that cannot be played.
    """
    file = _BookFile(path, game, plies, is_sequential=is_sequential)
    try:
        stamp = _stamp_of(path)
        if path.stat().st_size > MAX_BYTES:
            raise ArenaError(f"{path.name} is over the limit of 4 GB")
        offsets, digest = file.index()
    except OSError as error:
        raise ArenaError(f"cannot read the book {path.name}: {error.strerror}") from None
    if not offsets:
        raise ArenaError(f"{path.name} holds no opening")
    if is_sequential:
        start = start or 1
    return Book(file, stamp, offsets, BookId(digest, len(offsets), is_sequential, start))
