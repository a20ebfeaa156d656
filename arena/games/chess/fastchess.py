"""This is chess as fastchess referees it, which `adjudicate: {as: fastchess}` asks for."""

from functools import partial

from arena.games.chess import books
from arena.games.chess.rules import FIFTY_MOVES, Chess, ChessHooks, ChessState, board_at
from arena.games.hooks import BookReader, hooks_for
from arena.games.outcome import Outcome

_MOST_DEAD_PIECES = 4  # With more on the board, fastchess never finds the material insufficient.


class FastchessChess(Chess):
    """This game has the moves of chess, and fastchess's tests for a draw."""

    def start(self, setup: str) -> ChessState:
        return _FastchessState(board_at(self, setup), setup)


@hooks_for(FastchessChess)
class FastchessHooks(ChessHooks):
    """These hooks read an EPD book's move counters as fastchess does."""

    def book_reader(self, suffix: str) -> BookReader | None:
        """Return the reader for an opening book with this file suffix, if chess has one."""
        reader = super().book_reader(suffix)
        return partial(books.read_epd, is_strict=True) if reader is books.read_epd else reader


class _FastchessState(ChessState):
    """Where several rules draw a position, this names the one that fastchess tests first."""

    def _judge_position(self, *, is_irreversible: bool) -> None:
        super()._judge_position(is_irreversible=is_irreversible)
        if not self.outcome or self.outcome.ending == "checkmate":
            return
        board = self.board
        if board.halfmove_clock >= FIFTY_MOVES:
            self.outcome = Outcome.draw(2, "fifty-moves")
        elif board.occupied.bit_count() <= _MOST_DEAD_PIECES and board.is_insufficient_material():
            self.outcome = Outcome.draw(2, "insufficient-material")
        elif self.outcome.ending == "insufficient-material":
            self.outcome = None
