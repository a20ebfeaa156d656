"""This module deletes from the cache the builds of uploads that will not play again.

Another league may share such a build. Its workers then notice the loss, and build the bot again.
"""

from collections import defaultdict
from math import inf

from arena.common import out_folder
from arena.process.build import delete_build
from arena.runner.cups import Cups
from arena.server.ladder import Ladder
from arena.server.upload_space import needed_files
from arena.server.uploads import Upload
from arena.store.reader import Store


def note_build(ladder: Ladder, upload: Upload, key: str) -> None:
    """Remember that an upload's check uses the build that the cache keeps under `key`."""
    ladder.database.query("INSERT OR IGNORE INTO builds VALUES (?, ?)", upload.id, key)


def delete_spare_builds(ladder: Ladder) -> None:
    """Delete the builds that only unneeded uploads have used, if the league has a `disk_limit`."""
    if ladder.league.uploads.disk_limit is None:
        return
    users: dict[str, set[int]] = defaultdict(set)
    for id, key in ladder.database.query("SELECT upload, key FROM builds"):
        users[key].add(id)
    needed = _needed_uploads(ladder) if users else set()
    for key, ids in users.items():
        if needed.isdisjoint(ids):
            delete_build(key)
            for id in ids:  # A check that has begun meanwhile keeps its note.
                ladder.database.query("DELETE FROM builds WHERE upload = ? AND key = ?", id, key)


def _needed_uploads(ladder: Ladder) -> set[int]:
    """Return the ids of the uploads that await a verdict, that play, or that a cup will need."""
    playing, cup_times = _still_to_play(ladder)
    accounts = {account.id for account in ladder.accounts.all()}
    by_entry: dict[str | int, list[Upload]] = defaultdict(list)
    for upload in ladder.uploads.of_entries_with_builds():
        by_entry[upload.owner].append(upload)
    needed = set()
    for own in by_entry.values():
        is_entered = own[0].shared_entry or own[0].account in accounts
        files = needed_files(own, [inf, *cup_times] if is_entered else cup_times, playing)
        needed |= {upload.id for upload in own if upload.file in files}
    return needed


def _still_to_play(ladder: Ladder) -> tuple[set[str], list[float]]:
    """Return the versions in all divisions but finished cups, and the other cups' times."""
    cups = [config for config in ladder.league.divisions if config.at]
    versions: set[str] = set()
    if (ladder.out / out_folder.RESULTS).is_file():
        with Store(ladder.out) as store:
            manifest, stored = store.last_manifest(), Cups(store)
        finished = {cup.name for cup in map(stored.drawn, cups) if cup and cup.played}
        cups = [config for config in cups if config.terms.division not in finished]
        for division in manifest.divisions if manifest else ():
            if division.name not in finished:
                versions |= {entrant.id.version for entrant in division.entrants}
    return versions, [config.at for config in cups if config.at]
