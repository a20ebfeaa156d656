"""In Anirac, you connect your two edges of the board by placing and flipping discs."""

from arena.games.anirac.board import Board
from arena.games.anirac.rules import Anirac, AniracState

GAME = Anirac
__all__ = ["Anirac", "AniracState", "Board"]
