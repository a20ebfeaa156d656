"""These are the rules of light cycles.

The setup is seat 0's start and then one quarter's obstacles, each as `x,y`. Turning them about the
centre gives the rest.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import ClassVar, Self

from arena.games.base import Game, SimultaneousState
from arena.games.drawing import Drawing
from arena.games.light_cycles import display
from arena.games.light_cycles.display import Cell
from arena.games.options import Option
from arena.games.outcome import Outcome

DIRECTIONS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
_OBSTACLE = "#"


def _cell(text: str) -> Cell:
    """Read a cell that is written as `x,y`."""
    x, y = text.split(",")
    return int(x), int(y)


class LightCycles(Game):
    """Ride on a grid and leave a wall. The last one moving wins."""

    name = "light-cycles"
    seats = (2, 3, 4)
    seat_names = ("Blue", "Orange", "Green", "Pink")
    plays_on = True
    move_help = "Type n, e, s or w."
    view_help = (
        "The view has grid (rows from the north, with / between), heads (x,y;x,y) and points."
    )
    options: ClassVar[Mapping[str, Option]] = {
        "size": Option(15, "cells along each side", low=7, high=50),
        "obstacles": Option(3, "obstacles in each quarter, as far as they fit", low=0, high=200),
    }

    @property
    def openings(self) -> int:
        """Start no game with random plies by default."""
        return 0

    def _turned(self, cell: Cell) -> list[Cell]:
        """Return a cell, and the three that quarter turns about the grid's centre take it to."""
        x, y = cell
        last = self.rules["size"] - 1
        return [(x, y), (last - y, x), (last - x, last - y), (y, last - x)]

    def deal(self, rng: Random) -> str:
        """Choose a start and obstacles in one quarter of the grid, as `x,y` words, start first."""
        size = self.rules["size"]
        quarter = [(x, y) for x in range((size + 1) // 2) for y in range(size // 2)]
        quarter.sort(key=lambda _: rng.random())  # Unlike `shuffle`, this repeats in any Python.
        start = next(cell for cell in quarter if min(cell) > 0 and max(cell) < size // 2 - 1)
        starts = self._turned(start)
        clear = [  # No obstacle may be on a start, or next to one.
            (x, y)
            for x, y in quarter
            if all(abs(x - start_x) + abs(y - start_y) > 1 for start_x, start_y in starts)
        ]
        return " ".join(f"{x},{y}" for x, y in (start, *clear[: self.rules["obstacles"]]))

    def start(self, setup: str) -> "Race":
        """Return the first position, with the setup's quarter turned to fill the whole grid."""
        start, *obstacles = map(_cell, setup.split())
        starts = self._turned(start)
        heads = starts[::2] if self.players == 2 else starts[: self.players]  # Two start opposite.
        walls = {cell: _OBSTACLE for obstacle in obstacles for cell in self._turned(obstacle)}
        walls |= {head: str(seat) for seat, head in enumerate(heads)}
        return Race(self.rules["size"], walls, dict(enumerate(heads)), [0] * self.players)

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "Race":
        """Rebuild the race for a search bot from its view, which hides nothing."""
        rows = enumerate(view["grid"].split("/"))
        walls = {(x, y): mark for y, row in rows for x, mark in enumerate(row) if mark != "."}
        heads = {rider: _cell(text) for rider, text in enumerate(view["heads"].split(";")) if text}
        return Race(self.rules["size"], walls, heads, list(map(int, view["points"].split(","))))


class Race(SimultaneousState):
    """A race is one game of light cycles in progress."""

    def __init__(
        self, size: int, walls: dict[Cell, str], heads: dict[int, Cell], points: list[int]
    ) -> None:
        self.size = size
        self.walls = walls  # The mark on each blocked cell: `#`, or the seat that left it.
        self.heads = heads  # The cell of each seat that is still moving.
        self.points = points  # The steps that each seat has survived, and 1 more for the winner.
        # A crash has its seat, the cell that it left, and the cell that it aimed for.
        self._crashes: tuple[tuple[int, Cell, Cell], ...] = ()

    def copy(self) -> Self:
        twin = copy(self)
        twin.walls = dict(self.walls)
        twin.points = self.points[:]
        return twin

    def is_free(self, cell: Cell) -> bool:
        """Say whether a cell is on the grid and has no wall."""
        return cell not in self.walls and 0 <= cell[0] < self.size and 0 <= cell[1] < self.size

    def exits(self, cell: Cell) -> dict[str, Cell]:
        """Return the free cells beside `cell`, by the move that leads to each."""
        x, y = cell
        beside = {move: (x + east, y + south) for move, (east, south) in DIRECTIONS.items()}
        return {move: aim for move, aim in beside.items() if self.is_free(aim)}

    def movers(self) -> list[int]:
        """Return the seats that have not crashed."""
        return list(self.heads)

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return list(DIRECTIONS)

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
        """Move all riders one cell. Any that meets a wall, the edge or another rider crashes."""
        before = self.heads
        aims = {
            seat: (x + DIRECTIONS[moves[seat]][0], y + DIRECTIONS[moves[seat]][1])
            for seat, (x, y) in before.items()
        }
        wanted = Counter(aims.values())
        self.heads = {
            seat: aim for seat, aim in aims.items() if self.is_free(aim) and wanted[aim] == 1
        }
        for seat, aim in aims.items():
            if self.is_free(aim):
                self.walls[aim] = str(seat) if seat in self.heads else _OBSTACLE
            if seat in self.heads:
                self.points[seat] += 2 if len(self.heads) == 1 else 1
            else:
                self._crashes += ((seat, before[seat], aim),)
        if len(self.heads) < 2:
            self.outcome = Outcome.from_points(self.points, "last-one" if self.heads else "crash")

    def _rows(self, marks: Mapping[Cell, str]) -> list[list[str]]:
        """Return the grid's rows from the top, with `marks` in their cells and `.` elsewhere."""
        rows = [["."] * self.size for _ in range(self.size)]
        for (x, y), mark in marks.items():
            rows[y][x] = mark
        return rows

    def view(self, seat: int) -> dict[str, str]:
        heads = (",".join(map(str, self.heads.get(rider, ()))) for rider in range(len(self.points)))
        return {
            "grid": "/".join(map("".join, self._rows(self.walls))),
            "heads": ";".join(heads),
            "points": ",".join(map(str, self.points)),
        }

    def describe(self, seat: int | None) -> str:
        """Return the grid with each seat's initial on its walls, in upper case at its head."""
        letters = {str(rider): name[0].lower() for rider, name in enumerate(LightCycles.seat_names)}
        marks = {cell: letters.get(mark, mark) for cell, mark in self.walls.items()}
        marks |= {head: marks[head].upper() for head in self.heads.values()}
        return "\n".join(map(" ".join, self._rows(marks)))

    def draw(self, seat: int | None) -> Drawing:
        return display.draw(self.size, self.walls, self.heads, self._crashes)
