"""This module keeps the files of all uploads within the league's `disk_limit`.

Only the site adds or deletes those files. It measures them once after each start, and then keeps
count in memory, so no stored count can be wrong after a crash.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from arena.common.text import spell_size
from arena.server.accounts import Account
from arena.server.disks import RESERVED_BYTES, folders_with_less_than
from arena.server.ladder import Ladder
from arena.server.uploads import Refusal, Upload
from arena.server.versions import all_games_entered
from arena.store.reader import Store

_LEAST_SHARE = 100 * 2**20
_LONG_QUEUE = 1000  # In a queue of this length, no entry gets a second place.
_NEARLY_FULL = 0.8
# These are the files that nobody can go back to. Each comes with a number to sort by: any whose
# deletion a crash cut short, then the refused ones, then those of removed entrants.
_SPARE = """
    SELECT file,
        CASE WHEN max(is_gone) THEN 0 WHEN min(status = 'refused') THEN 1 ELSE 2 END AS kind
    FROM uploads LEFT JOIN accounts ON accounts.id = account GROUP BY file
    HAVING kind < 2 OR min(
        ? AND accounts.id IS NULL AND shared_entry = '' AND status IN ('accepted', 'refused'))
    ORDER BY kind, min(uploads.id)
"""


class Use(NamedTuple):
    """This is how much of the disk the uploads take, in bytes."""

    taken: int
    limit: int | None
    room: float  # What could still be uploaded. Files that would be deleted for it count as room.
    is_nearly_full: bool = False


def share_of(limit: int) -> int:
    """Return how many bytes one entry may keep, under a `disk_limit`."""
    return max(_LEAST_SHARE, limit // 100)


def needed_files(
    uploads: Sequence[Upload], moments: Sequence[float], playing: set[str]
) -> set[str]:
    """Return which of one entry's files must stay. The newest of its `uploads` comes first.

    They are those that await a check, those of the `playing` versions, and in each game the last
    that was accepted before each of the `moments`.
    """
    file_for: dict[object, str] = {}
    for upload in uploads:
        if upload.is_waiting:
            file_for[upload.id] = upload.file
        for game in all_games_entered(upload):
            for version in playing.intersection(upload.versions.split()):
                file_for.setdefault((game, version), upload.file)
            for moment in moments:
                if upload.time <= moment:
                    file_for.setdefault((game, moment), upload.file)
    return set(file_for.values())


class UploadSpace:
    """This class knows the size of each uploaded file, and deletes files to make room for more."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._lock = Lock()
        self._is_measured = False
        self._sizes: dict[str, int] = {}  # By `Upload.file`.
        self._strays: list[str] = []  # The files that a crash left without an upload.
        self._taken = 0  # This includes the files that are being written.

    def _measure(self) -> None:
        if self._is_measured:
            return
        folder = self._ladder.uploads.folder
        known = {file for (file,) in self._ladder.database.query("SELECT file FROM uploads")}
        for path in folder.glob("*/*"):
            with suppress(FileNotFoundError):
                self._sizes[f"{path.parent.name}/{path.name}"] = path.stat().st_size
        self._strays = sorted(self._sizes.keys() - known)
        self._taken = sum(self._sizes.values())
        self._is_measured = True

    def _size_of(self, files: Iterable[str]) -> int:
        return sum(self._sizes.get(file, 0) for file in files)

    def use(self) -> Use:
        """Return how much the uploads take, and whether the organiser should be warned."""
        rules = self._ladder.league.uploads
        with self._lock:
            self._measure()
            if (limit := rules.disk_limit) is None:
                return Use(self._taken, limit, inf)
            least_room = max(rules.size, limit * (1 - _NEARLY_FULL))
            room = limit - self._taken
            if room < least_room:
                room += self._size_of(self._spare_files())
            return Use(self._taken, limit, max(0, room), room < least_room)

    def save_in_room(
        self, save: Callable[[], Upload | None], size: int, account: Account, shared_entry: str
    ) -> Upload | None:
        """Make room for an upload, and call `save`. If there is none, raise Refusal.

        Nothing is deleted for an upload that is refused here.
        """
        with self._lock:
            self._measure()
            if (limit := self._ladder.league.uploads.disk_limit) is not None:
                self._make_room(size, limit, account, shared_entry)
            self._taken += size
        upload = None
        try:
            upload = save()
        finally:
            with self._lock:
                if upload:
                    self._sizes[upload.file] = size
                else:
                    self._taken -= size
        return upload

    def _make_room(self, size: int, limit: int, account: Account, shared_entry: str) -> None:
        ladder = self._ladder
        if folders_with_less_than(RESERVED_BYTES, ladder):
            raise Refusal(
                507,
                "The server's disk is nearly full, so it takes no uploads for now. Your earlier"
                " uploads are safe. Tell the organiser.",
            )
        # The write lock keeps anybody from going back to a file between its choice and its mark.
        with ladder.database.transaction() as connection:
            own = ladder.uploads.for_entry(account, shared_entry)
            self._require_place_in_queue(own, size, share_of(limit))
            doomed = self._beyond_share(own, size, share_of(limit), shared_entry or account.name)
            lacking = self._taken + size - self._size_of(doomed) - limit
            for file in self._spare_files() if lacking > 0 else ():
                if lacking > 0:
                    doomed.append(file)
                    lacking -= self._sizes[file]
            if lacking > 0:
                raise Refusal(
                    507,
                    "The ladder has no room for this upload, since all uploads together may take"
                    f" {spell_size(limit)}. Your earlier uploads are safe. Tell the organiser, who"
                    " can raise `disk_limit`.",
                )
            if doomed:
                connection.execute(
                    "UPDATE uploads SET is_gone = 1 WHERE file IN (SELECT value FROM json_each(?))",
                    [json.dumps(doomed)],
                )
        for file in doomed:
            with suppress(FileNotFoundError):
                shutil.rmtree(ladder.uploads.folder / Path(file).parent)
            self._taken -= self._sizes.pop(file, 0)

    def _require_place_in_queue(self, own: Sequence[Upload], size: int, share: int) -> None:
        """Raise Refusal if an entry has as much waiting for its check as it may."""
        waiting = {upload.file for upload in own if upload.is_waiting}
        if waiting and self._size_of(waiting) + size > share:
            cause = f"Only {spell_size(share)} of your uploads may wait for their checks."
        elif waiting and self._ladder.uploads.count_waiting() >= _LONG_QUEUE:
            cause = f"{_LONG_QUEUE:,} uploads are waiting for their checks, and one is yours."
        else:
            return
        raise Refusal(429, f"{cause} Wait for a verdict, and upload this one again.")

    def _beyond_share(self, own: Sequence[Upload], size: int, share: int, entry: str) -> list[str]:
        """Return the oldest replaced versions that an entry must lose to stay within its share."""
        kept = [upload for upload in own if upload.status != "refused" and not upload.is_gone]
        newest_first = list(dict.fromkeys(upload.file for upload in kept))
        if (excess := self._size_of(newest_first) + size - share) <= 0:
            return []
        cups = [division.at for division in self._ladder.league.divisions if division.at]
        needed = needed_files(own, [inf, *cups], self._versions_in_standings(entry))
        doomed = []
        for file in reversed(newest_first):
            if excess > 0 and file not in needed and file in self._sizes:
                doomed.append(file)
                excess -= self._sizes[file]
        return doomed

    def _versions_in_standings(self, entry: str) -> set[str]:
        with Store(self._ladder.out) as store:
            divisions = store.manifest().divisions
        bots = (entrant.id for division in divisions for entrant in division.entrants)
        return {bot.version for bot in bots if bot.name == entry}

    def _spare_files(self) -> list[str]:
        """Return the files that may be deleted for anybody's upload, in that order."""
        # A removed entrant's bot stays in frozen results.
        rows = self._ladder.database.query(_SPARE, not self._ladder.finality().is_frozen)
        files = [*self._strays, *(file for file, _ in rows)]
        return [file for file in files if file in self._sizes]
