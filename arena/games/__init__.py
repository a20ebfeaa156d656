"""The `Game` interface, and the games that come with arena."""

from arena.games.base import Game, IllegalMove, Outcome, State
from arena.games.drawing import Drawing
from arena.games.options import Option

__all__ = ["Drawing", "Game", "IllegalMove", "Option", "Outcome", "State"]
