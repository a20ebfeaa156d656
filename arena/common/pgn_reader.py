"""This module reads the tags and main lines of PGN files, without the rules of chess.

`chess.pgn` cannot do this job. `arena rate` must work without that package, a book is known by its
moves as they are written, and a word that is no move must be refused and not skipped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import BinaryIO

from arena.common.pgn_tokens import read_tokens

_ESCAPE = re.compile(rb'\\(["\\])')


class Flaw(Enum):
    """A flaw is something in a game's text that may hide a part of the file."""

    OPEN_COMMENT = "a `{` that is never closed"
    OPEN_VARIATION = "a `(` that is never closed"
    BROKEN_TAG = 'a tag that is not of the form [Name "value"]'
    QUOTED_GAME = "another game's tags inside a comment"


@dataclass(slots=True)
class PgnGame:
    """This is one game of a PGN file, without its comments and variations."""

    offset: int  # The position in the file at which the game starts.
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    marker: str = ""  # The result that follows the moves, if one does.
    flaws: dict[Flaw, int] = field(default_factory=dict)  # The position of the first of each kind.

    def ends_before_tag(self, name: str, value: str) -> bool:
        """Tell whether a tag belongs to the next game, although this one has had no result.

        Games that are only tags can be told apart only by a tag that comes again. But some
        programs write a tag twice in one game, so it must be the first tag, or one that matters.
        """
        if self.moves or Flaw.OPEN_COMMENT in self.flaws:
            return True
        if name not in self.tags:
            return False
        if Flaw.BROKEN_TAG in self.flaws:  # The game was cut off there, and another was appended.
            return True
        if name in ("White", "Black") or (name == next(iter(self.tags)) and len(self.tags) > 1):
            return True
        return name in ("Result", "FEN") and value != self.tags[name]


def _tag_in(match: re.Match[bytes]) -> tuple[str, str]:
    """Return a tag's name, and its value with its escapes undone. A broken tag has neither."""
    # A value that is cut off runs on into the first tag of an appended game.
    if match["broken_tag"] or b'[Event "' in (match["loose_value"] or b""):
        return "", ""
    value = match["value"] or match["loose_value"] or b""
    if b"\\" in value:
        value = _ESCAPE.sub(rb"\1", value)
    try:
        text = value.decode()
    except UnicodeDecodeError:
        text = value.decode("latin-1")  # This is the encoding that the standard prescribes.
    return match["name"].decode(), text


def _move_in(word: bytes) -> str:
    """Return a move without its annotations, or "" if the word is only those or a move number."""
    move = word.decode(errors="replace").strip("!?").removesuffix("e.p.").rstrip(".")
    return "" if move.isdigit() else move


def read_games(file: BinaryIO) -> Iterator[PgnGame]:
    """Yield the games in a PGN file, from its present position on."""
    game = None
    depth = 0  # How many variations are open.
    for kind, offset, match in read_tokens(file):
        if kind in ("tag", "broken_tag"):
            name, value = _tag_in(match)
            if game and (depth or game.ends_before_tag(name, value)):
                yield game
                game = None
            game = game or PgnGame(offset)
            depth = 0
            if name:
                game.tags[name] = value
            else:
                game.flaws.setdefault(Flaw.BROKEN_TAG, offset)
        elif kind in ("brace", "quoted_game"):
            game = game or PgnGame(offset)
            game.flaws.setdefault(
                Flaw.OPEN_COMMENT if kind == "brace" else Flaw.QUOTED_GAME, offset
            )
        elif kind == "open":
            game = game or PgnGame(offset)
            game.flaws.setdefault(Flaw.OPEN_VARIATION, offset)  # This stands until it is closed.
            depth += 1
        elif depth:
            if kind == "close":
                depth -= 1
            if game and not depth:
                del game.flaws[Flaw.OPEN_VARIATION]
        elif kind == "word":
            if move := _move_in(match[kind]):
                game = game or PgnGame(offset)
                game.moves.append(move)
        elif kind == "result" and game:
            game.marker = match[kind].decode().replace("½", "1/2")
            yield game
            game = None
        elif kind == "first_number" and game and len(game.moves) > 1:
            yield game  # A line starts again from move 1, so the last game lacked its result.
            game = None
    if game:
        yield game
