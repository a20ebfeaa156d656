"""This module keeps track of what has happened to a ladder since its results were frozen."""

import json
from math import inf
from time import time
from typing import NamedTuple

from arena.commands.ladder_requests import save_json
from arena.common.observer import Observer
from arena.common.text import listed
from arena.server.arrivals import may_be_arriving
from arena.server.closing import divisions_with_public_deals
from arena.server.ladder import Ladder
from arena.store.reader import EXTENSION, FINAL
from arena.store.writer import Writer

_FILE = "settled.json"  # This file holds a `_Freezing`.


class Checked(NamedTuple):
    """These are the uploads that had a verdict at some moment."""

    last: int  # The id of the newest upload.
    queued: list[int]  # The ids of those up to it that had no verdict.

    @classmethod
    def now(cls, ladder: Ladder) -> "Checked":
        last = ladder.last_upload()  # This is read first, so that none slips by.
        return cls(last=last, queued=[upload.id for upload in ladder.uploads.queue()])

    def has(self, upload_id: int) -> bool:
        return upload_id <= self.last and upload_id not in self.queued


class _Freezing(NamedTuple):
    """This is what a ladder remembers of one freezing of its results."""

    moment: str
    settled: Checked  # The uploads that have no more games to play.
    # Each entrant's name by the id of their account, since an upload outlasts a removal.
    names: dict[int, str]


class FrozenLadder:
    """This class knows which uploads the frozen results have not yet taken in.

    Such a late upload came before the freezing but was not yet played, or comes from an entrant
    who was given longer. It counts once it is accepted, whatever then becomes of its entrant.
    """

    def __init__(self, ladder: Ladder, store: Writer, observer: Observer) -> None:
        self._ladder = ladder
        self._store = store
        self._observer = observer
        self._file = ladder.folder / _FILE

    def take_stock(self, entered: Checked) -> None:
        """Bring up to date what is known of frozen results, whoever froze them.

        If the freezing is new, the `entered` uploads are those that it has dealt with.
        """
        if freezing := self._freezing():
            self.settle_uploads(freezing.settled)
        else:
            # A league that was run and frozen may have published its bots' output. No ladder does.
            self._store.save_manifest(self._store.manifest()._replace(publish_logs=False))
            self.settle_uploads(entered)
        self.mark_extension(entered)

    def _freezing(self) -> _Freezing | None:
        """Return what is remembered of the present freezing, or None if it is new."""
        if not self._file.exists():
            return None
        moment, settled, names = json.loads(self._file.read_bytes())
        if moment != self._store.fact(FINAL):
            return None
        return _Freezing(moment, Checked(*settled), {int(id): name for id, name in names.items()})

    def settle_uploads(self, settled: Checked) -> None:
        """Record that these uploads have no more games to play."""
        before = self._freezing()
        names = {account.id: account.name for account in self._ladder.accounts.all()}
        after = _Freezing(
            moment=self._store.fact(FINAL) or "",
            settled=settled,
            names=before.names | names if before else names,
        )
        if after != before:
            save_json(self._file, after)

    def late_versions(self) -> dict[str, set[str]]:
        """Return the versions of the accepted uploads that are not yet played, by entry."""
        late: dict[str, set[str]] = {}
        if freezing := self._freezing():
            for account, shared_entry, versions in self._accepted_since(freezing.settled):
                if name := shared_entry or freezing.names.get(account):
                    late.setdefault(name, set()).update(versions.split())
        return late

    def _accepted_since(self, checked: Checked) -> list[tuple[int, str, str]]:
        """Return the account, shared entry and versions of each accepted upload not `checked`."""
        rows = self._ladder.database.query(
            "SELECT id, account, shared_entry, versions FROM uploads"
            " WHERE id >= ? AND status = 'accepted'",
            min(checked.queued, default=checked.last + 1),
        )
        return [row[1:] for row in rows if not checked.has(row[0])]

    def mark_extension(self, entered: Checked) -> None:
        """Store until when a late upload may change the results, once they are frozen.

        An open ladder does so too, since it may be stopped and then frozen. `entered` has the
        uploads that such a ladder has dealt with.
        """
        ladder, freezing = self._ladder, self._freezing()
        # These are read in the order in which an upload passes through them, so none slips by.
        accounts, now = ladder.accounts.all(), time()
        longer = [account for account in accounts if (account.closes or 0) > now]
        passed = [person.closes for person in accounts if person.closes and person.closes <= now]
        is_waiting = (
            (passed and may_be_arriving(ladder, max(passed)))
            or ladder.uploads.queue()
            or (self.late_versions() if freezing else self._accepted_since(entered))
        )
        until = inf if is_waiting else max((account.closes or 0 for account in longer), default=0)
        is_frozen = self._store.finality().is_frozen
        self._store.save_fact(EXTENSION, str(until or ""), changes_results=is_frozen)
        if longer and (divisions := divisions_with_public_deals(self._store)):
            self._observer.warn(
                f"the final deals of {listed(divisions)} have been public, and a late upload by"
                f" {listed([account.name for account in longer], 'or')} plays those same deals"
            )
