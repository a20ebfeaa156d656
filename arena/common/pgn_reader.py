"""Reading PGN's tags and main lines, without the rules of chess."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
_TAG = re.compile(rb'\[\s*(\w+)\s*"(.*?)"\s*\](?=\s*(?:\[|$|[\d{]))')
_TOKEN = re.compile(rb"\{[^}]*\}?|;.*|[()]|\$\d+|1-0|0-1|1/2-1/2|\*|\d+\.+|[^\s(){};$]+")
_LONGEST_LINE = 1_000_000


class PgnGame(NamedTuple):
    place: int  # Where it starts in the file.
    tags: dict[str, str]
    moves: list[str]


def _text(value: bytes) -> str:
    value = re.sub(rb'\\(["\\])', rb"\1", value)
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")  # The standard's own encoding.


def read_games(file: BinaryIO) -> Iterator[PgnGame]:
    """From where `file` stands. A result after the moves serves as a missing `Result` tag."""
    game, place, depth = None, file.tell(), 0
    in_comment = is_past_tags = False
    while raw := file.readline(_LONGEST_LINE):
        start, place, line = place, place + len(raw), raw.removeprefix(b"\xef\xbb\xbf").strip()
        if in_comment:
            _, closed, line = line.partition(b"}")
            in_comment = not closed
        elif line.startswith(b"[") and _TAG.match(line):
            if game and (is_past_tags or game.moves):
                yield game
                game = None
            game, is_past_tags, depth = game or PgnGame(start, {}, []), False, 0
            while tag := _TAG.match(line):
                game.tags[tag[1].decode()], line = _text(tag[2]), line[tag.end() :].lstrip()
        elif not line or line.startswith(b"%"):
            is_past_tags |= bool(game and "Result" in game.tags and not line)
            continue
        for token in _TOKEN.findall(line):
            if token[0] in b"{;$()":
                in_comment = token[:1] == b"{" and not token.endswith(b"}")
                depth = max(0, depth + (token == b"(") - (token == b")"))
            elif depth or token.endswith(b".") or not (word := token.decode("latin-1").strip("!?")):
                continue
            elif word not in RESULTS:
                game = game or PgnGame(start, {}, [])
                game.moves.extend([word] * (not word.isdigit()))
            elif game:
                game.tags.setdefault("Result", word)
                yield game
                game = None
    if game:
        yield game
