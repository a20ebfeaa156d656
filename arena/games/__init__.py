"""This package holds the `Game` interface, and the games that come with arena."""

from arena.games.base import Game, IllegalMove, SimultaneousState, State
from arena.games.drawing import Drawing
from arena.games.hosted import BotFault, Host, HostedGame
from arena.games.options import Option
from arena.games.outcome import Outcome

__all__ = [
    "BotFault",
    "Drawing",
    "Game",
    "Host",
    "HostedGame",
    "IllegalMove",
    "Option",
    "Outcome",
    "SimultaneousState",
    "State",
]
