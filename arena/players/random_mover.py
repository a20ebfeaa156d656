"""A player that needs no process."""

from random import Random

from arena.players.player import Answer, Player, TimedAnswer


class RandomMover(Player):
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def choose(self, left_ms: float) -> TimedAnswer:
        return Answer(self._rng.choice(list(self.state.legal_moves()))), 0.0
