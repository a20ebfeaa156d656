"""This module adjudicates chess by fastchess's counts, so that both end a game at the same move."""

from typing import TYPE_CHECKING, cast

from arena.games import Game, Outcome, State
from arena.games.settling import forfeit
from arena.records.evaluation import Evaluation, score_in
from arena.records.games import ADJUDICATED
from arena.records.terms import Adjudication

if TYPE_CHECKING:  # It needs the chess extra.
    from arena.games.chess import ChessState


class FastchessAdjudicator:
    """This adjudicator follows one game of chess. It never hears of a book's moves."""

    def __init__(self, rules: Adjudication, game: Game, state: State) -> None:
        self._rules = rules
        self._game = game
        self._board = cast("ChessState", state).board
        self._plies = 0
        # These count the latest plies in a row whose scores were level, or decisive either way.
        self._level = self._decisive = 0
        self._losing = [0, 0]  # For each seat, this counts its latest moves with a losing score.

    def judge(self, seat: int, info: str, plies: int) -> Outcome | None:
        """Take note of a move that the board already shows, and return any outcome.

        `info` is what the bot in `seat` said of the move. `plies` includes the book's, so it
        plays no part here.
        """
        self._plies += 1
        score = score_in(info)
        if self._resigns(seat, score):
            return forfeit(self._game, [seat], ADJUDICATED)
        max_moves = self._rules.max_moves
        if self._is_level(score) or (max_moves and self._plies >= 2 * max_moves):
            return forfeit(self._game, (), ADJUDICATED)
        return None

    def _resigns(self, seat: int, score: Evaluation | None) -> bool:
        """Count a move for `resign`, and tell whether the seat that made it has lost."""
        if not self._rules.resign:
            return False
        margin, moves = self._rules.resign
        is_decisive = is_losing = False
        if score:
            is_decisive = score.is_mate or abs(score.amount) >= margin
            is_losing = score.amount < 0 if score.is_mate else score.amount <= -margin
        self._decisive = self._decisive + 1 if is_decisive else 0
        self._losing[seat] = self._losing[seat] + 1 if is_losing else 0
        # fastchess does not ask who the scores favour, nor whose count is full. Only the last
        # score says who loses.
        if self._rules.is_twosided:
            is_due = self._decisive >= 2 * moves
        else:
            is_due = max(self._losing) >= moves
        return is_due and score is not None and score.amount < 0

    def _is_level(self, score: Evaluation | None) -> bool:
        """Count a move for `draw`, and tell whether the game is drawn by it."""
        if not self._rules.draw:
            return False
        margin, moves, after = self._rules.draw
        if not self._board.halfmove_clock:  # A capture or a pawn's move is the first of a count.
            self._level = 0
        is_level = score is not None and not score.is_mate and abs(score.amount) <= margin
        self._level = self._level + 1 if is_level else 0
        return self._level >= 2 * moves and self._board.fullmove_number > after
