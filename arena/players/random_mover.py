"""A player that needs no process."""

from random import Random

from arena.games import steps
from arena.players.player import Answer, Player, TimedAnswer


class RandomMover(Player):
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def choose(self, left_ms: float) -> TimedAnswer:
        return Answer(steps.random_move(self.game, self.state, self.seat, self._rng)), 0.0
