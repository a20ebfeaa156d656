"""These are the rules of light cycles.

The setup is seat 0's start and then one quarter's obstacles, each as `x,y`. Turning them about the
centre gives the rest.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import ClassVar, Self

from arena.common.text import listed
from arena.games.base import Game, SimultaneousState, State
from arena.games.drawing import Drawing
from arena.games.hooks import Hooks, hooks_for
from arena.games.light_cycles import display, rulebook
from arena.games.light_cycles.display import Cell
from arena.games.options import Option
from arena.games.outcome import Outcome

DIRECTIONS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
_COMPASS = {"n": "north", "e": "east", "s": "south", "w": "west"}
_OBSTACLE = "#"


def _cell(text: str) -> Cell:
    """Read a cell that is written as `x,y`."""
    x, y = text.split(",")
    return int(x), int(y)


def _aims(heads: Mapping[int, Cell], moves: Mapping[int, str]) -> dict[int, Cell]:
    """Return the cell that each rider's move leads to."""
    return {
        seat: (x + DIRECTIONS[moves[seat]][0], y + DIRECTIONS[moves[seat]][1])
        for seat, (x, y) in heads.items()
    }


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


@hooks_for(LightCycles)
class LightCyclesHooks(Hooks):
    """These hooks say who crashed, and into what."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        if game.players == 2:  # With more riders, the number of moves in a turn falls.
            self.move_noun, self.plies_in_a_move = "turn", 2

    def rules_in_words(self) -> list[str]:
        return rulebook.paragraphs(self.game)

    def tell_move(self, state: State, seat: int, moves: Mapping[int, str]) -> str:
        if not (isinstance(state, Race) and set(moves.values()) <= set(DIRECTIONS)):
            return super().tell_move(state, seat, moves)
        ride = f"goes {_COMPASS[moves[seat]]}"
        if obstruction := self._obstruction(state, seat, moves):
            after = state.copy()
            after.play(dict(moves))
            if seat not in after.heads:  # A variant of the game may let the rider through.
                return f"{ride} and crashes into {obstruction}"
        return ride

    def _obstruction(self, race: "Race", seat: int, moves: Mapping[int, str]) -> str:
        """Name what is in a rider's way in the coming step, or return "" if nothing is."""
        aims = _aims(race.heads, moves)
        aim = aims.pop(seat)
        if race.is_free(aim):
            rivals = [self.game.seat_name(rival) for rival in aims if aims[rival] == aim]
            return listed(rivals) if rivals else ""
        walls = {
            str(rider): f"{self.game.seat_name(rider)}'s wall" for rider in range(self.game.players)
        }
        walls[str(seat)] = "its own wall"
        return walls.get(race.walls[aim], "an obstacle") if aim in race.walls else "the edge"

    def tell_ending(self, state: State, ending: str) -> str:
        """Name the riders whose crash ended the race."""
        if not (isinstance(state, Race) and state._crashes and ending in ("last-one", "crash")):
            return super().tell_ending(state, ending)
        # Riders that crash in one step have survived equally long, and so have equal points.
        survived = {seat: state.points[seat] for seat, _, _ in state._crashes}
        last = [seat for seat, steps in survived.items() if steps == max(survived.values())]
        riders = listed(map(self.game.seat_name, last))
        return f"when {riders} crashed{' in the same turn' if len(last) > 1 else ''}"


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
        aims = _aims(before, moves)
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
