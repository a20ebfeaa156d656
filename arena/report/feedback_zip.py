"""This module packs the feedback pages under the names by which a course site hands them out.

Moodle finds a page's owner by the participant's number in `NAME_NUMBER_assignsubmission_file_`.
Canvas needs `NAME_USER_FILE_`, where FILE is the number of a file that the user handed in. Both
pass over any other name.
"""

import io
import re
import zipfile
from pathlib import Path

from arena.common import held_files
from arena.common.errors import ArenaError
from arena.common.file_names import legal_name
from arena.config.roster import cell_of, number_in, safe_name
from arena.records.manifest import Person, Receipt
from arena.report.feedback import feedback_pages, refuse_publishing
from arena.results.refused_uploads import people_with_refusals
from arena.store.reader import Store

_COMMENT = b"Feedback pages from arena"  # A zip with this comment may be replaced.
# Canvas lists a page under the name of the file that was handed in, such as bot.py.
_CANVAS_NOTE = "<!-- This is a web page. To read it, rename it to feedback.html and open it. -->\n"


def write_feedback_zip(store: Store, file: Path, site: str) -> tuple[list[Person], list[Person]]:
    """Write the zip for "moodle" or "canvas". Return all people, and those whom it cannot reach."""
    people = people_with_refusals(store)
    # A page has one name for each game, and none if the site cannot hand it out.
    all_stems = list(map(_moodle_stems if site == "moodle" else _canvas_stems, people))
    if not any(all_stems):
        other_way = ", or make its grading worksheet the `roster`" if site == "moodle" else ""
        raise ArenaError(
            f"these results have nobody's number in {site.title()}; `arena import` its download"
            f"{other_way}, and run the league again"
        )
    _check_place(file, store)
    packed, taken = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _COMMENT
        pages = feedback_pages(store, people)
        for person, stems, page in zip(people, all_stems, pages, strict=True):
            for stem in stems or [_plain(f"{person.name} {person.id}")]:
                stem = legal_name(f"{stem}.html").removesuffix(".html")
                while stem.casefold() in taken:
                    stem += "+"
                taken.add(stem.casefold())
                archive.writestr(f"{stem}.html", _CANVAS_NOTE + page if site == "canvas" else page)
    file.parent.mkdir(parents=True, exist_ok=True)
    held_files.write(file, packed.getvalue())
    pairs = zip(people, all_stems, strict=True)
    return list(people), [person for person, stems in pairs if not stems]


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


def _plain(text: str) -> str:
    """Return a text without the characters that mean something to a site or a file system."""
    return re.sub(r'[_<>:"|?*]', "-", safe_name(text)).lstrip("~")


def _moodle_stems(person: Person) -> list[str]:
    """Name a page by the person's number in the download, or else in the grading worksheet."""
    numbers = [receipt.user for receipt in _receipts(person, "Moodle")]
    identifier = cell_of(person, ["identifier"]) or person.id
    if not numbers and number_in(identifier) != identifier:
        numbers = [number_in(identifier)]
    return [
        f"{_plain(person.name)}_{number}_assignsubmission_file_feedback"
        for number in dict.fromkeys(numbers)
        if number.isdecimal()
    ]


def _canvas_stems(person: Person) -> list[str]:
    """Name a page by a file that the person handed in, or that their group in Canvas did."""
    # A part that is only digits would be taken for the user's number, and "anon" has a meaning.
    name = "".join(filter(str.isalpha, safe_name(person.name))).lower()
    if name in ("", "anon"):
        name = "student"
    return [
        f"{receipt.user}_{receipt.file}_{name}feedback"
        if receipt.user.startswith("anon_")
        else f"{name}_{receipt.user}_{receipt.file}_feedback"
        for receipt in _receipts(person, "Canvas")
        if re.fullmatch(r"(\d+|anon_\w+)_[1-9]\d*", f"{receipt.user}_{receipt.file}")
    ]
