"""This module keeps a ladder's kit on the disk, and builds it again when it is out of date."""

import io
import logging
import shutil
import threading
import zipfile
from concurrent.futures import Future
from pathlib import Path
from time import monotonic
from typing import BinaryIO, NamedTuple, cast

from arena.commands.kit.build import Kit, add_readme
from arena.common import out_folder
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.runner.frozen_league import as_frozen
from arena.server.ladder import Ladder
from arena.store.reader import Store

# The site has few threads. So once a build has taken this long, only one request waits for it.
_SECONDS_FOR_ALL = 4.0
_SECONDS_FOR_ONE = 60.0
_SECONDS_AFTER_A_FAILURE = 10.0


class _Build(NamedTuple):
    state: str
    started: float
    readme: Future[str]


class _WithOwnEnd(io.RawIOBase):
    """This file reads as `head` up to `split`. What follows is in memory, and can be rewritten.

    A zip lists its files at its end. So each visitor can get a README with the address that they
    used, without a copy of the whole kit.
    """

    def __init__(self, head: BinaryIO, split: int) -> None:
        self._head, self._split, self._place = head, split, 0
        head.seek(split)
        self._end = io.BytesIO(head.read())

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        size = self._split + self._end.seek(0, io.SEEK_END)
        self._place = offset + (0, self._place, size)[whence]
        return self._place

    def read(self, size: int = -1) -> bytes:
        in_head = max(0, self._split - self._place)
        self._head.seek(self._place)
        data = self._head.read(in_head if size < 0 else min(size, in_head))
        self._end.seek(max(0, self._place - self._split))
        data += self._end.read(size if size < 0 else size - len(data))
        self._place += len(data)
        return data

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._end.seek(self._place - self._split)
        self._place += len(data)
        return self._end.write(data)

    def truncate(self, size: int | None = None) -> int:
        return self._split + self._end.truncate(self._place - self._split)

    def close(self) -> None:
        self._head.close()
        super().close()


def _divisions_in_force(league: League, out: Path) -> list[DivisionConfig]:
    """Return the divisions with the terms that are being played, which the rules page shows too."""
    if not (out / out_folder.RESULTS).is_file():
        return list(league.divisions)
    with Store(out) as store:
        played = as_frozen(league._replace(submissions=None), store.manifest()).divisions
    # `league` is not read again when only a book is edited, so a book is known by its division.
    books = {config.terms.division: config.book for config in league.divisions}
    return [
        one._replace(book=books.get(one.terms.division)) if one.terms.book and not one.book else one
        for one in played
    ]


class Kits:
    """This class builds one kit at a time, in a thread of its own, and keeps only the latest."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._file = ladder.folder / "kit" / "kit.zip"
        self._lock = threading.Lock()
        self._patient_request = threading.Lock()
        self._latest: _Build | None = None

    def open(self, address: str) -> BinaryIO:
        """Return the present kit, for a site at `address`.

        Raise TimeoutError if it is still being built, or whatever made its build fail.
        """
        while True:
            build, is_present = self._build()
            self._wait_for(build)
            with self._lock:
                if is_present and build is self._latest:
                    readme = build.readme.result()
                    head = self._file.open("rb")
                    break
        with zipfile.ZipFile(head) as cached:
            kit = cast(BinaryIO, _WithOwnEnd(head, cached.start_dir))
        with zipfile.ZipFile(kit, "a") as archive:
            add_readme(archive, readme, address)
        return kit

    def _wait_for(self, build: _Build) -> None:
        is_patient = self._patient_request.acquire(blocking=False)
        try:
            left = build.started + _SECONDS_FOR_ALL - monotonic()
            build.readme.exception(_SECONDS_FOR_ONE if is_patient else max(0, left))
        finally:
            if is_patient:
                self._patient_request.release()

    def _build(self) -> tuple[_Build, bool]:
        """Start a build if one is due. Return the latest, and whether it is up to date."""
        league, out = self._ladder.league, self._ladder.out
        kit = Kit(league, _divisions_in_force(league, out), out)
        state = kit.state()
        with self._lock:
            if not self._latest or self._is_due(self._latest, state):
                self._latest = _Build(state, monotonic(), Future())
                threading.Thread(target=self._write, args=(kit, self._latest), daemon=True).start()
            return self._latest, self._latest.state == state

    def _is_due(self, latest: _Build, state: str) -> bool:
        if not latest.readme.done():
            return False
        if latest.readme.exception():
            return latest.state != state or monotonic() > latest.started + _SECONDS_AFTER_A_FAILURE
        return latest.state != state or not self._file.exists()

    def _write(self, kit: Kit, build: _Build) -> None:
        try:
            # The old file is unlinked and not overwritten, since it may still be on its way.
            shutil.rmtree(self._file.parent, ignore_errors=True)
            self._file.parent.mkdir()
            build.readme.set_result(kit.write(self._file))
        except Exception as error:
            logging.warning("the kit cannot be made: %s", error)
            shutil.rmtree(self._file.parent, ignore_errors=True)
            build.readme.set_exception(error)
