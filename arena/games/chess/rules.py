"""These are the rules of chess. Draws that a player could claim are taken at once."""

from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import ClassVar, Self

import chess

from arena.games.base import Game, IllegalMove, State
from arena.games.chess import books, display, rulebook
from arena.games.chess.short_cuts import has_legal_move, is_legal, parse_uci
from arena.games.drawing import Drawing
from arena.games.hooks import BookReader, Hooks, hooks_for
from arena.games.options import Option
from arena.games.outcome import Outcome

_LAST_MOVE_NUMBER = 1_000_000  # Engines keep it in a small integer.
FIFTY_MOVES = 100  # The halfmove clock counts plies.


def board_at(game: Game, setup: str) -> chess.Board:
    """Return the board for a FEN, or the usual one. Raise ValueError if it cannot arise."""
    board = chess.Board(setup or chess.STARTING_FEN, chess960=game.rules["chess960"])
    if setup and (flaws := board.status() & ~chess.STATUS_INVALID_EP_SQUARE):
        cause = str(chess.Status(flaws).name).lower().replace("_", " ").replace("|", ", ")
        if "castling" in cause and not board.chess960:
            cause += "; is it for `chess960`?"
        raise ValueError(f"the position cannot arise: {cause}")
    return board


class Chess(Game):
    """Chess, for UCI engines and for any other bot."""

    name = "chess"
    seat_names = ("White", "Black")
    move_help = "A move is as in UCI: e2e4, e1g1 or e7e8q."
    view_help = (
        "The view has fen, the position, and start: the first one, or nothing for the usual."
    )
    options: ClassVar[Mapping[str, Option]] = {
        "chess960": Option(False, "a random first rank; the king castles by taking its rook")
    }

    def deal(self, rng: Random) -> str:
        """Return a random Chess960 position as FEN, or no setup for ordinary chess."""
        if not self.rules["chess960"]:
            return ""
        return chess.Board.from_chess960_pos(int(rng.random() * 960)).fen()

    def start(self, setup: str) -> "ChessState":
        """Start from the FEN in `setup`, if any. One that cannot arise raises ValueError."""
        return ChessState(board_at(self, setup), setup)

    def sample(
        self, seat: int, view: Mapping[str, str], moves: Sequence[str], rng: Random
    ) -> "ChessState":
        """Rebuild the position for a search bot, by playing `moves` from the game's start."""
        state = self.start(view["start"])
        for move in moves:
            state.play(move)
        return state


@hooks_for(Chess)
class ChessHooks(Hooks):
    """These hooks let people and books use standard algebraic notation, EPD and PGN."""

    engine_protocol = "uci"
    plies_in_a_move = 2
    evaluation_unit = "pawns"
    endings: ClassVar[Mapping[str, str]] = {
        "checkmate": "by checkmate",
        "stalemate": "by stalemate",
        "insufficient-material": "by insufficient material",
        "repetition": "by threefold repetition",
        "fifty-moves": "by the fifty-move rule",
    }

    def rules_in_words(self) -> list[str]:
        return rulebook.paragraphs(self.game)

    def move_number(self, state: State) -> str:
        """Return the coming move's number as a score sheet has it, such as `12.` or `12...`."""
        assert isinstance(state, ChessState)
        return f"{state.board.fullmove_number}{'...' if state.seat else '.'}"

    def move_label(self, state: State, seat: int, move: str) -> str:
        """Return a UCI move in standard algebraic notation, for a replay to show."""
        assert isinstance(state, ChessState)
        return state.board.san(parse_uci(move))

    def move_from_text(self, state: State, text: str) -> str:
        """Turn algebraic notation such as `1.Nf3` into UCI. A move in UCI is returned as it is."""
        assert isinstance(state, ChessState)
        without_number = text.lstrip("0123456789.") if "." in text else text
        try:
            return state.board.parse_san(without_number).uci()
        except chess.AmbiguousMoveError:
            cause = "more than one piece can make it"
        except chess.IllegalMoveError:
            cause = "it is not legal in this position"
        except ValueError:
            cause = "a move is written as in e4, Nf3 and O-O, or as in e2e4 and e7e8q"
            if not without_number:
                cause += ", without a move number"
        try:
            parse_uci(text.lower())
        except ValueError:
            raise IllegalMove(cause) from None
        return text

    def standard_setup(self, setup: str) -> str:
        """Return a FEN in its standard spelling. Engines may crash on any other."""
        if not setup:
            return setup
        board = board_at(self.game, setup)
        if board.fullmove_number > _LAST_MOVE_NUMBER:
            raise ValueError(f"the move number is over {_LAST_MOVE_NUMBER:,}")
        if board.ep_square is not None and board.status() & chess.STATUS_INVALID_EP_SQUARE:
            board.ep_square = None
        # Chess960 has two standard spellings of castling rights, and a book may choose either.
        names_files = board.chess960 and not set(setup.split()[2]) & set("KQkq")
        return board.fen(shredder=names_files, en_passant="fen")

    def book_reader(self, suffix: str) -> BookReader | None:
        """Return the reader for an opening book with this file suffix, if chess has one."""
        return books.READERS.get(suffix)


class ChessState(State):
    """This is a position of chess, which `board` holds. Seat 0 is White."""

    def __init__(self, board: chess.Board, setup: str) -> None:
        self.board = board
        self._setup = setup
        # This counts how often each position has arisen since the last capture or pawn's move.
        self._seen: dict[object, int] = {}
        self._judge_position(is_irreversible=True)

    def _judge_position(self, *, is_irreversible: bool) -> None:
        """Set `seat`, count the position, and set `outcome` if the game is over.

        `is_irreversible` is true at the start, and after a capture or a pawn's move.
        """
        board = self.board
        self.seat = int(not board.turn)
        if is_irreversible:
            self._seen = {}
        ep_square = board.ep_square if board.ep_square and board.has_legal_en_passant() else None
        pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
        key = (pieces, board.occupied_co[chess.BLACK], board.turn, board.castling_rights, ep_square)
        times = self._seen[key] = self._seen.get(key, 0) + 1
        if not has_legal_move(board):
            if board.is_check():
                self.outcome = Outcome.win(1 - self.seat, 2, "checkmate")
            else:
                self.outcome = Outcome.draw(2, "stalemate")
        elif is_irreversible and not board.pawns and board.is_insufficient_material():
            self.outcome = Outcome.draw(2, "insufficient-material")
        elif times == 3:
            self.outcome = Outcome.draw(2, "repetition")
        elif board.halfmove_clock >= FIFTY_MOVES:
            self.outcome = Outcome.draw(2, "fifty-moves")

    def legal_moves(self) -> list[str]:
        if self.outcome:
            return []
        return sorted(move.uci() for move in self.board.generate_legal_moves())

    def play(self, move: str) -> str:
        board = self.board
        move = move.lower()
        try:
            parsed = parse_uci(move)
        except ValueError:
            raise IllegalMove("a move is written as in e2e4 or e7e8q") from None
        if self.outcome:
            raise IllegalMove("the game is over")
        if not is_legal(board, parsed):
            raise IllegalMove("it is not legal in this position")
        if board.kings >> parsed.from_square & 1:
            move = board.uci(parsed)  # Castling has two spellings.
        board.push(parsed)
        self._judge_position(is_irreversible=not board.halfmove_clock)
        return move

    def copy(self) -> Self:
        twin = copy(self)
        twin.board = self.board.copy(stack=1)
        twin._seen = dict(self._seen)
        return twin

    def view(self, seat: int) -> dict[str, str]:
        return {"fen": self.board.fen(), "start": self._setup}

    def describe(self, seat: int | None) -> str:
        ranks = [f"{8 - number} {rank}" for number, rank in enumerate(str(self.board).splitlines())]
        return "\n".join([*ranks, "  a b c d e f g h"])

    def draw(self, seat: int | None) -> Drawing:
        return display.draw(self.board)
