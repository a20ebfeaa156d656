"""This module packs the feedback pages under the names by which a course site hands them out.

Moodle finds a page's owner by the participant's number in `NAME_NUMBER_assignsubmission_file_`.
Canvas needs `NAME_USER_FILE_`, where FILE is the number of a file that the user handed in. Both
pass over any other name.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.config.roster import safe_name
from arena.records.manifest import Person, Receipt
from arena.report.feedback import feedback_pages, refuse_publishing
from arena.results.refused_uploads import people_with_refusals
from arena.store.reader import Store

_COMMENT = b"Feedback pages from arena"  # A zip with this comment may be replaced.
_PARTICIPANT = re.compile(r"\D+\s(\d+)")  # As in "Participant 12345", in any language.
# Canvas lists a page under the name of the file that was handed in, such as bot.py.
_CANVAS_NOTE = "<!-- This is a web page. To read it, rename it to feedback.html and open it. -->\n"


class _Names(NamedTuple):
    """These are the names of one person's page. It has one for each assignment of theirs."""

    stems: list[str]
    is_known: bool  # True if they hold the site's number for the person.
    is_taken: bool  # True if the site will hand the page out.


def write_feedback_zip(store: Store, file: Path, site: str) -> tuple[list[Person], list[Person]]:
    """Write the zip for "moodle" or "canvas". Return all people, and those whom it cannot reach."""
    people = people_with_refusals(store)
    all_names = [
        _moodle_names(person) if site == "moodle" else _canvas_names(person, people)
        for person in people
    ]
    if not any(names.is_known for names in all_names):
        raise ArenaError(
            f"these results have nobody's number in {site.title()}; `arena import` its download, or"
            " make its own list of the class the `roster`, and run the league again"
        )
    _check_place(file, store)
    packed, taken = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _COMMENT
        for names, page in zip(all_names, feedback_pages(store, people), strict=True):
            for stem in names.stems:
                while stem.casefold() in taken:
                    stem += "+"
                taken.add(stem.casefold())
                archive.writestr(f"{stem}.html", _CANVAS_NOTE + page if site == "canvas" else page)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(packed.getbuffer())
    pairs = zip(people, all_names, strict=True)
    return list(people), [person for person, names in pairs if not names.is_taken]


def _check_place(file: Path, store: Store) -> None:
    """Raise ArenaError if the zip would replace somebody's file, or would be published."""
    if file.suffix.lower() != ".zip":
        raise ArenaError(f"--for writes a zip, so name one such as feedback.zip, not {file}")
    if file.exists() and not _is_arenas(file):
        raise ArenaError(f"{file} exists, and is not arena's; move it, or choose another name")
    refuse_publishing(file, store)


def _is_arenas(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment == _COMMENT
    except (zipfile.BadZipFile, OSError):
        return False


def _receipts(person: Person, site: str) -> list[Receipt]:
    return [receipt for receipt in person.receipts if receipt.site == site]


def _moodle_names(person: Person) -> _Names:
    """Name a page by the person's number in the download, or else in the grading worksheet."""
    name = re.sub(r'[_<>:"|?*]', "-", safe_name(person.name)).lstrip("~")
    numbers = [receipt.user for receipt in _receipts(person, "Moodle")]
    identifier = dict(person.columns).get("Identifier", person.id)
    if not numbers and (participant := _PARTICIPANT.fullmatch(identifier)):
        numbers = [participant[1]]
    numbers = [number for number in dict.fromkeys(numbers) if number.isdecimal()]
    stems = [f"{name}_{number}_assignsubmission_file_feedback" for number in numbers]
    return _Names(stems or [name], is_known=bool(stems), is_taken=bool(stems))


def _canvas_names(person: Person, people: Sequence[Person]) -> _Names:
    """Name a page by a file that the person handed in, or else by one of their group's."""
    # A part that is only digits would be taken for the user's number, and "anon" has a meaning.
    name = "".join(filter(str.isalpha, safe_name(person.name))).lower()
    if name in ("", "anon"):
        name = "student"
    cells = dict(person.columns)
    own_number = cells.get("ID", person.id) if "Section" in cells else ""  # Canvas's own export.
    own_number = own_number if own_number.isdecimal() else ""
    partners = [other for other in people if person.group and other.group == person.group]
    by_game: dict[str, Receipt] = {}
    for owner in (person, *partners):
        for receipt in _receipts(owner, "Canvas"):
            if re.fullmatch(r"(\d+|anon_\w+)_[1-9]\d*", f"{receipt.user}_{receipt.file}"):
                by_game.setdefault(receipt.game, receipt)
    stems = [
        f"{receipt.user}_{receipt.file}_{name}feedback"
        if receipt.user.startswith("anon_")
        else f"{name}_{own_number or receipt.user}_{receipt.file}_feedback"
        for receipt in by_game.values()
    ]
    unreachable = "_".join(filter(None, (name, own_number, "feedback")))
    return _Names(stems or [unreachable], is_known=bool(stems or own_number), is_taken=bool(stems))
