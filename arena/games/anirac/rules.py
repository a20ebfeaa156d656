"""These are the rules of Anirac."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from arena.games.anirac import display, rulebook
from arena.games.anirac.board import BLACK, WHITE, board_of
from arena.games.anirac.move_table import Chunks, Move, move_table_of
from arena.games.base import Game, IllegalMove, State
from arena.games.drawing import Drawing
from arena.games.hooks import Hooks, hooks_for
from arena.games.options import Option
from arena.games.outcome import Outcome

# A chain wins. The two outcomes are made once, and indexed by the winner's colour.
_CHAIN = (Outcome.win(BLACK, 2, "chain"), Outcome.win(WHITE, 2, "chain"))
_EMPTY, _BLACK_DISC, _WHITE_DISC = b".BW"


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
        self.notation = move_table_of(size, self.rules["flips"] == "any")

    @property
    def openings(self) -> int:
        """Return the number of random plies that start a game by default."""
        # With swap, White has to be the one who decides.
        return min(1 if self.swap else 2, self.max_plies - 1)

    def squares_of(self, move: str) -> int:
        """Return the set of squares that a placement or a flip changes, or 0 for `swap`."""
        return 0 if move == "swap" else self.notation.moves[move][1]

    def start(self, setup: str) -> "AniracState":
        return AniracState(self)


@hooks_for(Anirac)
class AniracHooks(Hooks):
    """These hooks tell a game in Anirac's words, and warn of random openings with swap."""

    game: Anirac
    endings: ClassVar[Mapping[str, str]] = {
        "chain": "with a chain between its two edges",
        "repetition": "by threefold repetition",
        "max-plies": "at the limit of moves",
    }

    def rules_in_words(self) -> list[str]:
        return rulebook.paragraphs(self.game)

    def tell_move(self, state: State, seat: int, moves: Mapping[int, str]) -> str:
        if moves[seat] == "swap":
            return "swaps"
        if "-" in moves[seat]:
            return f"flips {moves[seat]}"
        return super().tell_move(state, seat, moves)

    def balance_caveat(self, openings: int) -> str:
        """Warn that random opening plies hide whether the swap rule makes the game fair."""
        if self.game.swap and openings:
            return "With swap, Black must choose the first move, not chance. Use `openings: 0`."
        return ""


class AniracState(State):
    """This is a position of Anirac. Its sets of squares are ints, as `Board` describes."""

    def __init__(self, game: Anirac) -> None:
        """Set up the empty board, with Black to move."""
        self.game = game
        self.seat = BLACK
        self.outcome = None
        self.black = 0  # The set of squares with a black disc.
        self.white = 0  # The set of squares with a white disc.
        self.ply = 0  # The number of moves so far.
        self.last = ""  # The name of the last move.
        # This has `black` after each ply since the last placement. No earlier position can recur.
        self._recent: tuple[int, ...] = (0,)
        # The rest only saves time. It is kept up to date by each move.
        self._squares = bytearray(game.notation.empty_view)  # The board as the view spells it.
        # A colour allows a placement where it has no disc, and a flip of a pair in which it has
        # exactly one. A move is legal if both colours allow it. Each move is one bit.
        self._black_allows = self._white_allows = game.notation.all_placements
        # The text that lists the legal moves is kept in chunks, each for eight of the game's moves.
        # A chunk is stale if play has changed which of its moves are legal. `legal_text` renews it.
        self._legal_chunks = [""] * len(game.notation.all_chunks)
        self._stale_chunks: Chunks = game.notation.all_chunks
        # A colour wins by joining its start edge (Black's bottom, White's left) to the opposite
        # one. Its reach holds every square where a new disc would be joined to the start edge, and
        # perhaps some that flips have since cut off. Only a disc within reach can win.
        self._reach = [start for start, _ in game.board.edges]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.game = self.game
        twin.seat = self.seat
        twin.outcome = self.outcome
        twin.black = self.black
        twin.white = self.white
        twin.ply = self.ply
        twin.last = self.last
        twin._recent = self._recent
        twin._squares = self._squares[:]
        twin._black_allows = self._black_allows
        twin._white_allows = self._white_allows
        twin._legal_chunks = self._legal_chunks[:]
        twin._stale_chunks = self._stale_chunks
        twin._reach = self._reach[:]
        return twin

    def distance(self, colour: int) -> int:
        """Return how many more discs `colour` must place for a chain."""
        if colour:
            return self.game.board.distance(colour, self.white, self.black)
        return self.game.board.distance(colour, self.black, self.white)

    def legal_text(self) -> str:
        """Return the legal moves with a blank before each, renewing only the stale chunks."""
        chunks = self._legal_chunks
        moves = (self._black_allows & self._white_allows).to_bytes(len(chunks), "little")
        for byte, texts in self._stale_chunks:
            chunks[byte] = texts[moves[byte]]
        self._stale_chunks = ()
        game = self.game
        if game.ko and "-" in self.last:
            return f"{''.join(chunks)} ".replace(f" {self.last} ", " ")[:-1]
        if game.swap and self.ply == 1:
            return "".join(chunks) + " swap"
        return "".join(chunks)

    def legal_moves(self) -> list[str]:
        return [] if self.outcome else self.legal_text().split()

    def play(self, move: str) -> str:
        """Place a disc, flip a pair or swap, and return the move's name, or raise IllegalMove."""
        if self.outcome:
            raise IllegalMove("the game is over")
        # This is one long method because it is the inner loop of every search.
        game = self.game
        squares = self._squares
        mover = self.seat
        # `changed` is the set of the move's squares, and `first` and `second` index them in
        # `squares`. `toggled_moves` are the moves that a colour starts or stops allowing when its
        # discs change there. `chunks` are the parts of the legal moves' text that list those.
        try:
            name, changed, first, second, toggled_moves, chunks = game.notation.moves[move]
        except KeyError:
            name, changed, first, second, toggled_moves, chunks = self._read_unusual(move)
        if second is None:  # The move is a placement.
            if squares[first] != _EMPTY:
                raise IllegalMove(f"{name} is not empty")
            if mover:
                self.white |= changed
                self._white_allows ^= toggled_moves
                squares[first] = _WHITE_DISC
            else:
                self.black |= changed
                self._black_allows ^= toggled_moves
                squares[first] = _BLACK_DISC
            self._recent = (self.black,)
            # Only a disc within reach of its colour's start edge can complete a chain.
            if changed & self._reach[mover] and self._completes_chain(mover, changed):
                self.outcome = _CHAIN[mover]
        else:  # The move is a flip, which exchanges a black disc and a white one.
            blackened, whitened = self.white & changed, self.black & changed
            if not (blackened and whitened):
                raise IllegalMove("a flip needs one black and one white disc")
            if game.ko and name == self.last:
                raise IllegalMove("ko forbids flipping the pair that was just flipped")
            self.black = black = self.black ^ changed
            self.white ^= changed
            self._black_allows ^= toggled_moves
            self._white_allows ^= toggled_moves
            squares[first], squares[second] = squares[second], squares[first]
            # Only every second position has had the same seat to move.
            if black in self._recent and self._recent[-2::-2].count(black) == 2:
                self.outcome = Outcome.draw(2, "repetition")
            self._recent += (black,)
            black_reach, white_reach = self._reach
            if blackened & black_reach and self._completes_chain(BLACK, blackened):
                self.outcome = _CHAIN[BLACK]
            if whitened & white_reach and self._completes_chain(WHITE, whitened):
                both_have_chains = self.outcome is _CHAIN[BLACK]
                self.outcome = _CHAIN[mover if both_have_chains else WHITE]
        # `legal_text` must renew the stale chunks. If an earlier move left some, it is quicker to
        # mark them all than to merge the two lots.
        self._stale_chunks = game.notation.all_chunks if self._stale_chunks else chunks
        self.seat = 1 - mover
        self.last = name
        self.ply = ply = self.ply + 1
        if ply >= game.max_plies and not self.outcome:
            self.outcome = Outcome.draw(2, "max-plies")
        return name

    def _completes_chain(self, colour: int, disc: int) -> bool:
        """Say whether a new disc, which is in `_reach[colour]`, joins that colour's two edges.

        If it does not, `_reach` is brought up to date.
        """
        board = self.game.board
        near = self._reach[colour]
        discs = self.white if colour else self.black
        grown = near | board.around[disc]
        while joined := (grown ^ near) & discs:
            near, grown = grown, grown | (board.around.get(joined) or board.spread(joined))
        start, goal = board.edges[colour]
        if grown & goal & discs:  # Flips may have cut the way since, so look afresh.
            joined = board.connected(discs & start, discs)
            if joined & goal:
                return True
            grown = start | board.spread(joined)
        self._reach[colour] = grown
        return False

    def _read_unusual(self, move: str) -> Move:
        """Return a move that the table lacks as it is spelt, or raise IllegalMove.

        It may be in upper case, or be `swap`. For `swap`, this lifts Black's disc, and returns
        White's placement on the mirrored square.
        """
        move = move.lower()
        table = self.game.notation
        board = self.game.board
        if move in table.moves:
            return table.moves[move]
        if move != "swap" or not self.game.swap or self.ply != 1:
            raise IllegalMove(self._why_unknown(move)) from None
        rank, file = divmod(self.black.bit_length() - 1, board.size)
        self.black = 0
        self._black_allows = table.all_placements
        self._squares[:] = table.empty_view
        self._stale_chunks = table.all_chunks
        mirrored = board.names[file * board.size + rank]
        return "swap", *table.moves[mirrored][1:]

    def _why_unknown(self, move: str) -> str:
        """Return the reason to give for text that is no move of this game."""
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
        """Return the set of squares that the last move changed. After `swap` that is one disc."""
        return self.white if self.last in ("", "swap") else self.game.squares_of(self.last)
