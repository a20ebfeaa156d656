"""This module keeps track of what has happened to a ladder since its results were frozen."""

import json
from math import inf
from time import time

from arena.commands.ladder_requests import save_json
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed
from arena.config.league import League
from arena.runner.forecast import differences_from_frozen
from arena.server.closing import divisions_with_public_deals
from arena.server.ladder import Ladder
from arena.server.status import StatusBoard
from arena.store.reader import EXTENSION, FINAL, FRESH_DEALS, SECRET_SEED
from arena.store.writer import Writer

# This file has the moment of the freezing, and the last upload that the results have dealt with.
_SETTLED = "settled.json"


class FrozenLadder:
    """This class knows which uploads came late, and what else differs from the frozen results.

    Only an entrant who was given longer can upload to a frozen ladder. Their upload counts once it
    is accepted, even if the extension is then cleared.
    """

    def __init__(
        self, ladder: Ladder, store: Writer, status: StatusBoard, observer: Observer
    ) -> None:
        self._ladder = ladder
        self._store = store
        self._status = status
        self._observer = observer
        self._file = ladder.folder / _SETTLED

    def take_stock(self) -> None:
        """Bring up to date what is known of frozen results, whoever froze them."""
        if self._last_settled() is None:
            self.settle_uploads(self._ladder.last_upload())
            # A league that was run and frozen may have published its bots' output. No ladder does.
            self._store.save_manifest(self._store.manifest()._replace(publish_logs=False))
        self.mark_extension()

    def _last_settled(self) -> int | None:
        """Return the last upload that is dealt with, or None if this freezing is new."""
        if not self._file.exists():
            return None
        frozen_at, last_upload = json.loads(self._file.read_bytes())
        return int(last_upload) if frozen_at == self._store.fact(FINAL) else None

    def settle_uploads(self, last_upload: int) -> None:
        """Record that no upload up to this one has any more games to play."""
        save_json(self._file, [self._store.fact(FINAL), last_upload])

    def late_versions(self) -> dict[str, set[str]]:
        """Return the versions of the accepted uploads that are not yet played, by entrant."""
        settled = self._last_settled()
        if settled is None:
            return {}
        latest_uploads = self._ladder.uploads.latest_by_account()
        late: dict[str, set[str]] = {}
        for account in self._ladder.accounts.all():
            if account.id in latest_uploads and latest_uploads[account.id].id > settled:
                for upload in self._ladder.uploads.sent_by(account):
                    if upload.id > settled and upload.status == "accepted":
                        late.setdefault(account.name, set()).update(upload.versions.split())
        return late

    def mark_extension(self) -> None:
        """Store whether an entrant may still upload, or has an upload that is not yet played."""
        # These are read in the order in which an upload passes through them, so none slips by.
        accounts = self._ladder.accounts.all()
        names = [account.name for account in accounts if (account.closes or 0) > time()]
        settled = self._last_settled()
        is_checking = settled is not None and any(
            upload.id > settled for upload in self._ladder.uploads.queue()
        )
        is_waiting = names or is_checking or self.late_versions()
        if names and (divisions := divisions_with_public_deals(self._store)):
            self._observer.warn(
                f"the final deals of {listed(divisions)} have been public, and a late upload by"
                f" {listed(names, 'or')} plays those same deals"
            )
        self._store.save_fact(EXTENSION, "yes" if is_waiting else "")

    def report_differences(self, league: League) -> None:
        """Tell the organiser what would change if the results were reopened."""
        seed = league.seed or self._store.fact(SECRET_SEED) or ""
        try:
            lines = differences_from_frozen(league._replace(is_open=False), seed, self._store)
        except ArenaError as error:
            lines = [str(error)]
        if self._store.fact(FRESH_DEALS) and (league.uploads.closes or inf) > time():
            lines.append("`closes` is later now, but uploads stay closed")
        lines += [f"{name} has been removed" for name in self._ladder.waiting_removals()]
        self._status.set_differences(lines)
