"""This module gives each of a ladder's processes the league file, the folder and the deadlines."""

import shutil
import tempfile
from contextlib import suppress
from datetime import datetime
from math import inf
from pathlib import Path
from time import time

from arena.commands.submit import submissions_of
from arena.common import out_folder
from arena.common.errors import ArenaError
from arena.config.league import League, read_league
from arena.handins.entering import entries_by_name
from arena.records.terms import GameSpec
from arena.runner.copies import stamp_of
from arena.server.accounts import Account, Accounts
from arena.server.database import Database
from arena.server.uploads import Uploads


def local_time(seconds: float) -> datetime | None:
    """Convert seconds since the epoch to this machine's time zone. Infinity gives None."""
    return None if seconds == inf else datetime.fromtimestamp(seconds).astimezone()


class Ladder:
    """A ladder is a league file, with the accounts and uploads that are kept in its output folder.

    All of that is on the disk, so each process has an object of its own and sees the same.
    """

    def __init__(self, file: Path, out: Path) -> None:
        self.file = file
        self.out = out.absolute()
        self._stamp = stamp_of(file)
        self._league = self.read_league()
        folder = self.out / out_folder.LADDER
        self.database = Database(folder)
        self.accounts = Accounts(self.database)
        self.uploads = Uploads(self.database, folder / "uploads")
        self.published = folder / "published"  # The folder that the publisher writes.

    def read_league(self) -> League:
        """Read the league file afresh, and make its settings safe for strangers' bots.

        The sandbox is required unless the file turns it off, the output folder is hidden from
        bots, and no bot's output is public. Raise ArenaError if the file has a mistake.
        """
        league = read_league(self.file, playable=False)
        submissions_of(league, self.file)  # This refuses a league that takes no submissions.
        hosting = league.hosting._replace(
            sandbox=league.hosting.sandbox is not False,
            private=(*league.hosting.private, str(self.out.resolve())),
        )
        return league._replace(hosting=hosting, publish_logs=False)

    @property
    def league(self) -> League:
        """Return the league as its file last was without a mistake.

        It is read again only when the file changes, so its list of entries may be out of date.
        """
        if (stamp := stamp_of(self.file)) != self._stamp:
            with suppress(ArenaError):
                self._league = self.read_league()
            self._stamp = stamp
        return self._league

    @property
    def games(self) -> dict[str, GameSpec]:
        """Return the league's games by name. The last division that plays a game gives its spec."""
        return {division.terms.game.name: division.terms.game for division in self.league.divisions}

    def deadline(self, account: Account | None = None) -> float:
        """Return when uploads close for an account, or for the league if none is given.

        The time is in seconds since the epoch, and is infinity if the league never closes.
        """
        closes = self.league.uploads.closes
        if closes is None:
            return inf
        if account and account.closes:
            return max(closes, account.closes)
        return closes

    def closed_at(self) -> float | None:
        """Return the last deadline of all, or None until it has passed and no upload is pending."""
        last = max(map(self.deadline, [None, *self.accounts.all()]))
        return last if last < time() and not self.uploads.queue() else None

    def entries(self) -> dict[str, list[Path]]:
        """Return the paths of every game's entries in `submissions`, by case-folded name."""
        submissions = self.league.submissions
        assert submissions
        entries: dict[str, list[Path]] = {}
        for game in self.games:
            for name, paths in entries_by_name(submissions, game).items():
                entries.setdefault(name, []).extend(paths)
        return entries

    def entry_paths(self) -> list[Path]:
        """Return the path of every entry in `submissions`."""
        return [path for paths in self.entries().values() for path in paths]

    def withdraw(self, name: str) -> None:
        """Delete an entrant's entries, so that their bot leaves the league."""
        for path in self.entries().get(name.casefold(), ()):
            # The entry is hidden first, so that the runner never copies half of one.
            hidden = Path(tempfile.mkdtemp(prefix=".", dir=path.parent))
            path.rename(hidden / path.name)
            shutil.rmtree(hidden)
