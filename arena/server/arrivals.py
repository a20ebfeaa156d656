"""The site tells the runner here whether an upload that began in time may still be arriving.

The site keeps the date of one file at the moment before which every upload has been answered.
Setting a date needs no room on the disk, and a reader never sees half of it.
"""

import os
from contextlib import suppress
from time import time

from arena.server.ladder import Ladder

GRACE_SECONDS = 60  # An upload that began before its deadline must be whole so long after it.
_SECONDS_TO_SAVE = 10  # The time that the site gets to queue an upload once it is whole.
_FILE = "answered"


def answered_until(ladder: Ladder) -> float:
    """Return the moment before which every upload that began has been queued or refused."""
    try:
        return (ladder.folder / _FILE).stat().st_mtime
    except FileNotFoundError:
        return 0.0


def set_answered_until(ladder: Ladder, moment: float) -> None:
    """Tell the runner that every upload which began before `moment` has been queued or refused."""
    file = ladder.folder / _FILE
    with suppress(OSError):  # The runner then waits until the grace is over.
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))
        os.utime(file, (moment, moment))


def may_be_arriving(ladder: Ladder, deadline: float) -> bool:
    """Tell whether an upload that counts under `deadline` may yet join the queue.

    That is always so before the deadline. Ask this first and read the queue afterwards, so that no
    upload slips between the two.
    """
    now = time()
    if now > deadline + GRACE_SECONDS + _SECONDS_TO_SAVE:
        return False
    return min(now, answered_until(ladder)) <= deadline
