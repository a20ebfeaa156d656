"""The geometry of the board. A set of squares is an int with one bit per square."""

from collections.abc import Iterator
from functools import cache

BLACK, WHITE = 0, 1


class Board:
    """Square `rank * size + file`, both from 0, is bit `1 << square`; a1 is bit 0."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.full = (1 << size * size) - 1
        self.names = [f"{chr(97 + file)}{rank + 1}" for rank in range(size) for file in range(size)]
        bottom = (1 << size) - 1
        left = self.full // bottom
        right = left << size - 1
        self.edges = ((bottom, bottom << size * (size - 1)), (left, right))  # By colour.
        self._not_left = self.full ^ left
        self._not_right = self.full ^ right
        self.around = {1 << square: self.spread(1 << square) for square in range(size * size)}

    def spread(self, squares: int) -> int:
        """`squares` and all their neighbours."""
        row = squares | (squares & self._not_right) << 1 | (squares & self._not_left) >> 1
        return (row | row << self.size | row >> self.size) & self.full

    def connected(self, seeds: int, discs: int) -> int:
        """Those of `discs` that are joined to one of `seeds`, which must be among them."""
        size, not_left, not_right = self.size, self._not_left, self._not_right
        while True:  # `spread` is written out: this is the inner loop of every search.
            row = seeds | (seeds & not_right) << 1 | (seeds & not_left) >> 1
            grown = (row | row << size | row >> size) & discs
            if grown == seeds:
                return seeds
            seeds = grown

    def distance(self, colour: int, own: int, other: int) -> int:
        """How many more discs `colour` must place for a chain; `size * size` if it is cut off."""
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
        while squares:
            lowest = squares & -squares
            yield lowest.bit_length() - 1
            squares ^= lowest


board_of = cache(Board)
