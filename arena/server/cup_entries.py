"""This module gives each of a ladder's cups its own copy of the entries of its time."""

from contextlib import suppress
from pathlib import Path

from arena.commands.submit import entry_without_check
from arena.common.observer import Observer
from arena.config.league import League
from arena.handins.entering import enter, entries_by_name
from arena.handins.held_entries import (
    copy_entries,
    held_folder,
    hold_entries,
    passed_times,
    release,
)
from arena.process.system import locked_folder
from arena.records.bots import BotSource
from arena.records.games import BotError
from arena.runner.copies import BotCopies
from arena.runner.cups import entries_folder
from arena.server.arrivals import may_be_arriving
from arena.server.ladder import Ladder
from arena.server.uploads import Upload
from arena.server.versions import games_entered


def gathered_times(ladder: Ladder) -> dict[float, bool]:
    """Return each cup's time that has come, with whether the ladder has the entries of it."""
    return {at: entries_folder(ladder.out, at).is_dir() for at in passed_times(ladder.league)}


def gather_entries(ladder: Ladder) -> None:
    """Take the entries of each time that has come, once every upload that began by then is checked.

    Until then they are held in the submissions folder, where the checker adds those uploads.
    """
    league = ladder.league
    if not (submissions := league.submissions):
        return
    for at, is_gathered in gathered_times(ladder).items():
        held = held_folder(submissions, at)
        if is_gathered and not held.exists():  # A kill may have come before their release.
            continue
        submissions.mkdir(parents=True, exist_ok=True)
        with locked_folder(submissions):
            if is_gathered:
                release(held)
            else:
                _gather_if_whole(ladder, league, at)


def _gather_if_whole(ladder: Ladder, league: League, at: float) -> None:
    """Hold the entries of a time, and take them unless an upload may yet join them."""
    assert league.submissions
    held, target = hold_entries(league).get(at), entries_folder(ladder.out, at)
    if may_be_arriving(ladder, at) or any(one.time <= at for one in ladder.uploads.queue()):
        return
    if held:
        _take_back_later_uploads(ladder, league, held, at)
        copy_entries(held, target)
        release(held)
    else:  # Another output folder has had them.
        copy_entries(league.submissions, target)


def _take_back_later_uploads(ladder: Ladder, league: League, held: Path, at: float) -> None:
    """Put each entrant's last upload by `at` in the place of any later one among the `held`.

    Later ones are there if the time had already passed when it was written in the league file.
    """
    entries = {
        game: entries_by_name(held, game, league.has_harness_for(game)) for game in ladder.games
    }
    for latest in ladder.uploads.latest_by_owner().values():
        if latest.time <= at or not (account := ladder.accounts.with_id(latest.account)):
            continue
        name = latest.shared_entry or account.name
        uploads = ladder.uploads.for_entry(account, latest.shared_entry)
        for game, by_name in entries.items():
            entered = [upload for upload in uploads if games_entered(upload, [game])]
            paths = by_name.get(name.casefold(), [])
            written = max((path.lstat().st_mtime for path in paths), default=0)
            if not any(at < upload.time <= written for upload in entered):
                continue
            if in_time := next((upload for upload in entered if upload.time <= at), None):
                _enter_again(ladder, in_time, name, game, held)
            else:
                enter(held, [], removed=paths)


def _enter_again(ladder: Ladder, upload: Upload, name: str, game: str, held: Path) -> None:
    """Make an accepted upload an entry among the `held`, unless its file is gone or is unfit."""
    source = BotSource(name=name, path=ladder.uploads.path_of(upload).parent, is_exact=True)
    with BotCopies(Observer()) as copies, suppress(BotError):
        enter(held, [entry_without_check(source, ladder.league, game, copies)])
