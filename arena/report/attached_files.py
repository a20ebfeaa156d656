"""This module gives a replay page the files that a hosted game attached, and its own viewer.

Any of them may hold a bot's text. So none is ever written as a page: it travels compressed and in
base 64, or comes from a route of the ladder, and only a sandboxed frame shows it.
"""

import zlib
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from arena.common.errors import ArenaError
from arena.games import Game
from arena.games.blame import blaming
from arena.games.hooks import ViewerPage, hooks_of
from arena.report.pages import render
from arena.store.reader import StoredGame

# A frame may use only what its page holds.
FRAME_POLICY = "default-src 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'"
# A browser runs no script in a file with one of these suffixes.
_HARMLESS = (
    ".json", ".jsonl", ".txt", ".log", ".csv", ".pgn", ".sgf", ".hlt", ".npy", ".npz",
    ".gz", ".zip", ".zst", ".png", ".jpg", ".gif", ".mp4", ".webm",
)  # fmt: skip
# Unpacking takes time however well a file was compressed, so a byte of it costs this much room.
_COST_OF_UNPACKING = 0.2
_LEAST_COST = 100_000  # So a report of tiny games has hundreds of files, and not thousands.


class Page(NamedTuple):
    """A page is shown in a frame. It is an attached file, or the viewer of the game's engine."""

    title: str
    pieces: ViewerPage


def download_name(name: str) -> str:
    """Return a name under which a file is safe to open once it has been downloaded."""
    return name if name.lower().endswith(_HARMLESS) else f"{name}.txt"


@lru_cache(maxsize=1)
def frame_start() -> str:
    """Return the HTML that goes before every page in a frame."""
    return render("frame_start.html", policy=FRAME_POLICY)


def unpacked_files(stored: StoredGame) -> dict[str, bytes]:
    return {name: stored.attached.read(name) for name in stored.attached.file_names}


def pages_of(game: Game, files: dict[str, bytes]) -> list[Page]:
    """Return the pages that show a game with these files, its engine's viewer first."""
    pages = [
        Page(name, ViewerPage("", contents.decode(errors="replace"), ""))
        for name, contents in files.items()
        if name.lower().endswith((".html", ".htm"))
    ]
    try:
        with blaming(game.name):
            viewer = hooks_of(game).viewer_page(files) if files else None
    except ArenaError:  # The files and the moves are still worth having.
        viewer = None
    return [Page("The game's own viewer", viewer), *pages] if viewer else pages


class Blob(NamedTuple):
    """A blob is a file or a piece of a page, compressed and in base 64."""

    key: str  # A hash, by which games share it.
    text: str


def _blob(packed: bytes) -> Blob:
    return Blob(sha256(packed).hexdigest()[:20], b64encode(packed).decode())


def _blob_of_text(text: str) -> Blob:
    return _blob(zlib.compress(text.encode(errors="replace"), 1))


_shared_blob = lru_cache(maxsize=8)(_blob_of_text)  # A viewer is large, and alike in every game.


class Shelf:
    """A shelf takes games' files until it is full. `blobs` is for a page that stands alone.

    With a `folder`, each blob is written there as a script instead, and viewers take no room.
    """

    def __init__(self, room: float = inf, folder: Path | None = None) -> None:
        self._room, self._folder = room, folder
        self._keys: set[str] = set()
        self._refusals = 0
        self.blobs: dict[str, str] = {}

    def add(self, game: Game, stored: StoredGame) -> dict[str, Any] | None:
        """Return the `files` and `pages` of a game's replay, or None if they have no room."""
        packed = {name: stored.attached.packed[name] for name in stored.attached.file_names}
        if self._refusals > 2 or sum(map(len, packed.values())) > self._room:
            return None
        files = unpacked_files(stored)
        blobs = {name: _blob(contents) for name, contents in packed.items()}
        pages, viewers = [], set()
        for title, (before, middle, after) in pages_of(game, files):
            start, first, last = map(_shared_blob, (frame_start(), before, after))
            viewers |= {start, first, last}
            pages.append((title, [start, first, *_pieces(middle, files, blobs), last]))
        needed = {*blobs.values(), *(blob for _, pieces in pages for blob in pieces)}
        new = {blob for blob in needed if blob.key not in self._keys}
        size = sum(len(blob.text) for blob in (new - viewers if self._folder else new))
        cost = max(size, _COST_OF_UNPACKING * sum(map(len, files.values())), _LEAST_COST)
        if cost > self._room:
            if not self._folder and sum(len(blob.text) for blob in new & viewers) > self._room:
                self._room = 0  # The viewer alone is too large.
            self._refusals += 1  # Each takes time, and the next game is probably as large.
            return None
        self._room -= cost
        for blob in new:
            self._keep(blob)
        return {
            "files": [
                {"name": download_name(name), "size": len(files[name]), "blob": blob.key}
                for name, blob in blobs.items()
            ],
            "pages": [
                {"title": title, "blobs": [blob.key for blob in pieces]} for title, pieces in pages
            ],
        }

    def _keep(self, blob: Blob) -> None:
        self._keys.add(blob.key)
        if self._folder:
            self._folder.mkdir(exist_ok=True)
            script = f'receiveBlobs({{"{blob.key}":"{blob.text}"}});'
            (self._folder / f"{blob.key}.js").write_bytes(script.encode())
        else:
            self.blobs[blob.key] = blob.text


def _pieces(text: str, files: dict[str, bytes], blobs: dict[str, Blob]) -> list[Blob]:
    """Return a page's text as blobs. It often holds one of the files, whose blob it then shares."""
    for name in sorted(files, key=lambda name: -len(files[name])):
        if contents := files[name].decode(errors="replace"):
            before, found, after = text.partition(contents)
            if found:
                return [_blob_of_text(before), blobs[name], _blob_of_text(after)]
    return [_blob_of_text(text)]
