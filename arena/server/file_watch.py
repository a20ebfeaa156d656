"""This module notices edits to the files that a league names, without reading them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic

from arena.common.document import Node
from arena.common.errors import ArenaError
from arena.common.fields import FileMistakes
from arena.config.bot_paths import locate
from arena.config.league import League
from arena.games.folders import has_referee
from arena.games.lookup import is_file
from arena.process.files import list_files
from arena.records.bots import Harness
from arena.records.games import BotError
from arena.runner.copies import stamp_of

_SECONDS_BETWEEN_LOOKS = 0.3
# Bots with very many files are slow to look at, so a rest is this many times as long as the look.
_REST_TO_WORK_RATIO = 20

Watched = Path | Harness  # A harness may hold the submissions, which are no part of it.


def files_named_in(league_file: Path) -> list[Path]:
    """Return the games, the books and the roster that a league file names, even with a mistake."""
    try:
        top = FileMistakes(league_file).read_file()
    except ArenaError:
        return []
    paths = []
    for key, text in _texts_in(top):
        if key in ("game", "book", "roster"):
            path = locate(text, league_file.absolute().parent)
            if (
                key != "game"
                or is_file(path.name)
                or os.path.isfile(path / "game.py")
                or has_referee(path)
            ):
                paths.append(path)
    return paths


def _texts_in(node: Node) -> Iterator[tuple[str, str]]:
    """Yield each key that has a text, with that text, at the top and in each division."""
    if isinstance(node.value, dict):
        for key, child in node.value.items():
            if isinstance(child.value, str):
                yield key, child.value
            elif key == "roster" and isinstance(child.value, dict):
                yield from ((key, text) for inner, text in _texts_in(child) if inner == "path")
            elif key == "divisions" and isinstance(child.value, list):
                for division in child.value:
                    yield from _texts_in(division)


def files_of_listed_bots(league: League) -> list[Watched]:
    """Return the files and folders that make up the bots and harnesses in the league file."""
    harnesses = [harness for division in league.divisions for harness in division.harnesses]
    paths = [
        path
        for division in league.divisions
        for bot in division.bots
        if not (bot.submitted or bot.revision)
        for path in (bot.path, *bot.mounts)
    ]
    return [*paths, *(harness for harness in harnesses if not harness.revision)]


def _stamps_under(watched: Watched) -> object:
    """Return a value that changes when a file does, or any file that counts in a folder."""
    path, private = (watched, ()) if isinstance(watched, Path) else (watched.path, watched.private)
    with suppress(BotError, OSError):
        return {name: stamp_of(file) for name, file in list_files(path, [], private).items()}
    return stamp_of(path)


class FileWatch:
    """This class counts the edits to some files and folders.

    An edit counts once two looks in a row agree, so that a half-saved file is passed over.
    """

    def __init__(self) -> None:
        self._settled: dict[Watched, object] = {}
        self._last_seen: dict[Watched, object] = {}
        self._next_look = 0.0
        self._edits = 0

    def follow(self, paths: Iterable[Watched]) -> None:
        """Watch these paths and no others. One that is new is watched from how it is now."""
        self._settled = {
            path: self._settled[path] if path in self._settled else _stamps_under(path)
            for path in paths
        }

    def edits(self) -> int:
        """Look again if it is time to, and return how many edits there have been."""
        if (started := monotonic()) >= self._next_look:
            seen = {path: _stamps_under(path) for path in self._settled}
            if seen != self._settled and seen == self._last_seen:
                self._settled = seen
                self._edits += 1
            self._last_seen = seen
            rest = (monotonic() - started) * _REST_TO_WORK_RATIO
            self._next_look = monotonic() + max(_SECONDS_BETWEEN_LOOKS, rest)
        return self._edits
