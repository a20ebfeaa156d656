"""Games in the notations that other programs read. Each is one file."""

from collections.abc import Callable
from typing import NamedTuple

from arena.results.notations import pgn, sgf
from arena.store.reader import StoredGame


class Notation(NamedTuple):
    game: str  # The built-in game that it is for.
    write: Callable[[StoredGame], str]


NOTATIONS = {"pgn": Notation("chess", pgn.write), "sgf": Notation("go", sgf.write)}
