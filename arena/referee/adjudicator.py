"""An adjudicator ends a game early, by its length or by what the bots think of the position."""

from math import nan

from arena.games import Game, Outcome, State
from arena.games.settling import forfeit
from arena.records.evaluation import evaluation_in
from arena.records.games import ADJUDICATED
from arena.records.terms import Adjudication
from arena.referee.fastchess_adjudicator import FastchessAdjudicator


class Adjudicator:
    """An adjudicator follows one game. A move without an evaluation ends its seat's streaks."""

    def __init__(self, rules: Adjudication, game: Game) -> None:
        self._rules = rules
        self._game = game
        # For each seat, these count the moves in a row at which its bot's evaluation said that it
        # was ahead, behind or level.
        self._ahead = [0] * game.players
        self._behind = [0] * game.players
        self._level = [0] * game.players

    def judge(self, seat: int, info: str, plies: int) -> Outcome | None:
        """Take note of a move, and return an outcome if the game is to end with it.

        `info` is what the bot in `seat` said of the move, and `plies` counts the moves so far.
        """
        resign, draw, max_moves = self._rules.resign, self._rules.draw, self._rules.max_moves
        players = self._game.players
        evaluation = evaluation_in(info) if resign or draw else None
        score = evaluation.centipawns if evaluation else nan  # NaN fails every comparison.
        if resign:
            margin, streak = resign
            self._ahead[seat] = self._ahead[seat] + 1 if score >= margin else 0
            self._behind[seat] = self._behind[seat] + 1 if score <= -margin else 0
            for loser in (0, 1):
                if self._behind[loser] >= streak and self._ahead[1 - loser] >= streak:
                    return forfeit(self._game, [loser], ADJUDICATED)
        is_drawn = bool(max_moves and plies >= max_moves * players)
        if draw:
            margin, streak, from_move = draw
            self._level[seat] = self._level[seat] + 1 if abs(score) <= margin else 0
            if min(self._level) >= streak and plies >= from_move * players:
                is_drawn = True
        return forfeit(self._game, (), ADJUDICATED) if is_drawn else None


def adjudicator_for(
    rules: Adjudication, game: Game, state: State
) -> Adjudicator | FastchessAdjudicator:
    """Return an adjudicator for the game that is about to be played on `state`."""
    if rules.as_fastchess:
        return FastchessAdjudicator(rules, game, state)
    return Adjudicator(rules, game)
