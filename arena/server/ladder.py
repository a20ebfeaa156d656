"""What all of a ladder's processes share: its league file, its folder and its deadlines."""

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


def moment(seconds: float) -> datetime | None:
    return None if seconds == inf else datetime.fromtimestamp(seconds).astimezone()


class Ladder:
    def __init__(self, file: Path, out: Path) -> None:
        self.file, self.out = file, out.absolute()
        self._stamp, self._league = stamp_of(file), self.read()
        folder = self.out / out_folder.LADDER
        self.database = Database(folder)
        self.accounts = Accounts(self.database)
        self.uploads = Uploads(self.database, folder / "uploads")
        self.published = folder / "published"

    def read(self) -> League:
        """Strangers' bots need the sandbox unless the file says otherwise, and nobody's output is
        public."""
        league = read_league(self.file, playable=False)
        submissions_of(league, self.file)
        hosting = league.hosting._replace(
            sandbox=league.hosting.sandbox is not False,
            private=(*league.hosting.private, str(self.out.resolve())),
        )
        return league._replace(hosting=hosting, publish_logs=False)

    @property
    def league(self) -> League:
        """As the file last was without a mistake. Its list of entries may be old."""
        if (stamp := stamp_of(self.file)) != self._stamp:
            with suppress(ArenaError):
                self._league = self.read()
            self._stamp = stamp
        return self._league

    @property
    def games(self) -> dict[str, GameSpec]:
        """By name, each once."""
        return {one.terms.game.name: one.terms.game for one in self.league.divisions}

    def deadline(self, account: Account | None = None) -> float:
        closes = self.league.uploads.closes
        return inf if closes is None else max(closes, (account and account.closes) or closes)

    def closed_at(self) -> float | None:
        """The last of all deadlines, once it has passed and every upload is checked."""
        last = max(map(self.deadline, [None, *self.accounts.all()]))
        return last if last < time() and not self.uploads.queue() else None

    def entries(self) -> dict[str, list[Path]]:
        """By case-folded name."""
        league, found = self.league, dict[str, list[Path]]()
        assert league.submissions
        for game in self.games:
            for name, paths in entries_by_name(league.submissions, game).items():
                found.setdefault(name, []).extend(paths)
        return found

    def withdraw(self, name: str) -> None:
        for path in self.entries().get(name.casefold(), ()):
            hidden = Path(tempfile.mkdtemp(prefix=".", dir=path.parent))
            path.rename(hidden / path.name)
            shutil.rmtree(hidden)
