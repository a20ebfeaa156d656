"""`arena import` keeps a ledger in the submissions folder, which says what each hand-in became."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError

FILE = ".imported.json"


class Imported(NamedTuple):
    """This is the ledger's record of a person's or a group's hand-in for one game."""

    game: str
    entry: str  # The name of the person's entry in the league.
    name: str  # The person's name, as the download spells it.
    id: str  # The person's id in the download.
    problem: str  # Why the latest hand-in was not entered. It is empty if it was.
    # The id of the person on the roster whom it was matched to. It is None if there was no match.
    roster_id: str | None = None
    is_late: bool = False  # True if the download says that the entered hand-in was late.
    is_in_doubt: bool = False  # True if its name fits one person, but the rest of it does not.
    group: str = ""  # The name of the group that shares the entry, if one does.
    # The name and the id of each member, if the group is the download's and not the roster's.
    members: Sequence[Sequence[str]] = ()
    files: str = ""  # A hash of the entry as it was imported, which tells if it has been replaced.
    # A person's name and id, and then the site, the user and the file of their `Receipt`.
    receipts: Sequence[Sequence[str]] = ()


def read_imports(submissions: Path | None) -> tuple[Imported, ...]:
    """Return the ledger of a submissions folder, which is empty if nothing has been imported."""
    if not submissions or not (file := submissions / FILE).exists():
        return ()
    try:
        return tuple(Imported(**fields) for fields in json.loads(file.read_bytes()))
    except (ValueError, TypeError):
        raise ArenaError(f"{file} is damaged; delete it, and import the download again") from None


def encode(imports: list[Imported]) -> str:
    """Return the text of the ledger's file."""
    return json.dumps([record._asdict() for record in imports], indent=1) + "\n"
