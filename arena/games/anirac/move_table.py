"""The move table names every move on a board, and has ready-made text for listing them quickly.

Each placement and each flip has a number, and a set of moves is an int with a bit for each.
For one colour, start from `all_placements` and toggle the moves that touch each of its discs.
That leaves the placements on squares without such a disc, and the flips with exactly one. The
moves that are left for both colours are the legal ones.
"""

from collections.abc import Iterable
from functools import cache

from arena.games.anirac.board import board_of

# These steps are (files, ranks). Each pair of neighbours is one step from its first square.
_ORTHOGONAL = ((1, 0), (0, 1))
_DIAGONAL = ((1, 1), (1, -1))

# A chunk is a run of eight moves, which take up one byte of a set of moves. It has that byte's
# index, and the text that lists the moves for each of the byte's 256 values.
Chunks = tuple[tuple[int, list[str]], ...]
# A move is a plain tuple, since that is quickest to unpack. In order, it has:
# - its name;
# - the set of squares that it changes;
# - its first square's offset in the view, and its second's, which is None for a placement;
# - the set of moves that it toggles, and the chunks that hold those.
Move = tuple[str, int, int, int | None, int, Chunks]


class MoveTable:
    """This holds all that can be worked out in advance about the moves on one kind of board."""

    def __init__(self, size: int, diagonal_flips: bool) -> None:
        """Number the moves, and work out the text that lists them and what each one changes."""
        self.diagonal_flips = diagonal_flips
        self.empty_view = "/".join(["." * size] * size).encode()
        squares = range(size * size)
        # These are the squares' indices in the view, which has the top rank first.
        offsets = [(size - 1 - square // size) * (size + 1) + square % size for square in squares]
        move_squares = _squares_of_each_move(size, diagonal_flips)
        moves_touching: list[set[int]] = [set() for _ in squares]
        for number, ends in enumerate(move_squares):
            for square in ends:
                moves_touching[square].add(number)
        self.all_placements = _as_set(
            number for number, ends in enumerate(move_squares) if len(ends) == 1
        )

        square_names = board_of(size).names
        names = ["-".join([square_names[square] for square in ends]) for ends in move_squares]
        # A set of moves is an int with a bit for each, so each of its bytes covers a chunk of eight
        # moves. The text for every subset of a chunk is made here, to be looked up by that byte.
        names_by_chunk = (names[first : first + 8] for first in range(0, len(names), 8))
        self.all_chunks = tuple(enumerate(map(_subset_texts, names_by_chunk)))

        self.moves: dict[str, Move] = {}  # A flip is here under both orders of its squares.
        for name, ends in zip(names, move_squares, strict=True):
            # Playing this move toggles each move that touches exactly one of its squares: a colour
            # whose discs change there then allows that move if it did not, and the reverse.
            toggled_moves = moves_touching[ends[0]]
            second = None
            if len(ends) == 2:
                toggled_moves = toggled_moves ^ moves_touching[ends[1]]
                second = offsets[ends[1]]
            changed_bytes = {number // 8 for number in toggled_moves}
            chunks = tuple(self.all_chunks[byte] for byte in changed_bytes)
            move = (name, _as_set(ends), offsets[ends[0]], second, _as_set(toggled_moves), chunks)
            self.moves[name] = self.moves["-".join(name.split("-")[::-1])] = move


def _squares_of_each_move(size: int, diagonal_flips: bool) -> list[tuple[int, ...]]:
    """Return the one square of each placement and the two of each flip, by the move's number.

    Moves are numbered square by square, so that those near one square lie in few bytes.
    """
    directions = _ORTHOGONAL + _DIAGONAL if diagonal_flips else _ORTHOGONAL
    moves: list[tuple[int, ...]] = []
    for square in range(size * size):
        moves.append((square,))
        for files, ranks in directions:
            if square % size + files < size and 0 <= square // size + ranks < size:
                moves.append((square, square + ranks * size + files))
    return moves


def _as_set(numbers: Iterable[int]) -> int:
    """Return the int that has a bit set for each of `numbers`."""
    return sum(1 << number for number in numbers)


def _subset_texts(names: list[str]) -> list[str]:
    """Return the text that lists each subset of `names`, indexed by that subset's bits."""
    texts = [""]
    for name in names:
        texts += [f"{text} {name}" for text in texts]
    return texts


move_table_of = cache(MoveTable)
