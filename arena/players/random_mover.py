"""The random mover is an opponent that needs no process."""

from random import Random

from arena.games import steps
from arena.players.player import Answer, Player, TimedAnswer


class RandomMover(Player):
    def __init__(self, rng: Random) -> None:
        super().__init__()
        self._rng = rng

    def choose(self) -> TimedAnswer:
        return Answer(steps.random_move(self.game, self.state, self.seat, self._rng)), 0.0
