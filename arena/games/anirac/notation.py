"""The names of moves, and ready-made text for listing them quickly."""

from functools import cache
from operator import getitem

from arena.games.anirac.board import board_of

# Steps as (files, ranks). Each pair of neighbours is one step from its lower square.
_ORTHOGONAL = ((1, 0), (0, 1))
_DIAGONAL = ((1, 1), (-1, 1))


class Notation:
    def __init__(self, size: int, diagonal_flips: bool) -> None:
        board = board_of(size)
        self.size = size
        self.full = board.full
        self.diagonal_flips = diagonal_flips
        self.empty_view = "/".join(["." * size] * size).encode()
        self.view_index = [
            (size - 1 - square // size) * (size + 1) + square % size for square in range(size**2)
        ]
        # Lower-case spelling -> canonical name, the squares changed, and each of them by number.
        self.moves = {
            name: (name, 1 << square, square, -1) for square, name in enumerate(board.names)
        }
        # One field of bits for placements, then one for each direction of flip.
        self._field_bytes = (size * size + 7) // 8
        fields = [board.names]
        for step in _ORTHOGONAL + (_DIAGONAL if diagonal_flips else ()):
            fields.append([self._add_flip(square, *step) for square in range(size * size)])
        self._byte_texts = [
            _subset_texts(names[8 * byte : 8 * byte + 8])
            for names in fields
            for byte in range(self._field_bytes)
        ]

    def _add_flip(self, square: int, files: int, ranks: int) -> str:
        """Enter the flip one step from `square`. Returns its name, or "" if it leaves the board."""
        rank, file = divmod(square, self.size)
        if not (0 <= file + files < self.size and rank + ranks < self.size):
            return ""
        other = square + ranks * self.size + files
        first, second = (other, square) if files < 0 else (square, other)
        names = board_of(self.size).names
        name = f"{names[first]}-{names[second]}"
        move = (name, 1 << first | 1 << second, first, second)
        self.moves[name] = self.moves[f"{names[second]}-{names[first]}"] = move
        return name

    def list_moves(self, black: int, white: int) -> str:
        """Every placement and flip, each after a blank. Pairs that wrap round have no text."""
        size, width = self.size, 8 * self._field_bytes
        bits = 0
        if self.diagonal_flips:
            bits = (black & white >> size - 1 | white & black >> size - 1) << width
            bits = (bits | black & white >> size + 1 | white & black >> size + 1) << width
        bits = (bits | black & white >> size | white & black >> size) << width
        bits = (bits | black & white >> 1 | white & black >> 1) << width
        bits |= self.full ^ black ^ white
        texts = self._byte_texts
        return "".join(map(getitem, texts, bits.to_bytes(len(texts), "little")))


def _subset_texts(names: list[str]) -> list[str]:
    """For each value of a byte, the names of its set bits."""
    texts = [""]
    for name in names:
        word = name and f" {name}"
        texts += [text + word for text in texts]
    return texts


notation_of = cache(Notation)
