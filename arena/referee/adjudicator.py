"""Ending a game early, by its length or by what both bots think of it."""

from arena.games import Game, Outcome
from arena.games.settling import forfeit
from arena.records.evaluation import evaluation_in
from arena.records.games import ADJUDICATED
from arena.records.terms import Adjudication


class Adjudicator:
    """For one game. A move without an evaluation breaks every streak of its seat."""

    def __init__(self, rules: Adjudication, game: Game) -> None:
        self._rules, self._game = rules, game
        self._ahead, self._behind, self._level = ([0] * game.players for _ in range(3))

    def judge(self, seat: int, info: str, plies: int) -> Outcome | None:
        """After `seat` has made the game's move number `plies`."""
        (resign, draw, max_moves), players = self._rules, self._game.players
        evaluation = evaluation_in(info) if resign or draw else None
        score = evaluation.centipawns if evaluation else float("nan")
        if resign:
            self._ahead[seat] = (self._ahead[seat] + 1) * (score >= resign[0])
            self._behind[seat] = (self._behind[seat] + 1) * (score <= -resign[0])
            for loser in (0, 1):
                if min(self._behind[loser], self._ahead[1 - loser]) >= resign[1]:
                    return forfeit(self._game, [loser], ADJUDICATED)
        is_drawn = bool(max_moves and plies >= max_moves * players)
        if draw:
            self._level[seat] = (self._level[seat] + 1) * (abs(score) <= draw[0])
            is_drawn |= min(self._level) >= draw[1] and plies >= draw[2] * players
        return forfeit(self._game, (), ADJUDICATED) if is_drawn else None
