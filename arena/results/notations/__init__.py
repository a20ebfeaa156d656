"""Games in the notations that other programs read. Each is one file."""

from collections.abc import Callable
from typing import NamedTuple

from arena.results.notations import epd, fastchess_pgn, pgn, sgf
from arena.store.reader import StoredGame


class GameNotation(NamedTuple):
    """A file format for the games of one built-in game."""

    game: str
    write: Callable[[StoredGame], str]


# A report offers these as downloads.
NOTATIONS = {"pgn": GameNotation("chess", pgn.write), "sgf": GameNotation("go", sgf.write)}
EXPORT_NOTATIONS = NOTATIONS | {
    "epd": GameNotation("chess", epd.write),
    "fastchess": GameNotation("chess", fastchess_pgn.write_stored),
}
