"""Games in the notations that other programs read. Each is one file."""

from collections.abc import Callable
from typing import NamedTuple

from arena.results.notations import pgn, sgf
from arena.store.reader import StoredGame


class GameNotation(NamedTuple):
    """A file format for the games of one built-in game."""

    game: str
    write: Callable[[StoredGame], str]


NOTATIONS = {"pgn": GameNotation("chess", pgn.write), "sgf": GameNotation("go", sgf.write)}
