"""This module writes each finished game to the files of `-pgnout` and `-epdout`."""

import os
import zlib
from contextlib import ExitStack
from functools import partial
from typing import BinaryIO

from arena.commands.fastchess.settings import PGN_FIELDS, Section, Settings
from arena.common.errors import ArenaError
from arena.common.held_files import cause_of
from arena.results.notations import pgn_text
from arena.results.notations.fastchess_pgn import PgnOptions, write_finished
from arena.store.reader import StoredGame


class GameFiles(ExitStack):
    """This holds the files open until it is closed. A match that is resumed always appends."""

    def __init__(self, settings: Settings, *, is_resumed: bool) -> None:
        super().__init__()
        given = settings.pgnout
        self._options = PgnOptions(
            event=settings.event,
            site=settings.site,
            match_lines=settings.match_lines,
            **{key: given[key] for key in (*PGN_FIELDS, "min", "notation") if key in given},
        )
        self._pgn = self._open("-pgnout", settings.pgnout)
        self._epd = self._open("-epdout", settings.epdout)
        # Nothing is emptied until both files have opened, so that an error loses no game.
        for file, section in ((self._pgn, settings.pgnout), (self._epd, settings.epdout)):
            is_replaced = not (is_resumed or section.get("append", True))
            if file and is_replaced and os.path.isfile(file.name):
                file.truncate(0)
        self._checksum: int | None = None
        if self._pgn and settings.crc32.get("pgn"):
            self._checksum = 0
            with open(self._pgn.name, "rb") as earlier:
                for chunk in iter(partial(earlier.read, 2**20), b""):
                    self._checksum = zlib.crc32(chunk, self._checksum)

    def _open(self, flag: str, given: Section) -> BinaryIO | None:
        if not given:
            return None
        try:
            return self.enter_context(open(given["file"], "ab"))
        except OSError as error:
            self.close()
            raise ArenaError(f"{flag}: cannot write {given['file']}: {cause_of(error)}") from None

    def write(self, game: StoredGame, round_number: int) -> list[str]:
        """Write a game, and return the line with the PGN's checksum if `-crc32` asks for it."""
        if self._epd:
            board = pgn_text.board_of(game)
            for move in game.record.moves:
                board.push_uci(move)
            counters = f"hmvc {board.halfmove_clock}; fmvn {board.fullmove_number};"
            _append(self._epd, f"{board.epd()} {counters}\n")
        if self._pgn:
            written = _append(self._pgn, write_finished(game, self._options, round_number))
            if self._checksum is not None:
                self._checksum = zlib.crc32(written, self._checksum)
                return [f"File {self._pgn.name} has CRC32: {self._checksum:#x}"]
        return []


def _append(file: BinaryIO, text: str) -> bytes:
    """Write text through to a file, and return its bytes."""
    data = text.encode(errors="replace")
    file.write(data)
    file.flush()
    return data
