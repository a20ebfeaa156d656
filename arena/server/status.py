"""The runner tells the organiser how things stand, both at the terminal and on their page."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from arena.commands.ladder_requests import save_json
from arena.common.errors import DiskError
from arena.common.observer import Observer
from arena.results.finality import describe_frozen
from arena.server.ladder import Ladder

_FILE = "status.json"


class Status(NamedTuple):
    """This is what keeps a ladder from following its files, if anything does."""

    mistake: str = ""  # Why the league cannot be read.
    is_halted: bool = False  # True if that leaves no earlier league to go on with.
    trouble: str = ""  # Why games cannot be played.
    slow_bots: Sequence[str] = ()  # The bots that are taking long to build or to start.
    stopped_bots: Sequence[str] = ()  # Why each bot starts no games: its budget, or an outage.
    differences: Sequence[str] = ()  # How the league differs from its frozen results.
    cost_of_reopening: Sequence[str] = ()  # Which games would then stop counting.


def status_of(ladder: Ladder) -> Status:
    """Return the status that the runner last wrote."""
    file = ladder.folder / _FILE
    return Status(**json.loads(file.read_bytes())) if file.exists() else Status()


def explain_trouble(error: Exception) -> str:
    """Return an error's message for a ladder's organiser, who need not start the server again."""
    if isinstance(error, DiskError):
        return f"{error.cause}; free some space, and the ladder goes on by itself"
    return str(error)


class StatusBoard:
    """The board saves each new status for the site, and warns of it once."""

    def __init__(self, ladder: Ladder, terminal: Observer) -> None:
        self._ladder = ladder
        self._terminal = terminal
        self._status = self._saved = Status()
        (ladder.folder / _FILE).unlink(missing_ok=True)

    def set_mistake(self, mistake: str, *, is_halted: bool = False) -> None:
        effect = "nothing new is played" if is_halted else "the last good league stays in force"
        warning = f"{effect} until this is put right:\n{mistake}" if mistake else ""
        self._show(self._status._replace(mistake=mistake, is_halted=is_halted), warning)

    def set_slow_bots(self, names: Sequence[str]) -> None:
        self._show(self._status._replace(slow_bots=tuple(names)))

    def set_stopped_bots(self, sentences: Sequence[str]) -> None:
        self._show(self._status._replace(stopped_bots=tuple(sentences)))

    def set_trouble(self, trouble: str) -> None:
        warning = f"no games are played for now: {trouble}" if trouble else ""
        self._show(self._status._replace(trouble=trouble), warning)

    def set_differences(self, differences: Sequence[str], cost_of_reopening: Sequence[str]) -> None:
        heading = f"these changes do not count, since {describe_frozen(self._ladder.out)}:"
        warning = "\n  ".join([heading, *differences]) if differences else ""
        if tuple(differences) == self._status.differences:
            warning = ""
        status = self._status._replace(
            differences=tuple(differences), cost_of_reopening=tuple(cost_of_reopening)
        )
        self._show(status, warning)

    def _show(self, status: Status, warning: str = "") -> None:
        is_new, self._status = status != self._status, status
        if is_new and warning:
            with suppress(OSError):  # The terminal may be a log on a full disk.
                self._terminal.warn(warning)
        self.save()

    def save(self) -> None:
        """Save the status if it is new. If the disk refuses it, a later call tries again."""
        if self._status != self._saved:
            with suppress(OSError):
                save_json(self._ladder.folder / _FILE, self._status._asdict())
                self._saved = self._status
