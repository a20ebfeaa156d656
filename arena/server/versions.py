"""This module works out which of an entrant's uploads plays in each game, and goes back to one.

Going back queues a row that shares the earlier upload's file, and so uses up no upload.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from time import time
from typing import Literal, NamedTuple

from arena.server.accounts import Account
from arena.server.database import Database
from arena.server.uploads import DAY_SECONDS, OF_ENTRY, Refusal, Upload

# A version is "next" from its acceptance until the standings have it.
State = Literal["playing", "next", "earlier"]
_RETURNS_A_DAY = 100
# This picks the rows that going back has added for one entry.
_RETURNS = (
    f"FROM uploads WHERE {OF_ENTRY}"
    f" AND id NOT IN (SELECT min(id) FROM uploads WHERE {OF_ENTRY} GROUP BY file)"
)


class Version(NamedTuple):
    """A version is one uploaded file, with how it stands in each game that it was entered for."""

    upload: Upload
    states: dict[str, State]


def all_games_entered(upload: Upload) -> list[str]:
    """Return the games that an upload was entered for, whether or not the league still has them."""
    if upload.status != "accepted":
        return []
    # arena 1.0.0 named the games only in the first line of the verdict.
    named = upload.reason.partition("\n")[0].removeprefix("It is entered for ").removesuffix(".")
    return json.loads(upload.games) or re.split(", | and ", named)


def games_entered(upload: Upload, games: Collection[str]) -> list[str]:
    """Return those of the league's `games` that an upload was entered for."""
    entered = all_games_entered(upload)
    return [game for game in games if game in entered]


def versions_of(uploads: Sequence[Upload], playing: Mapping[str, Collection[str]]) -> list[Version]:
    """Return a version for each file among an entrant's uploads. Both have the newest first.

    `playing` has each of the league's games, with the entrant's hashes in its standings.
    """
    first_uploads = {upload.file: upload for upload in uploads}  # The oldest of each file wins.
    states: dict[str, dict[str, State]] = {
        file: dict.fromkeys(games_entered(upload, playing), "earlier")
        for file, upload in first_uploads.items()
    }
    for game, hashes in playing.items():
        entered = [upload for upload in uploads if games_entered(upload, [game])]
        if entered:
            states[entered[0].file][game] = "next"
        for upload in entered:
            if any(version in hashes for version in upload.versions.split()):
                states[upload.file][game] = "playing"
                break
    newest_first = sorted(first_uploads.values(), reverse=True)
    return [Version(upload=upload, states=states[upload.file]) for upload in newest_first]


def go_back(database: Database, account: Account, earlier: Upload, game: str | None) -> bool:
    """Queue an earlier upload's file again, for one game or for all of its own.

    Return False, and queue nothing, while the entry's last return in that game awaits its check.
    Raise Refusal if the file is gone, or if the entry has gone back too often.
    """
    entry = (account.id, earlier.shared_entry)
    with database.transaction() as connection:
        [(is_gone,)] = connection.execute("SELECT is_gone FROM uploads WHERE id = ?", [earlier.id])
        if is_gone:
            raise Refusal(410, "That version's file was deleted to make room. Upload it again.")
        [(returns,)] = connection.execute(
            f"SELECT count(*) {_RETURNS} AND time > ?3", (*entry, time() - DAY_SECONDS)
        )
        if returns >= _RETURNS_A_DAY:
            raise Refusal(
                429, f"You have gone back {_RETURNS_A_DAY} times in 24 hours, which is the limit."
            )
        inserted = connection.execute(
            "INSERT INTO uploads (account, shared_entry, game, file, time)"
            f" SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS (SELECT 1 {_RETURNS}"
            " AND game IS ?3 AND status IN ('queued', 'checking'))",
            (*entry, game, earlier.file, time()),
        )
        return inserted.rowcount > 0
