"""The checker is the helper process that starts the checks of uploads, and sees each to its end.

An entry's uploads are checked one at a time, in order. Different entries' run side by side.
"""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic, sleep, time
from warnings import warn

from arena.common.errors import ArenaError
from arena.process.system import spell_status
from arena.server.check_places import Load, Places
from arena.server.check_process import TROUBLE, CheckProcess
from arena.server.ladder import Ladder
from arena.server.spare_builds import delete_spare_builds
from arena.server.uploads import Upload

_STEP_SECONDS = 0.15
_SECONDS_AFTER_TROUBLE = 10
_SECONDS_BETWEEN_SWEEPS = 20
_MOST_FAILURES = 3
_SLOW_SECONDS = 60
_MOST_BEHIND_SLOW = 3  # After the deadline, only so many uploads may wait behind a slow check.
_PASSED_OVER = (
    "It was not checked. Uploads had closed, an earlier one of yours was taking long, and the"
    f" ladder waits only for your newest {_MOST_BEHIND_SLOW}."
)


@dataclass
class _Setbacks:
    """This is what has kept one upload from its verdict so far."""

    failures: int = 0  # The checks that ended with no verdict, where the upload may be to blame.
    troubled_at: float = 0.0  # When the machine last failed its check, or 0 if it never has.
    memory: int = 0  # The bytes that its check held when it was last stopped.


class Checker:
    """A checker runs as many checks as `places` has room for."""

    def __init__(self, ladder: Ladder, places: Places) -> None:
        self._ladder = ladder
        self._uploads = ladder.uploads
        self._places = places
        self._lifeline = os.pipe()
        self._running: dict[int, CheckProcess] = {}  # By the id of the entrant's account.
        self._names: dict[int, str] = {}  # Each account's folded name, even after its removal.
        self._setbacks: dict[int, _Setbacks] = defaultdict(_Setbacks)  # By the upload's id.
        self._last_accepted_at = 0.0
        self._sweep_at = 0.0  # When spare builds are next deleted.

    def step(self) -> None:
        """Deal with the checks that have ended, stop any that has no room, and start new ones."""
        if monotonic() > self._sweep_at:  # This comes first, since a full disk may fail the rest.
            self._sweep_at = monotonic() + _SECONDS_BETWEEN_SWEEPS
            delete_spare_builds(self._ladder)
        for account, check in list(self._running.items()):
            if (status := check.process.exitcode) is None:
                self._measure(check)
            else:
                del self._running[account]
                check.process.close()
                self._deal_with_end(check, status)
        self._make_room()
        self._shorten_backlogs()
        self._ladder.league  # noqa: B018  Each check inherits the last league that could be read.
        self._start_checks()

    def _loads(self) -> list[Load]:
        return [check.load for check in self._running.values() if not check.is_stopping]

    def _measure(self, check: CheckProcess) -> None:
        was_heavy = check.load.is_heavy
        check.measure()
        if check.load.is_heavy and not was_heavy:
            self._uploads.mark_heavy(check.upload)

    def _make_room(self) -> None:
        """Stop the checks for which there is no room. Their uploads wait as heavy ones."""
        checks = {check.upload.id: check for check in self._running.values()}
        while load := self._places.one_too_many(self._loads()):
            checks[load.upload_id].stop()
            self._setbacks[load.upload_id].memory = load.memory
            self._uploads.mark_heavy(checks[load.upload_id].upload)

    def _shorten_backlogs(self) -> None:
        """Keep one entrant's row of slow uploads from delaying everybody's final for hours."""
        slow = {id for id, check in self._running.items() if check.load.age > _SLOW_SECONDS}
        if not slow or time() < self._ladder.deadline():
            return
        queue = sorted(self._uploads.queue())
        for id in slow:
            if (account := self._ladder.accounts.with_id(id)) and (
                time() > self._ladder.deadline(account)
            ):
                running = self._running[id].upload.id
                behind = [
                    upload for upload in queue if upload.account == id and upload.id != running
                ]
                for upload in behind[:-_MOST_BEHIND_SLOW]:
                    self._uploads.mark(upload, "refused", _PASSED_OVER)

    def _start_checks(self) -> None:
        """Start the check of each entry's oldest upload, as far as there is room."""
        queue = self._uploads.queue()
        if any(upload.account not in self._names for upload in queue):
            accounts = self._ladder.accounts.all()
            self._names |= {account.id: account.name.casefold() for account in accounts}
        oldest = {upload.owner: upload for upload in sorted(queue, reverse=True)}
        waiting = [
            upload for upload in queue if upload is oldest[upload.owner] and self._is_due(upload)
        ]
        newest = max((upload for upload in waiting if not upload.is_heavy), default=None)
        for upload in waiting:
            if self._has_room(upload, len(waiting), is_newest=upload is newest):
                self._running[upload.account] = CheckProcess(self._ladder, upload, self._lifeline)

    def _is_due(self, upload: Upload) -> bool:
        """Tell whether an upload waits for nothing but room."""
        troubled_at = self._setbacks[upload.id].troubled_at
        is_resting = troubled_at and monotonic() < troubled_at + _SECONDS_AFTER_TROUBLE
        return not is_resting and not self._is_being_checked(upload)

    def _is_being_checked(self, upload: Upload) -> bool:
        """Tell whether a check runs for an upload's entry or account, or a removed one of its name.

        The last ends by withdrawing the entry of that name, which must not be a newer upload.
        """
        name = self._names.get(upload.account, upload.account)
        return any(
            check.upload.owner == upload.owner or self._names.get(other, other) == name
            for other, check in self._running.items()
        )

    def _has_room(self, upload: Upload, waiting: int, *, is_newest: bool) -> bool:
        places, loads = self._places, self._loads()
        if upload.is_heavy:
            return places.admit_heavy(loads, self._setbacks[upload.id].memory)
        if is_newest and places.admit_newest(loads, waiting):
            return True
        return places.admit_new(loads, waiting)

    def _deal_with_end(self, check: CheckProcess, status: int) -> None:
        """Queue an upload again if its check gave no verdict. Refuse it if that keeps happening."""
        upload = self._uploads.with_id(check.upload.id)
        assert upload
        if upload.status == "accepted":
            self._last_accepted_at = monotonic()
        if upload.status in ("accepted", "refused"):
            del self._setbacks[upload.id]
        elif check.is_stopping or not self._has_failed_too_often(upload, status):
            self._uploads.mark(upload, "queued")
        else:
            del self._setbacks[upload.id]
            ending = "failed" if status == TROUBLE else spell_status(status)
            reason = f"It could not be checked: time after time, its check {ending}."
            self._uploads.mark(
                upload, "refused", f"{reason} If it works for you, tell the organiser."
            )

    def _has_failed_too_often(self, upload: Upload, status: int) -> bool:
        """Count a check that ended with no verdict, and tell whether to give up on its upload."""
        setbacks = self._setbacks[upload.id]
        if status == TROUBLE:
            # Trouble counts against an upload only if the machine has served another meanwhile.
            if 0 < setbacks.troubled_at < self._last_accepted_at:
                setbacks.failures += 1
            setbacks.troubled_at = monotonic()
        else:
            setbacks.failures += 1
        return setbacks.failures >= _MOST_FAILURES

    def close(self) -> None:
        """End every check, and wait until they have gone."""
        for end in self._lifeline:
            os.close(end)
        for check in self._running.values():
            check.process.join()


def check_for_ever(ladder: Ladder) -> None:
    """Check the uploads as they join the queue."""
    checker = Checker(ladder, Places.of_this_machine())
    try:
        with suppress(OSError):  # Such an upload is checked again, whatever its status says.
            ladder.uploads.requeue_unfinished()
        while True:
            try:
                checker.step()
            except (ArenaError, OSError) as error:  # No upload is at fault, so they wait.
                warn(f"uploads cannot be checked for now: {error}", stacklevel=1)
            sleep(_STEP_SECONDS)
    finally:
        checker.close()
