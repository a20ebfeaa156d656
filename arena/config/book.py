"""A book of openings. Only where each line starts is kept, so one of millions takes little room."""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256, shake_128
from math import gcd
from pathlib import Path
from random import Random
from time import monotonic
from typing import BinaryIO

from arena.common.errors import ArenaError
from arena.common.text import shorten
from arena.games import Game, IllegalMove, steps
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.traits import traits_of
from arena.records.terms import BookId, Opening

MAX_BYTES = 2**32 - 1
ALWAYS_CHECKED = 10_000  # Lines. The rest are checked for a while, and then as they are drawn.
_CHECKING_SECONDS = 1.0
_REPEATS_SOUGHT = 100_000
_DEALS_TRIED = 200
_LINES_HASHED_AT_ONCE = 4096
_LONGEST_LINE = 100_000


def _lines_of_moves(file: BinaryIO) -> Iterator[tuple[int, str | None, Sequence[str]]]:
    place = file.tell()
    while line := file.readline(_LONGEST_LINE):
        text = line.decode("utf-8-sig", "replace")
        if moves := f" {text}".partition(" #")[0].split():
            yield place, None, moves
        place += len(line)


class Book:
    """Raises ArenaError, with the line, for an opening that cannot be played."""

    def __init__(self, path: Path, game: Game, plies: int | None) -> None:
        self._path, self._game, self._plies = path, game, plies
        self._read = hooks_of(game).book_reader(path.suffix.lower()) or _lines_of_moves
        self._places = array("I")
        self._line_at = lru_cache(maxsize=4096)(self._fetch)
        self._has_luck = bool(game.deal(Random(0))) or traits_of(game).has_chance
        try:
            self._stamp = self._look()
            if self._stamp[0] > MAX_BYTES:
                raise ArenaError(f"{path.name} is over the limit of 4 GB")
            with path.open("rb") as file, blaming(game.name):
                if b"\0" in file.read(1000):
                    raise ArenaError(
                        f"{path.name} is not plain text; unpack it, or save it as UTF-8"
                    )
                file.seek(0)
                self.id = BookId(self._index(file), len(self._places))
        except OSError as error:
            raise ArenaError(f"cannot read the book {path.name}: {error.strerror}") from None
        if not self._places:
            raise ArenaError(f"{path.name} holds no opening")

    def _look(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def _index(self, file: BinaryIO) -> str:
        digest, unhashed, seen = sha256(), list[str](), set[int]()
        places, plies, deadline, is_checking = (
            self._places,
            self._plies,
            monotonic() + _CHECKING_SECONDS,
            True,
        )
        for place, setup, moves in self._read(file):
            text = f"{setup}/{' '.join(moves[:plies])}" if moves else f"{setup}/"
            if len(seen) < _REPEATS_SOUGHT:
                if (key := hash(text)) in seen:
                    continue
                seen.add(key)
            if is_checking:
                self._checked(place, setup, moves)
                is_checking = len(places) < ALWAYS_CHECKED or monotonic() < deadline
            places.append(place)
            unhashed.append(text)
            if len(unhashed) == _LINES_HASHED_AT_ONCE:
                digest.update("\n".join([*unhashed, ""]).encode(errors="replace"))
                unhashed.clear()
        digest.update("\n".join(unhashed).encode(errors="replace"))
        return digest.hexdigest()[:24]

    def _checked(self, place: int, setup: str | None, moves: Sequence[str]) -> Opening:
        is_dealt = setup is None and self._has_luck
        for attempt in range(_DEALS_TRIED if is_dealt else 1):
            try:
                dealt = self._game.deal(Random(attempt)) if setup is None else setup
                played = self._play(dealt, b"%d" % attempt, moves[: self._plies])
            except ValueError as error:
                cause = str(error)
            else:
                return Opening(None if is_dealt else dealt, played)
        with self._path.open("rb") as file:
            line = 1 + sum(
                file.read(min(2**20, place - at)).count(b"\n") for at in range(0, place, 2**20)
            )
        raise ArenaError(f"{self._path.name}:{line}: {cause}")

    def _play(self, setup: str, luck: bytes, texts: Sequence[str]) -> tuple[str, ...]:
        game, played = self._game, list[str]()
        state = steps.start(game, setup, luck)
        while len(played) < len(texts) and not state.outcome:
            seats = steps.movers(state)
            if len(some := texts[len(played) : len(played) + len(seats)]) < len(seats):
                raise ValueError("it ends before every seat has made the turn's move")
            try:
                step = {
                    seat: hooks_of(game).move_from_text(state, text)
                    for seat, text in zip(seats, some, strict=True)
                }
                played += steps.play(state, step).values()
            except IllegalMove as error:
                raise ValueError(
                    f"{shorten(' '.join(some), 40)!r} cannot be played: {error}"
                ) from None
        if state.outcome:
            raise ValueError(f"the game is already over ({state.outcome.ending})")
        return tuple(played)

    def _fetch(self, index: int) -> Opening:
        if self._look() != self._stamp:
            raise ArenaError(f"the book {self._path.name} has changed; run the command again")
        with self._path.open("rb") as file, blaming(self._game.name):
            file.seek(self._places[index])
            return self._checked(*next(self._read(file)))

    def line_for(self, secret: bytes, round_number: int) -> Opening:
        """A table goes through the whole book, in an order of its own, before it starts again."""
        size = len(self._places)
        cycle, turn = divmod(round_number, size)
        noise = shake_128(b"%bbook %d" % (secret, cycle)).digest(16)
        start, stride = int.from_bytes(noise[:8]), int.from_bytes(noise[8:]) % size
        while gcd(stride, size) != 1:
            stride += 1
        return self._line_at((start + turn * stride) % size)
