"""This module reads the tags and main lines of PGN files, without the rules of chess."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
_TAG = re.compile(rb'\[\s*(\w+)\s*"(.*?)"\s*\](?=\s*(?:\[|$|[\d{]))')
_TOKEN = re.compile(rb"\{[^}]*\}?|;.*|[()]|\$\d+|1-0|0-1|1/2-1/2|\*|\d+\.+|[^\s(){};$]+")
_LONGEST_LINE = 1_000_000
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class PgnGame(NamedTuple):
    """This is one game of a PGN file, without its comments and variations."""

    offset: int  # The position in the file of the line on which the game starts.
    tags: dict[str, str]
    moves: list[str]


def _tag_value(value: bytes) -> str:
    """Return a tag's value as text, with its escapes undone."""
    value = re.sub(rb'\\(["\\])', rb"\1", value)
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")  # This is the encoding that the standard prescribes.


def _read_tags(line: bytes, tags: dict[str, str]) -> bytes:
    """Add the tags at the start of a line to `tags`, and return the rest of the line."""
    while tag := _TAG.match(line):
        tags[tag[1].decode()] = _tag_value(tag[2])
        line = line[tag.end() :].lstrip()
    return line


def read_games(file: BinaryIO) -> Iterator[PgnGame]:
    """Yield the games in a PGN file, from its present position on.

    A result after the moves stands in for a missing `Result` tag.
    """
    game = None
    offset = file.tell()
    depth = 0  # How many variations are open.
    in_comment = False
    is_past_tags = False  # A blank line has followed the game's `Result` tag.
    while raw := file.readline(_LONGEST_LINE):
        line_start = offset
        offset += len(raw)
        line = raw.removeprefix(_BYTE_ORDER_MARK).strip()
        if in_comment:
            _, brace, line = line.partition(b"}")
            in_comment = not brace
        elif line.startswith(b"[") and _TAG.match(line):
            if game and (is_past_tags or game.moves):  # The last game ended without a result.
                yield game
                game = None
            game = game or PgnGame(line_start, {}, [])
            is_past_tags = False
            depth = 0
            line = _read_tags(line, game.tags)
        elif not line:
            if game and "Result" in game.tags:
                is_past_tags = True
            continue
        elif line.startswith(b"%"):
            continue
        for token in _TOKEN.findall(line):
            if token[0] in b"{;$()":  # This is a comment, an annotation or a variation's bracket.
                in_comment = token[:1] == b"{" and not token.endswith(b"}")
                if token == b"(":
                    depth += 1
                elif token == b")" and depth:
                    depth -= 1
            elif depth or token.endswith(b".") or not (word := token.decode("latin-1").strip("!?")):
                continue
            elif word not in RESULTS:
                game = game or PgnGame(line_start, {}, [])
                if not word.isdigit():  # Digits alone are a move number without its dot.
                    game.moves.append(word)
            elif game:
                game.tags.setdefault("Result", word)
                yield game
                game = None
    if game:
        yield game
