"""The runner tells the organiser how things stand, both at the terminal and on their page."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from arena.commands.ladder_requests import save_json
from arena.common.observer import Observer
from arena.results.finality import describe_frozen
from arena.server.ladder import Ladder

_FILE = "status.json"


class Status(NamedTuple):
    """This is what keeps a ladder from following its files, if anything does."""

    mistake: str = ""  # Why the league cannot be read.
    trouble: str = ""  # Why games cannot be played.
    differences: Sequence[str] = ()  # How the league differs from its frozen results.


def status_of(ladder: Ladder) -> Status:
    """Return the status that the runner last wrote."""
    file = ladder.folder / _FILE
    return Status(**json.loads(file.read_bytes())) if file.exists() else Status()


class StatusBoard:
    """The board saves each new status for the site, and warns of it once."""

    def __init__(self, ladder: Ladder, terminal: Observer) -> None:
        self._ladder = ladder
        self._terminal = terminal
        self._status = Status()
        (ladder.folder / _FILE).unlink(missing_ok=True)

    def set_mistake(self, mistake: str) -> None:
        warning = f"nothing new is played until this is put right:\n{mistake}" if mistake else ""
        self._show(self._status._replace(mistake=mistake), warning)

    def set_trouble(self, trouble: str) -> None:
        warning = f"no games are played for now: {trouble}" if trouble else ""
        self._show(self._status._replace(trouble=trouble), warning)

    def set_differences(self, differences: Sequence[str]) -> None:
        heading = f"these changes do not count, since {describe_frozen(self._ladder.out)}:"
        warning = "\n  ".join([heading, *differences]) if differences else ""
        self._show(self._status._replace(differences=tuple(differences)), warning)

    def _show(self, status: Status, warning: str) -> None:
        if status != self._status:
            self._status = status
            if warning:
                self._terminal.warn(warning)
            save_json(self._ladder.folder / _FILE, status._asdict())
