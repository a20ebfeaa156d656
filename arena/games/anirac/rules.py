"""The rules of Anirac."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from arena.games.anirac import display
from arena.games.anirac.board import BLACK, WHITE, board_of
from arena.games.anirac.notation import notation_of
from arena.games.base import Game, IllegalMove, Outcome, State
from arena.games.drawing import Drawing
from arena.games.options import Option

_CHAIN = (Outcome.win(BLACK, 2, "chain"), Outcome.win(WHITE, 2, "chain"))
_LETTERS = b"BW"


class Anirac(Game):
    """Connect your two edges of the board by placing and flipping discs."""

    name = "anirac"
    seat_names = ("Black", "White")
    move_help = "Place a disc with d4, or flip a black and a white neighbour with c3-d4."
    view_help = "The view has board (ranks from the top, joined by /, of B, W and .), ply and last."
    options: ClassVar[Mapping[str, Option]] = {
        "size": Option(8, "squares along a side", low=3, high=19),
        "flips": Option("any", "orthogonal forbids diagonal flips", choices=("any", "orthogonal")),
        "ko": Option(False, "forbids flipping the pair that the previous move flipped"),
        "swap": Option(False, "lets White answer the first move with swap"),
        "max_plies": Option(None, "plies until a draw; 4 x size x size", low=1, high=100_000),
    }

    def __init__(self, players: int | None = None, rules: Mapping[str, Any] | None = None) -> None:
        super().__init__(players, rules)
        size: int = self.rules["size"]
        self.rules["max_plies"] = self.rules["max_plies"] or 4 * size * size
        self.max_plies: int = self.rules["max_plies"]
        self.ko: bool = self.rules["ko"]
        self.swap: bool = self.rules["swap"]
        self.board = board_of(size)
        self.notation = notation_of(size, self.rules["flips"] == "any")

    @property
    def openings(self) -> int:
        # With swap, White has to be the one who decides.
        return min(1 if self.swap else 2, self.max_plies - 1)

    def squares_of(self, move: str) -> int:
        """The squares that a placement or a flip changes; none for `swap`."""
        return 0 if move == "swap" else self.notation.moves[move][1]

    def start(self, setup: str) -> "AniracState":
        return AniracState(self)


class AniracState(State):
    def __init__(self, game: Anirac) -> None:
        self.game = game
        self.seat = BLACK
        self.outcome = None
        self.black = 0
        self.white = 0
        self.ply = 0
        self.last = ""
        # `black` after each ply since the last placement: no earlier position can come back.
        self.recent: tuple[int, ...] = (0,)
        self._squares = bytearray(game.notation.empty_view)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.game, twin.seat, twin.outcome = self.game, self.seat, self.outcome
        twin.black, twin.white, twin.ply = self.black, self.white, self.ply
        twin.last, twin.recent, twin._squares = self.last, self.recent, self._squares[:]
        return twin

    def distance(self, colour: int) -> int:
        """How many more discs `colour` must place for a chain."""
        own, other = (self.white, self.black) if colour else (self.black, self.white)
        return self.game.board.distance(colour, own, other)

    def legal_text(self) -> str:
        game = self.game
        text = game.notation.list_moves(self.black, self.white)
        if game.ko and "-" in self.last:
            return f"{text} ".replace(f" {self.last} ", " ")[:-1]
        if game.swap and self.ply == 1:
            return text + " swap"
        return text

    def legal_moves(self) -> list[str]:
        return [] if self.outcome else self.legal_text().split()

    def play(self, move: str) -> str:
        if self.outcome:
            raise IllegalMove("the game is over")
        game = self.game
        notation = game.notation
        known = notation.moves.get(move) or notation.moves.get(move.lower())
        name, changed, first, second = known or self._swap(move.lower())
        black, white, mover = self.black, self.white, self.seat
        has_chain, squares, index = game.board.has_chain, self._squares, notation.view_index
        if second < 0:
            if (black | white) & changed:
                raise IllegalMove(f"{name} is not empty")
            if mover:
                self.white = own = white | changed
            else:
                self.black = own = black | changed
            squares[index[first]] = _LETTERS[mover]
            self.recent = (self.black,)
            if has_chain(mover, own):
                self.outcome = _CHAIN[mover]
        else:
            if not (black & changed and white & changed):
                raise IllegalMove("a flip needs one black and one white disc")
            if game.ko and name == self.last:
                raise IllegalMove("ko forbids flipping the pair that was just flipped")
            self.black = black = black ^ changed
            self.white = white = white ^ changed
            first, second = index[first], index[second]
            squares[first], squares[second] = squares[second], squares[first]
            self.recent = recent = (*self.recent, black)
            if has_chain(mover, white if mover else black):
                self.outcome = _CHAIN[mover]
            elif has_chain(1 - mover, black if mover else white):
                self.outcome = _CHAIN[1 - mover]
            elif len(recent) > 4 and recent[::-2].count(black) == 3:
                self.outcome = Outcome.draw(2, "repetition")
        self.seat = 1 - mover
        self.last = name
        self.ply += 1
        if self.ply >= game.max_plies and not self.outcome:
            self.outcome = Outcome.draw(2, "max-plies")
        return name

    def _swap(self, move: str) -> tuple[str, int, int, int]:
        """Lift Black's disc, and return the placement that replaces it."""
        if move != "swap" or not self.game.swap or self.ply != 1:
            raise IllegalMove(self._why_unknown(move))
        size = self.game.board.size
        rank, file = divmod(self.black.bit_length() - 1, size)
        self.black = 0
        self._squares[:] = self.game.notation.empty_view
        return "swap", 1 << file * size + rank, file * size + rank, -1

    def _why_unknown(self, move: str) -> str:
        if move == "swap":
            if self.game.swap:
                return "swap can only answer the first move"
            return "the swap option is off"
        names = self.game.board.names
        first, dash, second = move.partition("-")
        if dash and first in names and second in names:
            if self.game.notation.diagonal_flips:
                return f"{first} and {second} are not neighbours"
            return f"{first} and {second} do not share a side"
        return f"a move is a square from a1 to {names[-1]}, or a flip such as a1-a2"

    def view(self, seat: int) -> dict[str, str]:
        return {"board": self._squares.decode(), "ply": str(self.ply), "last": self.last}

    def view_text(self, seat: int) -> str:
        return f"board={self._squares.decode()} ply={self.ply} last={self.last}"

    def draw(self, seat: int | None) -> Drawing:
        winner = _CHAIN.index(self.outcome) if self.outcome in _CHAIN else None
        return display.draw(self.game.board, (self.black, self.white), self._changed(), winner)

    def describe(self, seat: int | None) -> str:
        return display.describe(self.game.board, (self.black, self.white), self._changed())

    def _changed(self) -> int:
        return self.white if self.last in ("", "swap") else self.game.squares_of(self.last)
