"""This module keeps the uploaded files, and the queue in which they wait for their check."""

import json
import os
import secrets
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from time import time
from typing import IO, Literal, NamedTuple

from arena.server.accounts import Account
from arena.server.database import Database

Status = Literal["queued", "checking", "accepted", "refused"]
DAY_SECONDS = 24 * 3600
# This picks one entry's uploads: those for the shared entry ?2, or else the account ?1's own.
OF_ENTRY = (
    "((shared_entry != '' AND shared_entry = ?2)"
    " OR (account = ?1 AND shared_entry = '' AND ?2 = ''))"
)
# Going back to an earlier version adds a row for the same file, which uses up no upload.
_COUNT_SINCE = (
    f"SELECT count(*) FROM (SELECT min(time) AS time FROM uploads WHERE {OF_ENTRY} GROUP BY file)"
    " WHERE time > ?3"
)


class Refusal(Exception):
    """A limit keeps an upload out of the queue. The message tells its entrant what to do."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status  # The HTTP status to answer with.


class Upload(NamedTuple):
    """An upload is one file that an entrant sent, with the verdict on it."""

    id: int
    account: int  # The id of the entrant's account.
    file: str  # The file's path under the uploads folder: a folder of its own, and its name.
    game: str | None  # The game that the entrant chose, or None for any that the bot plays.
    time: float  # When it began to arrive, in seconds since the epoch.
    status: Status
    reason: str  # The explanation of the verdict, for the entrant.
    versions: str  # The bot's versions in the league, separated by blanks.
    games: str  # A JSON list of the games that it entered, or was marked for if it was refused.
    is_heavy: bool  # True once its check has been seen to need much processor time or memory.
    # The entry of the group that its sender was in. It stays, even if they change groups.
    shared_entry: str
    is_gone: bool  # True once its file has been deleted to make room.

    @property
    def owner(self) -> str | int:
        """Return what the uploads for one entry have in common."""
        return self.shared_entry.casefold() or self.account

    @property
    def name(self) -> str:
        return Path(self.file).name

    @property
    def is_waiting(self) -> bool:
        return self.status in ("queued", "checking")


def flush_to_disk(path: Path) -> None:
    """Wait until a file, or a folder's list of names, would survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Uploads:
    """This class reads and changes the `uploads` table, and the folder that holds the files."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self.folder = folder

    def _where(self, condition: str, *values: object) -> list[Upload]:
        """Return the uploads that meet an SQL condition."""
        sql = f"SELECT {', '.join(Upload._fields)} FROM uploads WHERE {condition}"
        return list(map(Upload._make, self._database.query(sql, *values)))

    def with_id(self, id: int) -> Upload | None:
        return next(iter(self._where("id = ?", id)), None)

    def for_entry(self, account: Account, shared_entry: str) -> list[Upload]:
        """Return the uploads for a shared entry, or else an entrant's own, newest first."""
        return self._where(f"{OF_ENTRY} ORDER BY id DESC", account.id, shared_entry)

    def of_entries_with_builds(self) -> list[Upload]:
        """Return all uploads for the entries that have a build in the cache, newest first."""
        built = "FROM uploads JOIN builds ON upload = id"
        return self._where(
            f"account IN (SELECT account {built})"
            f" OR (shared_entry != '' AND shared_entry IN (SELECT shared_entry {built}))"
            " ORDER BY id DESC"
        )

    def latest_by_owner(self) -> dict[str | int, Upload]:
        """Return the newest upload for each entry, by its `owner`."""
        newest = "SELECT max(id) FROM uploads GROUP BY account, shared_entry"
        return {upload.owner: upload for upload in self._where(f"id IN ({newest}) ORDER BY id")}

    def path_of(self, upload: Upload) -> Path:
        return self.folder / upload.file

    def count_in_day(self, account: Account, shared_entry: str, until: float) -> int:
        """Return how many uploads an entry has had since 24 hours before `until`."""
        since = until - DAY_SECONDS
        return int(self._database.query(_COUNT_SINCE, account.id, shared_entry, since)[0][0])

    def count_waiting(self) -> int:
        """Return how many uploads have no verdict yet."""
        sql = "SELECT count(*) FROM uploads WHERE status IN ('queued', 'checking')"
        return int(self._database.query(sql)[0][0])

    def add(
        self,
        account: Account,
        name: str,
        contents: IO[bytes],
        game: str | None,
        daily_limit: int,
        began: float | None = None,
        shared_entry: str = "",
    ) -> Upload | None:
        """Save a file and queue it for its check. It is safely on the disk when this returns.

        `began` is when it began to arrive, if that was not just now. Return None, and keep
        nothing, if the entry has had `daily_limit` uploads in 24 hours.
        """
        file = f"{secrets.token_hex(8)}/{name}"
        path = self.folder / file
        path.parent.mkdir(parents=True)
        id = None
        try:
            with path.open("wb") as saved:
                shutil.copyfileobj(contents, saved)
            for written in (path, path.parent, self.folder):
                flush_to_disk(written)
            id = self._insert(account, shared_entry, file, game, daily_limit, began or time())
        finally:
            if not id:
                shutil.rmtree(path.parent)
        return self.with_id(id) if id else None

    def _insert(
        self,
        account: Account,
        shared_entry: str,
        file: str,
        game: str | None,
        daily_limit: int,
        began: float,
    ) -> int | None:
        """Add an upload's row and return its id, or return None if it is over the daily limit."""
        # One transaction counts and inserts, so that uploads at the same moment keep the limit.
        with self._database.transaction() as connection:
            if self.count_in_day(account, shared_entry, began) >= daily_limit:
                return None
            return connection.execute(
                "INSERT INTO uploads (account, shared_entry, file, game, time)"
                " VALUES (?, ?, ?, ?, ?)",
                (account.id, shared_entry, file, game, began),
            ).lastrowid

    def queue(self) -> list[Upload]:
        """Return the uploads that have no verdict yet, in the order in which checks begin.

        An upload whose check has begun comes first. Then entrants take turns, starting with
        whoever has gone longest without a check.
        """
        pending = self._where("status IN ('queued', 'checking') ORDER BY id")
        if not pending:
            return []
        last_check = dict(self._database.query("SELECT id, last_check FROM accounts"))
        earlier_uploads: Counter[str | int] = Counter()  # The count so far, by entry.
        sort_keys = {}
        for upload in pending:
            sort_keys[upload] = (
                upload.status != "checking",
                earlier_uploads[upload.owner],
                last_check.get(upload.account, 0),
                upload.id,
            )
            earlier_uploads[upload.owner] += 1
        return sorted(pending, key=sort_keys.__getitem__)

    def mark(
        self,
        upload: Upload,
        status: Status,
        reason: str = "",
        versions: Sequence[str] = (),
        games: Sequence[str] = (),
    ) -> None:
        """Store an upload's new status, and note that its entrant has just had a turn."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE uploads SET status = ?, reason = ?, versions = ?, games = ? WHERE id = ?",
                (status, reason, " ".join(versions), json.dumps(list(games)), upload.id),
            )
            connection.execute(
                "UPDATE accounts SET last_check = ? WHERE id = ?", (time(), upload.account)
            )

    def mark_heavy(self, upload: Upload) -> None:
        """Store that an upload's check is heavy, so that it takes no quick check's place again."""
        self._database.query("UPDATE uploads SET is_heavy = 1 WHERE id = ?", upload.id)

    def requeue_unfinished(self) -> None:
        """Put back in the queue the uploads whose checks were cut short by a checker's end."""
        self._database.query("UPDATE uploads SET status = 'queued' WHERE status = 'checking'")
