"""This module tells a reader, in words, whether an output folder's results are final."""

from datetime import datetime
from pathlib import Path

from arena.process.system import quote
from arena.records.history import Finality


def describe_frozen(out: Path) -> str:
    """Return a clause that says that a folder is frozen, and how to reopen it."""
    return f"the results in {out} are frozen; `arena freeze {quote(out)} --undo` reopens them"


def spell_moment(seconds: float) -> str:
    """Return a time, in seconds since 1970, in words and in this machine's zone."""
    moment = datetime.fromtimestamp(seconds).astimezone()
    return f"{moment.day} {moment:%B %Y, %H:%M %Z}"


def describe_finality(finality: Finality, what: str) -> str:
    """Say in a sentence whether the `what`, such as "grades", are final.

    It is empty for results that have never been frozen.
    """
    if finality.has_extension:
        return f"These {what} are not yet final: a late upload may still change them."
    if finality.amended_at:
        amended = spell_moment(finality.amended_at)
        return f"These {what} are final. They were amended on {amended}, to take in a late upload."
    if finality.is_frozen:
        since = f" since {spell_moment(finality.frozen_at)}" if finality.frozen_at else ""
        return f"These {what} are final. They have been frozen{since}."
    if finality.reopened_at:
        reopened = spell_moment(finality.reopened_at)
        return f"These {what} are no longer final. They were reopened on {reopened}."
    return ""
