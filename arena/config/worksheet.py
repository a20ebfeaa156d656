"""Where the roster is Moodle's grading worksheet, its rows say when each person handed in.

Moodle writes the worksheet in the teacher's language. Only English is read.
"""

import re
from contextlib import suppress
from datetime import datetime

from arena.config.roster import cell_of
from arena.records.manifest import Person

_STATUSES = ("Submitted for grading", "Draft (not submitted)", "No submission", "Reopened")
_LATE = re.compile(r"\d \w+ late\b")  # As in "Submitted for grading - 3 mins 31 secs late".
_TIME_FORMS = ("%A, %d %B %Y, %I:%M %p", "%A, %d %B %Y, %H:%M", "%A, %B %d, %Y, %I:%M %p")


def was_late(person: Person) -> bool | None:
    """Return whether the worksheet calls a person's work late, or None if it has no such row."""
    status = cell_of(person, ["status"])
    return bool(_LATE.search(status)) if status.startswith(_STATUSES) else None


def time_handed_in(person: Person) -> datetime | None:
    """Return when the worksheet says that a person last changed their work, if it does."""
    text = cell_of(person, ["lastmodifiedsubmission"])
    for form in _TIME_FORMS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
