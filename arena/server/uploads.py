"""Uploaded files, and the queue in which they wait for their check."""

import os
import secrets
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from time import time
from typing import IO, NamedTuple

from arena.server.accounts import Account
from arena.server.database import Database

_DAY = 24 * 3600
_PENDING = "status IN ('queued', 'checking')"


class Upload(NamedTuple):
    id: int
    account: int
    file: str  # A folder of its own, and the file's name.
    game: str | None
    time: float
    status: str
    reason: str
    versions: str  # What the league knows the bot by, with blanks between.

    @property
    def name(self) -> str:
        return Path(self.file).name


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Uploads:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self.folder = database, folder

    def _where(self, condition: str, *values: object) -> list[Upload]:
        sql = f"SELECT * FROM uploads WHERE {condition}"
        return list(map(Upload._make, self._database.query(sql, *values)))

    def with_id(self, id: int) -> Upload | None:
        return next(iter(self._where("id = ?", id)), None)

    def of(self, account: Account) -> list[Upload]:
        return self._where("account = ? ORDER BY id DESC", account.id)

    def latest(self) -> dict[int, Upload]:
        """By account."""
        found = self._where("id IN (SELECT max(id) FROM uploads GROUP BY account)")
        return {upload.account: upload for upload in found}

    def add(
        self, account: Account, name: str, contents: IO[bytes], game: str | None, a_day: int
    ) -> Upload | None:
        """It is on the disk when this returns. None if the day's uploads are used up."""
        file = f"{secrets.token_hex(8)}/{name}"
        (path := self.folder / file).parent.mkdir(parents=True)
        rows = []
        try:
            with path.open("wb") as saved:
                shutil.copyfileobj(contents, saved)
            for place in (path, path.parent, self.folder):
                flush(place)
            rows = self._database.query(
                "INSERT INTO uploads (account, file, game, time) SELECT ?1, ?2, ?3, ?4 WHERE ?5 >"
                " (SELECT count(*) FROM uploads WHERE account = ?1 AND time > ?4 - ?6) RETURNING *",
                *(account.id, file, game, time(), min(a_day, 2**62), _DAY),
            )
        finally:
            if not rows:
                shutil.rmtree(path.parent)
        return Upload(*rows[0]) if rows else None

    def queue(self) -> list[Upload]:
        """Entrants take turns, and whoever has gone longest without a check is first."""
        if not (pending := self._where(f"{_PENDING} ORDER BY id")):
            return []
        last_check = dict(self._database.query("SELECT id, last_check FROM accounts"))
        ahead: Counter[int] = Counter()
        order = {}
        for one in pending:
            turn = (ahead[one.account], last_check.get(one.account, 0))
            order[one] = (one.status != "checking", *turn, one.id)
            ahead[one.account] += 1
        return sorted(pending, key=order.__getitem__)

    def mark(
        self, upload: Upload, status: str, reason: str = "", versions: Sequence[str] = ()
    ) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE uploads SET status = ?, reason = ?, versions = ? WHERE id = ?",
                (status, reason, " ".join(versions), upload.id),
            )
            connection.execute(
                "UPDATE accounts SET last_check = ? WHERE id = ?", (time(), upload.account)
            )
