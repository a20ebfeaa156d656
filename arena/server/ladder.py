"""This module gives each of a ladder's processes the league file, the folder and the deadlines."""

import json
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from math import inf, isinf
from pathlib import Path
from time import monotonic, time
from typing import NamedTuple

from arena.commands.ladder_requests import Requests, save_json
from arena.commands.submit import submissions_of
from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.config import imports
from arena.config.bot_paths import submitted_paths
from arena.config.league import League, read_league
from arena.handins.entering import entries_by_name
from arena.records.history import Finality
from arena.records.manifest import Division, Manifest
from arena.records.terms import GameSpec
from arena.runner.copies import stamp_of
from arena.runner.frozen_league import as_frozen, has_place_for, with_present_entries
from arena.server.accounts import Account, Accounts
from arena.server.database import Database
from arena.server.teams import shown_name
from arena.server.uploads import Upload, Uploads
from arena.store.ladder_names import RENAMES, latest_names
from arena.store.reader import Store

_SECONDS_AFTER_A_MISTAKE = 2
_SECONDS_OF_A_READING = 1


class _Reading(NamedTuple):
    """A reading holds what most pages need from the stored results, as it was at one time."""

    finality: Finality
    manifest: Manifest
    made_at: float  # The time by the monotonic clock.


def local_time(seconds: float) -> datetime | None:
    """Convert seconds since the epoch to this machine's time zone. Infinity gives None."""
    return None if isinf(seconds) else datetime.fromtimestamp(seconds).astimezone()


class Ladder:
    """A ladder is a league file, with the accounts and uploads that are kept in its output folder.

    All of that is on the disk, so each process has an object of its own and sees the same.
    `last_good` stands in while the league file has a mistake. Without it, that raises ArenaError.
    """

    def __init__(self, file: Path, out: Path, last_good: League | None = None) -> None:
        self.file = file
        self.out = out.absolute()
        self._league = self._made_safe(last_good) if last_good else self.read_file()
        self._stamps: object = None  # Those of the files that `league` follows, when last read.
        self._read_again_at = inf
        self._of_thread: threading.local | None = None
        self._held_by_thread: dict[int, _Reading] = {}
        self._last_reading: _Reading | None = None
        self.folder = self.out / out_folder.LADDER
        self.database = Database(self.folder)
        self.accounts = Accounts(self.database)
        self.uploads = Uploads(self.database, self.folder / "uploads")
        self.requests = Requests(self.out)
        self.published = self.folder / "published"  # The folder that the publisher writes.
        self._removals = self.folder / "removals"  # A file for each that waits for a reopening.

    def keep_connections(self) -> None:
        """Let each thread keep both databases open. A process that forks must not call this."""
        self._of_thread = threading.local()
        self.database.keep_connections()

    @contextmanager
    def held_still(self) -> Iterator[League]:
        """Keep the league, the manifest and the finality as they are, while a thread makes a page.

        The last two may be a second old, so nothing may be allowed or refused within the block.
        """
        league = self.league
        self._held_by_thread[threading.get_ident()] = self._reading()
        try:
            yield league
        finally:
            del self._held_by_thread[threading.get_ident()]

    def _reading(self) -> _Reading:
        """Return the finality and the manifest, as they are stored now.

        While the runner is writing, a read would have to wait. The last reading is then returned
        instead, if it is less than a second old.
        """
        last = self._last_reading
        with self.results() as store:
            if last and monotonic() < last.made_at + _SECONDS_OF_A_READING and store.is_in_a_write:
                return last
            self._last_reading = _Reading(store.finality(), store.manifest(), monotonic())
        return self._last_reading

    @contextmanager
    def results(self) -> Iterator[Store]:
        """Give the stored results, to be read."""
        if self._of_thread is None:
            with Store(self.out) as store:
                yield store
        else:
            if not hasattr(self._of_thread, "store"):
                self._of_thread.store = Store(self.out)
            yield self._of_thread.store

    def finality(self) -> Finality:
        """Return whether the ladder's results are frozen, or have been reopened."""
        if held := self._held_by_thread.get(threading.get_ident()):
            return held.finality
        if not (self.out / out_folder.RESULTS).is_file():
            return Finality()
        with self.results() as store:
            return store.finality()

    def manifest(self) -> Manifest:
        """Return what the divisions play under. The files may say something else by now."""
        if held := self._held_by_thread.get(threading.get_ident()):
            return held.manifest
        with self.results() as store:
            return store.manifest()

    def _frozen_manifest(self) -> Manifest | None:
        return self.manifest() if self.finality().is_frozen else None

    def read_league(self) -> League:
        """Return `league_in_force`, read afresh and with the entries as they are now."""
        self._read_again_at = -inf
        return with_present_entries(self.league_in_force)

    @property
    def league_in_force(self) -> League:
        """Return the league that uploads are for: the frozen one, or else the last good one."""
        manifest = self._frozen_manifest()
        return as_frozen(self.league, manifest) if manifest else self.league

    def events_closed_to(self, name: str) -> list[Division]:
        """Return the frozen Swisses and knockouts that an entrant's late upload cannot join."""
        divisions = manifest.divisions if (manifest := self._frozen_manifest()) else ()
        return [division for division in divisions if not has_place_for(name, division)]

    def read_file(self) -> League:
        """Read the league file afresh. Raise ArenaError if it has a mistake."""
        league = read_league(self.file, playable=False)
        submissions_of(league, self.file)  # This refuses a league that takes no submissions.
        return self._made_safe(league)

    def _made_safe(self, league: League) -> League:
        """Return a league with settings that are safe for strangers' bots.

        The sandbox is required unless the file turns it off, the output folder is hidden from
        bots, and no bot's output is public.
        """
        hosting = league.hosting._replace(
            sandbox=league.hosting.sandbox is not False,
            private=tuple(dict.fromkeys((*league.hosting.private, str(self.out.resolve())))),
        )
        return league._replace(hosting=hosting, publish_logs=False)

    @property
    def league(self) -> League:
        """Return the league as its file last was without a mistake.

        It is read again only when the file, the roster or the ledger of imports changes, so its
        list of entries may be out of date.
        """
        if threading.get_ident() in self._held_by_thread:
            return self._league
        ledger = self._league.submissions and self._league.submissions / imports.FILE
        stamps = [stamp_of(path) for path in (self.file, self._league.roster_file, ledger) if path]
        if stamps != self._stamps or monotonic() > self._read_again_at:
            try:
                self._league = self.read_file()
                self._read_again_at = inf
            except ArenaError:  # The mistake may be put right in another file, such as the game's.
                self._read_again_at = monotonic() + _SECONDS_AFTER_A_MISTAKE
            self._stamps = stamps
        return self._league

    @property
    def games(self) -> dict[str, GameSpec]:
        """Return the games in force by name. The last division that plays a game gives its spec."""
        divisions = (self._frozen_manifest() or self.league).divisions
        return {division.terms.game.name: division.terms.game for division in divisions}

    def shared_entry(self, account: Account) -> str:
        """Return the name of the entry that an entrant shares with their group, or "" if none."""
        group = None if account.is_organiser else self.league.groups.shared_by(account.name)
        return group.entry if group else ""

    def entry_of(self, account: Account) -> str:
        """Return the name of the entry that an entrant's uploads are for."""
        return self.shared_entry(account) or account.name

    def new_names(self) -> dict[str, str]:
        """Return the name that each renamed entrant now has, by their stored name."""
        return latest_names(self.database.query(RENAMES))

    def shown_name(self, name: str) -> str:
        """Return what to call the entrant whose account and entry are stored under `name`."""
        return shown_name(self.database, name)

    def is_for_entry_of(self, account: Account, upload: Upload) -> bool:
        """Tell whether an upload is for the entry that an entrant now has, whoever sent it."""
        return upload.owner == (self.shared_entry(account).casefold() or account.id)

    def deadline(self, account: Account | None = None) -> float:
        """Return when uploads close for an account, or for the league if none is given.

        The time is in seconds since the epoch, and is infinity if the league never closes.
        Freezing closes a ladder, whatever its file says. If nothing tells when that happened, the
        time is minus infinity.
        """
        closes = self.league.uploads.closes
        if closes is None:
            closes = inf
        if (finality := self.finality()).is_frozen:
            if finality.frozen_at:
                closes = min(closes, finality.frozen_at)
            elif closes > time():
                closes = -inf
        if account and account.closes:
            return max(closes, account.closes)
        return closes

    def last_upload(self) -> int:
        """Return the id of the newest upload, or 0 if there is none. Ids only grow."""
        return max((upload.id for upload in self.uploads.latest_by_owner().values()), default=0)

    def entries(self) -> dict[str, list[Path]]:
        """Return the paths of every game's entries in `submissions`, by case-folded name."""
        if not (submissions := self.league.submissions):
            return {}
        entries: dict[str, list[Path]] = {}
        for game in self.games:
            in_harness = self.league.has_harness_for(game)
            for name, paths in entries_by_name(submissions, game, in_harness).items():
                entries.setdefault(name, []).extend(paths)
        return entries

    def entry_paths(self) -> list[Path]:
        """Return the path of every entry in `submissions`."""
        if not (submissions := (league := self.league).submissions):
            return []
        return [
            path
            for game in self.games
            for path in submitted_paths(submissions, game, in_harness=league.has_harness_for(game))
        ]

    def withdraw(self, name: str) -> None:
        """Take an entrant's bot out of the league: now, or once frozen results are reopened.

        A group's entry goes only with the last of its members.
        """
        league, entries = self.league, [name]
        if group := league.groups.shared_by(name):
            removed = {league.roster.spelling(name) for name in self.accounts.removed_names()}
            if removed.issuperset(league.groups.own_entries(group)):
                entries.append(group.entry)
        for entry in entries:
            if self.finality().is_frozen:
                self._removals.mkdir(exist_ok=True)
                save_json(self._removals / f"{secrets.token_hex(8)}.json", entry)
            else:
                self._delete_entries(entry)

    def waiting_removals(self) -> list[str]:
        """Return who was removed while the results were frozen, and has not been invited again."""
        names = {json.loads(file.read_bytes()) for file in self._removals.glob("*.json")}
        invited = {
            name.casefold()
            for account in (self.accounts.all() if names else ())
            for name in (account.name, self.entry_of(account))
        }
        return sorted(name for name in names if name.casefold() not in invited)

    def finish_removals(self) -> None:
        """Delete the entries that were left in place while the results were frozen."""
        if files := list(self._removals.glob("*.json")):
            for name in self.waiting_removals():
                self._delete_entries(name)
            for file in files:
                file.unlink()

    def _delete_entries(self, name: str) -> None:
        for path in self.entries().get(name.casefold(), ()):
            # The entry is hidden first, so that the runner never copies half of one.
            hidden = Path(tempfile.mkdtemp(prefix=".", dir=path.parent))
            path.rename(hidden / path.name)
            shutil.rmtree(hidden)
