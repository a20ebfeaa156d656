"""The names of moves, and ready-made text for listing them quickly.

Each placement and each flip has a number, and a set of moves is an int with a bit for each.
For one colour, start from `all_placements` and toggle the moves that touch each of its discs.
Left are the placements on squares without such a disc, and the flips with exactly one. The
moves that are left for both colours are the legal ones.
"""

from collections.abc import Iterable
from functools import cache

from arena.games.anirac.board import board_of

# Steps as (files, ranks). Each pair of neighbours is one step from its first square.
_ORTHOGONAL = ((1, 0), (0, 1))
_DIAGONAL = ((1, 1), (1, -1))

# Some bytes of a set of moves, each with the text for each of its 256 values.
Pieces = tuple[tuple[int, list[str]], ...]
# Its name; the squares that it changes, as a set and as places in the view (a placement has no
# second); the moves that it toggles, as a set and as the pieces that hold them.
Move = tuple[str, int, int, int | None, int, Pieces]


class Notation:
    def __init__(self, size: int, diagonal_flips: bool) -> None:
        names, squares = board_of(size).names, range(size * size)
        self.diagonal_flips = diagonal_flips
        self.empty_view = "/".join(["." * size] * size).encode()
        in_view = [(size - 1 - n // size) * (size + 1) + n % size for n in squares]
        # Numbered square by square, so that the moves near one square lie in few bytes.
        numbered: list[tuple[int, ...]] = []
        for square in squares:
            numbered.append((square,))
            for files, ranks in _ORTHOGONAL + (_DIAGONAL if diagonal_flips else ()):
                if square % size + files < size and 0 <= square // size + ranks < size:
                    numbered.append((square, square + ranks * size + files))
        touching: list[set[int]] = [set() for _ in squares]
        for number, ends in enumerate(numbered):
            for square in ends:
                touching[square].add(number)
        self.all_placements = _as_set(n for n, ends in enumerate(numbered) if len(ends) == 1)

        self.moves: dict[str, Move] = {}
        spelt = ["-".join([names[square] for square in ends]) for ends in numbered]
        starts = range(0, len(spelt), 8)
        self.all_pieces = tuple(enumerate(_subset_texts(spelt[n : n + 8]) for n in starts))
        for name, ends in zip(spelt, numbered, strict=True):
            toggled, second = touching[ends[0]], None
            if len(ends) == 2:
                toggled, second = toggled ^ touching[ends[1]], in_view[ends[1]]
            pieces = tuple(self.all_pieces[byte] for byte in {number // 8 for number in toggled})
            move = (name, _as_set(ends), in_view[ends[0]], second, _as_set(toggled), pieces)
            self.moves[name] = self.moves["-".join(name.split("-")[::-1])] = move


def _as_set(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


def _subset_texts(names: list[str]) -> list[str]:
    texts = [""]
    for name in names:
        texts += [f"{text} {name}" for text in texts]
    return texts


notation_of = cache(Notation)
