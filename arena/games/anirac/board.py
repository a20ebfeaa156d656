"""This module has the geometry of Anirac's board.

A set of squares is an int, with one bit for each square.
"""

from collections.abc import Iterator
from functools import cache

BLACK, WHITE = 0, 1


class Board:
    """A board of one size works on sets of its squares.

    Square `rank * size + file`, both from 0, is the bit `1 << square`, so a1 is bit 0.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.full = (1 << size * size) - 1  # The set of all squares.
        self.names = [f"{chr(97 + file)}{rank + 1}" for rank in range(size) for file in range(size)]
        bottom = (1 << size) - 1
        left = self.full // bottom
        right = left << size - 1
        top = bottom << size * (size - 1)
        self.edges = ((bottom, top), (left, right))  # The two edges that each colour must join.
        self._not_left = self.full ^ left
        self._not_right = self.full ^ right
        # This has each single square's `spread`, ready made.
        self.around = {1 << square: self.spread(1 << square) for square in range(size * size)}

    def spread(self, squares: int) -> int:
        """Return `squares` together with all their neighbours, diagonal ones too."""
        row = squares | (squares & self._not_right) << 1 | (squares & self._not_left) >> 1
        return (row | row << self.size | row >> self.size) & self.full

    def connected(self, seeds: int, discs: int) -> int:
        """Return the `discs` that are joined to one of `seeds`, which must be among them."""
        size, not_left, not_right = self.size, self._not_left, self._not_right
        while True:  # `spread` is written out: this is the inner loop of every search.
            row = seeds | (seeds & not_right) << 1 | (seeds & not_left) >> 1
            grown = (row | row << size | row >> size) & discs
            if grown == seeds:
                return seeds
            seeds = grown

    def distance(self, colour: int, own: int, other: int) -> int:
        """Return how many more discs `colour` must place for a chain.

        `own` has its discs, and `other` its opponent's. If it is cut off, this is `size * size`.
        """
        start, goal = self.edges[colour]
        reached = self.connected(own & start, own)
        placed = 0
        while not reached & goal:
            grown = (self.spread(reached) | start) & ~other
            if grown == reached:
                return self.size * self.size
            reached = self.connected(grown, grown | own)
            placed += 1
        return placed

    @staticmethod
    def squares(squares: int) -> Iterator[int]:
        """Yield the number of each square in a set, lowest first."""
        while squares:
            lowest = squares & -squares
            yield lowest.bit_length() - 1
            squares ^= lowest


board_of = cache(Board)
