"""The rules of light cycles. The setup is seat 0's start and then one quarter's obstacles, each
as `x,y`; turning them about the centre gives the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import ClassVar, Self

from arena.games.base import Game, SimultaneousState
from arena.games.drawing import Drawing
from arena.games.light_cycles import display
from arena.games.options import Option
from arena.games.outcome import Outcome

Cell = tuple[int, int]  # From the left, and from the top.
DIRECTIONS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
_OBSTACLE = "#"


def _cell(text: str) -> Cell:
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
        return 0

    def _turned(self, cell: Cell) -> list[Cell]:
        (x, y), last = cell, self.rules["size"] - 1
        return [(x, y), (last - y, x), (last - x, last - y), (y, last - x)]

    def deal(self, rng: Random) -> str:
        size = self.rules["size"]
        quarter = [(x, y) for x in range((size + 1) // 2) for y in range(size // 2)]
        quarter.sort(key=lambda _: rng.random())
        start = next(cell for cell in quarter if min(cell) > 0 and max(cell) < size // 2 - 1)
        starts = self._turned(start)
        clear = [(x, y) for x, y in quarter if all(abs(x - a) + abs(y - b) > 1 for a, b in starts)]
        return " ".join(f"{x},{y}" for x, y in (start, *clear[: self.rules["obstacles"]]))

    def start(self, setup: str) -> "Race":
        start, *obstacles = map(_cell, setup.split())
        heads = self._turned(start)[:: 2 if self.players == 2 else 1][: self.players]
        walls = {cell: _OBSTACLE for one in obstacles for cell in self._turned(one)}
        walls |= {head: str(seat) for seat, head in enumerate(heads)}
        return Race(self.rules["size"], walls, dict(enumerate(heads)), [0] * self.players)

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "Race":
        rows = enumerate(view["grid"].split("/"))
        walls = {(x, y): mark for y, row in rows for x, mark in enumerate(row) if mark != "."}
        heads = {one: _cell(text) for one, text in enumerate(view["heads"].split(";")) if text}
        return Race(self.rules["size"], walls, heads, list(map(int, view["points"].split(","))))


class Race(SimultaneousState):
    def __init__(
        self, size: int, walls: dict[Cell, str], heads: dict[int, Cell], points: list[int]
    ) -> None:
        self.size = size
        self.walls = walls  # `#`, or the seat that left it.
        self.heads = heads  # Of the seats that are still moving.
        self.points = points
        self._crashes: tuple[tuple[int, Cell, Cell], ...] = ()  # Who, from where and into what.

    def copy(self) -> Self:
        twin = copy(self)
        twin.walls, twin.points = dict(self.walls), self.points[:]
        return twin

    def is_free(self, cell: Cell) -> bool:
        return cell not in self.walls and 0 <= cell[0] < self.size and 0 <= cell[1] < self.size

    def exits(self, cell: Cell) -> dict[str, Cell]:
        """The free cells beside one, by move."""
        x, y = cell
        beside = {move: (x + east, y + south) for move, (east, south) in DIRECTIONS.items()}
        return {move: one for move, one in beside.items() if self.is_free(one)}

    def movers(self) -> list[int]:
        return list(self.heads)

    def legal_moves(self, seat: int) -> list[str]:  # type: ignore[override]
        return list(DIRECTIONS)

    def apply(self, moves: dict[int, str]) -> None:  # type: ignore[override]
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
                self.points[seat] += 1 + (len(self.heads) == 1)
            else:
                self._crashes += ((seat, before[seat], aim),)
        if len(self.heads) < 2:
            self.outcome = Outcome.from_points(self.points, "last-one" if self.heads else "crash")

    def _rows(self, marks: Mapping[Cell, str]) -> list[list[str]]:
        rows = [["."] * self.size for _ in range(self.size)]
        for (x, y), mark in marks.items():
            rows[y][x] = mark
        return rows

    def view(self, seat: int) -> dict[str, str]:
        heads = (",".join(map(str, self.heads.get(one, ()))) for one in range(len(self.points)))
        return {
            "grid": "/".join(map("".join, self._rows(self.walls))),
            "heads": ";".join(heads),
            "points": ",".join(map(str, self.points)),
        }

    def describe(self, seat: int | None) -> str:
        letters = {str(one): name[0].lower() for one, name in enumerate(LightCycles.seat_names)}
        marks = {cell: letters.get(mark, mark) for cell, mark in self.walls.items()}
        marks |= {head: marks[head].upper() for head in self.heads.values()}
        return "\n".join(map(" ".join, self._rows(marks)))

    def draw(self, seat: int | None) -> Drawing:
        return display.draw(self.size, self.walls, self.heads, self._crashes)
