"""The rules of Go: no suicide, positional superko and area scoring.

A game starts with an empty setup. Its record's lists the stones that were agreed to be dead.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import ClassVar, Self

from arena.games.base import Game, IllegalMove, State
from arena.games.drawing import Drawing
from arena.games.go import display
from arena.games.go.board import COLUMNS, Board, board_of
from arena.games.hooks import Hooks, hooks_for
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.records.games import ADJUDICATED

_MOST_MOVES_A_POINT = 20


class Go(Game):
    """Go, for GTP engines and for any other bot."""

    name = "go"
    seat_names = ("Black", "White")
    move_help = "A move is a point such as d4, or pass. There is no column i."
    view_help = "The view has board (rows from the top, with / between), last and passes."
    options: ClassVar[Mapping[str, Option]] = {
        "size": Option(19, "lines on each side", low=2, high=25),
        "komi": Option(7.5, "added to White's area", low=-625, high=625),
    }

    def start(self, setup: str) -> "GoState":
        board = board_of(self.rules["size"])
        return GoState(
            board, self.rules["komi"], sum(board.points[name] for name in setup.split(",") if name)
        )

    def setup_to_store(self, setup: str, state: State) -> str:
        assert isinstance(state, GoState)
        return ",".join(state.board.names(state.dead))


@hooks_for(Go)
class GoHooks(Hooks):
    """These hooks let engines agree on which stones are dead."""

    engine_protocol = "gtp"
    asks_for_opinions = True

    def outcome_from_opinions(self, state: State, opinions: Sequence[str | None]) -> Outcome | None:
        assert isinstance(state, GoState)
        first, second = (None if text is None else set(text.lower().split()) for text in opinions)
        stones = state.board.names(state.stones[0] | state.stones[1])
        if first and first == second and first <= set(stones) and state.passes == 2:
            state.dead = sum(state.board.points[name] for name in first)
            state.count("score")
        return state.outcome


class GoState(State):
    def __init__(self, board: Board, komi: float, dead: int) -> None:
        self.board, self.komi, self.dead = board, komi, dead
        self.stones = (0, 0)  # By seat.
        self.last = ""
        self.passes = self.plies = 0
        self._seen = {self.stones}

    def copy(self) -> Self:
        twin = copy(self)
        twin._seen = set(self._seen)
        return twin

    def _by_seat(self, own: int, other: int) -> tuple[int, int]:
        return (other, own) if self.seat else (own, other)

    def legal_moves(self) -> list[str]:
        if self.outcome:
            return []
        board, own, other = self.board, self.stones[self.seat], self.stones[1 - self.seat]
        empty = board.full & ~(own | other)
        captures: dict[int, int] = {}
        for group in board.groups(other):
            if (liberties := board.beside(group) & empty).bit_count() == 1:
                captures[liberties] = captures.get(liberties, 0) | group
        safe = board.beside(empty) | sum(captures)
        for group in board.groups(own):
            if (liberties := board.beside(group) & empty).bit_count() > 1:
                safe |= liberties
        safe &= empty
        return [
            name
            for name, point in board.points.items()
            if point & safe
            and self._by_seat(own | point, other & ~captures.get(point, 0)) not in self._seen
        ] + ["pass"]

    def _after(self, move: str) -> tuple[int, int]:
        board, own, other = self.board, self.stones[self.seat], self.stones[1 - self.seat]
        if not (point := board.points.get(move)):
            raise IllegalMove(
                f"a move is pass, or a point from a1 to {COLUMNS[board.size - 1]}{board.size},"
                " with no column i"
            )
        if point & (own | other):
            raise IllegalMove("the point is taken")
        own |= point
        empty = board.full & ~(own | other)
        other -= sum(
            group
            for group in board.groups(other, board.beside(point))
            if not board.beside(group) & empty
        )
        if not board.beside(board.reach(point, own)) & ~(own | other):
            raise IllegalMove("it is suicide")
        if (stones := self._by_seat(own, other)) in self._seen:
            raise IllegalMove("it repeats an earlier position")
        return stones

    def play(self, move: str) -> str:
        if self.outcome:
            raise IllegalMove("the game is over")
        if (move := move.lower()) != "pass":
            self.stones = self._after(move)
            self._seen.add(self.stones)
        self.passes = self.passes + 1 if move == "pass" else 0
        self.seat, self.last, self.plies = 1 - self.seat, move, self.plies + 1
        if self.passes == 2:
            self.count("score")
        elif self.plies >= _MOST_MOVES_A_POINT * self.board.size**2:
            self.count(ADJUDICATED)
        return move

    def areas(self) -> tuple[int, int]:
        """Each seat's living stones and its territory."""
        black, white = (stones & ~self.dead for stones in self.stones)
        return black | self.board.territory(black, white), white | self.board.territory(
            white, black
        )

    def lead(self) -> float:
        """Black's."""
        black, white = self.areas()
        return black.bit_count() - white.bit_count() - self.komi

    def count(self, ending: str) -> None:
        lead = self.lead()
        self.outcome = Outcome.win(int(lead < 0), 2, ending) if lead else Outcome.draw(2, ending)

    def _rows(self) -> list[str]:
        (black, white), size = self.stones, self.board.size
        marks = "".join(
            "B" if point & black else "W" if point & white else "." for point in self.board.places
        )
        return [marks[row * size : (row + 1) * size] for row in reversed(range(size))]

    def view(self, seat: int) -> dict[str, str]:
        return {"board": "/".join(self._rows()), "last": self.last, "passes": str(self.passes)}

    def _result(self) -> str:
        lead = self.lead()
        return f"{'Black' if lead > 0 else 'White'} leads by {abs(lead):g}" if lead else "Level"

    def describe(self, seat: int | None) -> str:
        size = self.board.size
        lines = [f"{size - number:2} {' '.join(row)}" for number, row in enumerate(self._rows())]
        return "\n".join(
            [*lines, f"   {' '.join(COLUMNS[:size])}", *([self._result()] if self.outcome else [])]
        )

    def draw(self, seat: int | None) -> Drawing:
        areas, caption = (
            (self.areas(), self._result()) if self.outcome else ((0, 0), f"Komi {self.komi:g}")
        )
        return display.draw(
            self.board, self.stones, self.board.points.get(self.last), areas, caption
        )
