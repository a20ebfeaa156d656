"""This module tells whether a hand-in was late, and which of several is the latest."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from arena.config import worksheet
from arena.handins.owners import Owner
from arena.handins.sites.hand_ins import HandIn
from arena.process.files import list_files
from arena.records.games import BotError
from arena.records.manifest import Person

# A site may date files by when it packed them, so dates as close as this tell nothing.
_SECONDS_OF_A_DOWNLOAD = 300
_UNKNOWN = "one must, but nothing says which is the latest. To choose, take the other out"


class Work(NamedTuple):
    """This is a hand-in, with whose it is."""

    hand_in: HandIn
    owner: Owner


def is_late(work: Work, partners: Sequence[Person] = ()) -> bool:
    """Tell whether the download calls a hand-in late, or the worksheet does.

    `partners` answer for a hand-in that names only their group.
    """
    by_download = any(part.is_late for part in work.hand_in.parts)
    return by_download or any(map(worksheet.was_late, work.owner.people or partners))


def _time_on_site(work: Work) -> float | None:
    """Return a number that the site makes higher for a later hand-in, if it gives one."""
    hand_in = work.hand_in
    if hand_in.time is not None:
        return hand_in.time
    if hand_in.site == "Canvas":
        return max((part.order for part in hand_in.parts), default=0)
    time = worksheet.time_handed_in(work.owner.person) if work.owner.person else None
    return time.timestamp() if time else None


def _date_of_files(work: Work) -> float | None:
    with suppress(BotError, OSError, ValueError):
        files = (file for part in work.hand_in.parts for file in list_files(part.path, []).values())
        return max(file.stat().st_mtime for file in files)
    return None


def latest_first(works: Sequence[Work]) -> tuple[list[Work], str]:
    """Put hand-ins in order. Also return the words that say how the first is known to be latest."""
    if len(works) == 1:
        return list(works), ""
    clues = (
        (_time_on_site, 0, "it is the latest"),
        (is_late, 0, "it is the latest"),
        (_date_of_files, _SECONDS_OF_A_DOWNLOAD, "it is the latest, by the dates of the files"),
        (_date_of_files, 0, _UNKNOWN),
    )
    for clue, margin, reason in clues:
        timed = [(time, work) for work in works if (time := clue(work)) is not None]
        timed.sort(key=lambda pair: pair[0], reverse=True)
        if len(timed) == len(works) and timed[0][0] > timed[1][0] + margin:
            return [work for _, work in timed], reason
    return list(works), _UNKNOWN
