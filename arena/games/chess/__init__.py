"""Chess is played by the rules of the `chess` package."""

from importlib.util import find_spec

from arena.common.errors import missing_extra

if not find_spec("chess"):
    raise missing_extra("Chess", "chess", "chess")

from arena.games.chess.rules import Chess, ChessState

GAME = Chess
__all__ = ["Chess", "ChessState"]
