"""This module has the geometry of a Go board.

A point is an int with one bit set, and a set of points is their sum. Each row has a spare bit at
its end, so that a shift never carries a point round to the next row.
"""

from collections.abc import Iterable, Iterator
from functools import cache

COLUMNS = "abcdefghjklmnopqrstuvwxyz"  # GTP has no i.


class GoBoard:
    """A board of one size works on sets of its points."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._width = size + 1
        self.places = {  # The column and the row of each point, both from 0.
            1 << row * self._width + column: (column, row)
            for row in range(size)
            for column in range(size)
        }
        self.points = {  # The point that has each name, such as d4.
            f"{COLUMNS[column]}{row + 1}": point for point, (column, row) in self.places.items()
        }
        self.full = sum(self.places)  # The set of all points.

    def beside(self, points: int) -> int:
        """Return the points that are next to one of `points`, along a line."""
        width = self._width
        return (points << 1 | points >> 1 | points << width | points >> width) & self.full

    def reach(self, start: int, within: int) -> int:
        """Return `start` and all the points of `within` that are joined to it through `within`."""
        while (grown := start | self.beside(start) & within) != start:
            start = grown
        return start

    def groups(self, stones: int, touching: int = -1) -> Iterator[int]:
        """Yield each connected group of `stones` that has a stone in `touching`, by default all."""
        remaining = stones & touching
        while remaining:
            lowest_stone = remaining & -remaining
            group = self.reach(lowest_stone, stones)
            yield group
            remaining &= ~group

    def names(self, points: int) -> list[str]:
        """Return the name of each point in a set."""
        return [name for name, point in self.points.items() if point & points]

    def points_named(self, names: Iterable[str]) -> int:
        """Return the set of the points that have these names. An empty name is skipped."""
        return sum(self.points[name] for name in names if name)

    def territory(self, friends: int, enemies: int) -> int:
        """Return the empty points that reach the stones in `friends`, and none in `enemies`."""
        empty = self.full & ~(friends | enemies)
        ours = self.reach(self.beside(friends) & empty, empty)
        theirs = self.reach(self.beside(enemies) & empty, empty)
        return ours & ~theirs


board_of = cache(GoBoard)
