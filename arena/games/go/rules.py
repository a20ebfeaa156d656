"""These are the rules of Go: no suicide, positional superko and area scoring.

A game starts with an empty setup. The stored setup lists the stones that were agreed to be dead,
or records a `Dispute` about them.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import ClassVar, Self

from arena.games.base import Game, IllegalMove, State
from arena.games.drawing import Drawing
from arena.games.go import display, rulebook
from arena.games.go.board import COLUMNS, GoBoard, board_of
from arena.games.go.disputes import Dispute
from arena.games.hooks import Hooks, hooks_for
from arena.games.options import Option
from arena.games.outcome import Outcome
from arena.records.games import ADJUDICATED

_MOST_MOVES_A_POINT = 20  # A game is scored as it stands after this many moves for each point.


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
        """Return the empty board. A stored `setup` names the stones that are dead at the end."""
        board = board_of(self.rules["size"])
        agreed = "" if Dispute.from_setup(setup) else setup
        return GoState(board, self.rules["komi"], board.points_named(agreed.split(",")))

    def setup_to_store(self, setup: str, state: State) -> str:
        """Return the names of the stones agreed to be dead, so that a replay scores the same.

        If the players did not agree, return their dispute instead.
        """
        assert isinstance(state, GoState)
        if state.dispute:
            return state.dispute.to_setup()
        return ",".join(state.board.names(state.dead))


@hooks_for(Go)
class GoHooks(Hooks):
    """These hooks let engines agree on which stones are dead."""

    engine_protocol = "gtp"
    asks_for_opinions = True

    def rules_in_words(self) -> list[str]:
        return rulebook.paragraphs(self.game)

    def tell_move(self, state: State, seat: int, moves: Mapping[int, str]) -> str:
        return "passes" if moves[seat] == "pass" else super().tell_move(state, seat, moves)

    def tell_ending(self, state: State, ending: str) -> str:
        """Give the margin, and say so if the game was counted because it was too long."""
        assert isinstance(state, GoState)
        lead = abs(state.lead())
        margin = f"by {lead:g} point{'' if lead == 1 else 's'}" if lead else "on points"
        if ending == ADJUDICATED:
            return f"{margin}, counted as the board stood at the limit of {state.plies:,} moves"
        return margin

    def outcome_from_opinions(self, state: State, opinions: Sequence[str | None]) -> Outcome | None:
        """Score the game again without the dead stones, if both seats name the same ones.

        If their lists differ, no stone is removed, and the state keeps their dispute.
        """
        assert isinstance(state, GoState)
        claims = [state.stones_in(opinion) for opinion in opinions]
        if state.passes != 2 or not any(claims):
            return state.outcome
        if claims[0] and claims[0] == claims[1]:
            state.dead = claims[0]
            state.count("score")
        else:
            names = (None if claim is None else tuple(state.board.names(claim)) for claim in claims)
            is_decisive = any(
                state.outcome_without(claim) != state.outcome for claim in claims if claim
            )
            state.dispute = Dispute(claims=tuple(names), is_decisive=is_decisive)
        return state.outcome


class GoState(State):
    """This is a position of Go. Seat 0 is Black, and sets of points are as `GoBoard` has them."""

    def __init__(self, board: GoBoard, komi: float, dead: int) -> None:
        self.board = board
        self.komi = komi
        self.dead = dead  # The stones that are left out when the game is scored.
        self.dispute: Dispute | None = None
        self.stones = (0, 0)  # The stones of each seat.
        self.last = ""  # The name of the last move.
        self.passes = 0  # The number of passes since the last stone.
        self.plies = 0
        self._seen = {self.stones}  # Every position so far, none of which may come back.

    def copy(self) -> Self:
        twin = copy(self)
        twin._seen = set(self._seen)
        return twin

    def _by_seat(self, friends: int, enemies: int) -> tuple[int, int]:
        """Return the mover's stones and its opponent's in the order of their seats."""
        return (enemies, friends) if self.seat else (friends, enemies)

    def legal_moves(self) -> list[str]:
        """Return `pass` and each empty point that is not suicide and repeats no position."""
        if self.outcome:
            return []
        board = self.board
        friends = self.stones[self.seat]
        enemies = self.stones[1 - self.seat]
        empty = board.full & ~(friends | enemies)
        captures: dict[int, int] = {}  # The stones that a move on each point would capture.
        for group in board.groups(enemies):
            if (liberties := board.beside(group) & empty).bit_count() == 1:
                captures[liberties] = captures.get(liberties, 0) | group
        # A move is not suicide if it has a liberty, captures, or joins a group with one to spare.
        safe = board.beside(empty) | sum(captures)
        for group in board.groups(friends):
            if (liberties := board.beside(group) & empty).bit_count() > 1:
                safe |= liberties
        safe &= empty
        return [
            name
            for name, point in board.points.items()
            if point & safe
            and self._by_seat(friends | point, enemies & ~captures.get(point, 0)) not in self._seen
        ] + ["pass"]

    def _stones_after(self, move: str) -> tuple[int, int]:
        """Return each seat's stones after the mover plays on a point, or raise IllegalMove."""
        board = self.board
        friends = self.stones[self.seat]
        enemies = self.stones[1 - self.seat]
        if not (point := board.points.get(move)):
            raise IllegalMove(
                f"a move is pass, or a point from a1 to {COLUMNS[board.size - 1]}{board.size},"
                " with no column i"
            )
        if point & (friends | enemies):
            raise IllegalMove("the point is taken")
        friends |= point
        empty = board.full & ~(friends | enemies)
        enemies -= sum(
            group
            for group in board.groups(enemies, board.beside(point))
            if not board.beside(group) & empty
        )
        if not board.beside(board.reach(point, friends)) & ~(friends | enemies):
            raise IllegalMove("it is suicide")
        if (stones := self._by_seat(friends, enemies)) in self._seen:
            raise IllegalMove("it repeats an earlier position")
        return stones

    def play(self, move: str) -> str:
        if self.outcome:
            raise IllegalMove("the game is over")
        if (move := move.lower()) != "pass":
            self.stones = self._stones_after(move)
            self._seen.add(self.stones)
        self.passes = self.passes + 1 if move == "pass" else 0
        self.seat = 1 - self.seat
        self.last = move
        self.plies += 1
        if self.passes == 2:
            self.count("score")
        elif self.plies >= _MOST_MOVES_A_POINT * self.board.size**2:
            self.count(ADJUDICATED)
        return move

    def areas(self) -> tuple[int, int]:
        """Return each seat's area: the set of its living stones and its territory."""
        black, white = (stones & ~self.dead for stones in self.stones)
        territory = self.board.territory
        return black | territory(black, white), white | territory(white, black)

    def lead(self) -> float:
        """Return the points by which Black leads after komi, which are negative if White does."""
        black, white = self.areas()
        return black.bit_count() - white.bit_count() - self.komi

    def count(self, ending: str) -> None:
        """Score the position as it stands, and set `outcome` with this `ending`."""
        lead = self.lead()
        self.outcome = Outcome.win(int(lead < 0), 2, ending) if lead else Outcome.draw(2, ending)

    def stones_in(self, opinion: str | None) -> int | None:
        """Return the stones that a player lists, or None if its text is not a list of stones."""
        if opinion is None:
            return None
        names = set(opinion.lower().split())
        stones = self.board.names(self.stones[0] | self.stones[1])
        return self.board.points_named(names) if names.issubset(stones) else None

    def outcome_without(self, dead: int) -> Outcome | None:
        """Return the outcome that scoring would give if these stones were dead."""
        twin = copy(self)
        twin.dead = dead
        twin.count("score")
        return twin.outcome

    def _rows(self) -> list[str]:
        """Return the board's rows from the top, as text of `B`, `W` and `.`."""
        black, white = self.stones
        size = self.board.size
        cells = []
        for point in self.board.places:
            if point & black:
                cells.append("B")
            elif point & white:
                cells.append("W")
            else:
                cells.append(".")
        marks = "".join(cells)
        return [marks[row * size : (row + 1) * size] for row in reversed(range(size))]

    def view(self, seat: int) -> dict[str, str]:
        return {"board": "/".join(self._rows()), "last": self.last, "passes": str(self.passes)}

    def _lead_text(self) -> str:
        """Say in words who leads, and by how much."""
        lead = self.lead()
        if not lead:
            return "Level"
        return f"{'Black' if lead > 0 else 'White'} leads by {abs(lead):g}"

    def describe(self, seat: int | None) -> str:
        size = self.board.size
        lines = [f"{size - number:2} {' '.join(row)}" for number, row in enumerate(self._rows())]
        lines.append(f"   {' '.join(COLUMNS[:size])}")
        if self.outcome:
            lines.append(self._lead_text())
        return "\n".join(lines)

    def draw(self, seat: int | None) -> Drawing:
        last = self.board.points.get(self.last)
        if self.outcome:
            return display.draw(self.board, self.stones, last, self.areas(), self._lead_text())
        return display.draw(self.board, self.stones, last, (0, 0), f"Komi {self.komi:g}")
