"""A Go board's points. A set of them is an int, and each row has a spare bit at its end."""

from collections.abc import Iterator
from functools import cache

COLUMNS = "abcdefghjklmnopqrstuvwxyz"  # GTP has no i.


class Board:
    def __init__(self, size: int) -> None:
        self.size, self._width = size, size + 1
        self.places = {
            1 << row * self._width + column: (column, row)
            for row in range(size)
            for column in range(size)
        }
        self.points = {
            f"{COLUMNS[column]}{row + 1}": point for point, (column, row) in self.places.items()
        }
        self.full = sum(self.places)

    def beside(self, points: int) -> int:
        width = self._width
        return (points << 1 | points >> 1 | points << width | points >> width) & self.full

    def reach(self, start: int, within: int) -> int:
        while (more := start | self.beside(start) & within) != start:
            start = more
        return start

    def groups(self, stones: int, touching: int = -1) -> Iterator[int]:
        left = stones & touching
        while left:
            yield (group := self.reach(left & -left, stones))
            left &= ~group

    def names(self, points: int) -> list[str]:
        return [name for name, point in self.points.items() if point & points]

    def territory(self, own: int, other: int) -> int:
        """The empty points that reach only `own` stones."""
        empty = self.full & ~(own | other)
        ours, theirs = (self.reach(self.beside(stones) & empty, empty) for stones in (own, other))
        return ours & ~theirs


board_of = cache(Board)
