"""This module keeps the uploaded files, and the queue in which they wait for their check."""

import os
import secrets
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from time import time
from typing import IO, Literal, NamedTuple

from arena.server.accounts import Account
from arena.server.database import LARGEST_NUMBER, Database

Status = Literal["queued", "checking", "accepted", "refused"]
_DAY_SECONDS = 24 * 3600


class Upload(NamedTuple):
    """An upload is one file that an entrant sent, with the verdict on it."""

    id: int
    account: int  # The id of the entrant's account.
    file: str  # The file's path under the uploads folder: a folder of its own, and its name.
    game: str | None  # The game that the entrant chose, or None for any that the bot plays.
    time: float  # The time of its arrival, in seconds since the epoch.
    status: Status
    reason: str  # The explanation of the verdict, for the entrant.
    versions: str  # The bot's versions in the league, separated by blanks.

    @property
    def name(self) -> str:
        return Path(self.file).name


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
        self._folder = folder

    def _where(self, condition: str, *values: object) -> list[Upload]:
        """Return the uploads that meet an SQL condition."""
        sql = f"SELECT * FROM uploads WHERE {condition}"
        return list(map(Upload._make, self._database.query(sql, *values)))

    def with_id(self, id: int) -> Upload | None:
        return next(iter(self._where("id = ?", id)), None)

    def sent_by(self, account: Account) -> list[Upload]:
        """Return an entrant's uploads, with the newest first."""
        return self._where("account = ? ORDER BY id DESC", account.id)

    def latest_by_account(self) -> dict[int, Upload]:
        """Return each entrant's newest upload, by the id of their account."""
        latest = self._where("id IN (SELECT max(id) FROM uploads GROUP BY account)")
        return {upload.account: upload for upload in latest}

    def path_of(self, upload: Upload) -> Path:
        return self._folder / upload.file

    def add(
        self, account: Account, name: str, contents: IO[bytes], game: str | None, daily_limit: int
    ) -> Upload | None:
        """Save a file and queue it for its check. It is safely on the disk when this returns.

        Return None, and keep nothing, if the entrant has made `daily_limit` uploads in 24 hours.
        """
        file = f"{secrets.token_hex(8)}/{name}"
        path = self._folder / file
        path.parent.mkdir(parents=True)
        rows = []
        try:
            with path.open("wb") as saved:
                shutil.copyfileobj(contents, saved)
            for written in (path, path.parent, self._folder):
                flush_to_disk(written)
            # One statement counts and inserts, so that uploads at the same moment keep the limit.
            rows = self._database.query(
                "INSERT INTO uploads (account, file, game, time) SELECT ?1, ?2, ?3, ?4 WHERE ?5 >"
                " (SELECT count(*) FROM uploads WHERE account = ?1 AND time > ?4 - ?6) RETURNING *",
                *(account.id, file, game, time(), min(daily_limit, LARGEST_NUMBER), _DAY_SECONDS),
            )
        finally:
            if not rows:
                shutil.rmtree(path.parent)
        return Upload._make(rows[0]) if rows else None

    def queue(self) -> list[Upload]:
        """Return the uploads that have no verdict yet, in the order in which they will be checked.

        An upload whose check has begun comes first. Then entrants take turns, starting with
        whoever has gone longest without a check.
        """
        pending = self._where("status IN ('queued', 'checking') ORDER BY id")
        if not pending:
            return []
        last_check = dict(self._database.query("SELECT id, last_check FROM accounts"))
        earlier_uploads: Counter[int] = Counter()  # The count so far, by account.
        sort_keys = {}
        for upload in pending:
            sort_keys[upload] = (
                upload.status != "checking",
                earlier_uploads[upload.account],
                last_check.get(upload.account, 0),
                upload.id,
            )
            earlier_uploads[upload.account] += 1
        return sorted(pending, key=sort_keys.__getitem__)

    def mark(
        self, upload: Upload, status: Status, reason: str = "", versions: Sequence[str] = ()
    ) -> None:
        """Store an upload's new status, and note that its entrant has just had a turn."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE uploads SET status = ?, reason = ?, versions = ? WHERE id = ?",
                (status, reason, " ".join(versions), upload.id),
            )
            connection.execute(
                "UPDATE accounts SET last_check = ? WHERE id = ?", (time(), upload.account)
            )
