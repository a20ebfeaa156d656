"""This module sorts a course site's download by person.

Moodle names a folder, or starts a file's name, with `NAME_NUMBER_assignsubmission_KIND`. Canvas
names a file `lastfirst[_LATE]_USER_FILE_name`, where a later file has a higher number. Anything
else is a folder or a file for one person.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from arena.common.housekeeping import LITTER
from arena.config.bot_paths import could_be_bot
from arena.config.roster import Roster
from arena.handins.sources import stem_of, without_txt

Site = Literal["Moodle", "Canvas"] | None

_MOODLE = re.compile(
    r"(?P<person>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file_name>.*)"
)
_CANVAS = re.compile(
    r"(?:(?P<person>.*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_\w{5})_"
    r"(?:(?P<file_number>\d+)_(?P<file_name>.+)|(?:text|link)\.html)"
)
_MAX_DIGITS = 18  # Python refuses to convert a very long number.


class Part(NamedTuple):
    """A part is one file or folder of the download that belongs to somebody's hand-in."""

    path: Path
    name: str  # The file's name on the site, or "" for the folder that holds their files.
    order: int = 0  # The site's number for the file, which is higher for a later one.
    is_late: bool = False


class Author(NamedTuple):
    """An author is somebody whom a course site names for a hand-in. Any field may be empty."""

    name: str = ""
    id: str = ""  # The institution's id for them, which a roster may have too.
    email: str = ""
    login: str = ""  # Their user name on the site.


@dataclass
class HandIn:
    """A hand-in is all that the download holds for one person or group."""

    name: str
    id: str  # The site's number for the person or their group, or "" if it gives none.
    site: Site
    parts: list[Part] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # Each file that is left out, and why.
    other_form: str = ""  # What was handed in that is not a file, such as "online text".
    authors: list[Author] = field(default_factory=list)  # Empty if the site gives only `name`.
    group: str = ""  # The group's name, if the download says for certain that it is a group's.
    time: float | None = None  # When it was handed in, in seconds since 1970, if that is known.

    def leave_out(self, path: Path, form: str) -> None:
        """Note something that was handed in as another form than a file."""
        self.other_form = form
        self.unused.append(f"{path.name}: it is {form}, and not a file")


def _contents(folder: Path) -> list[Path]:
    """Return what a folder holds, in order, without the litter that systems and tools leave."""
    return sorted(
        path
        for path in folder.iterdir()
        if path.name not in LITTER and not path.name.startswith("._")
    )


def _is_named_by_site(name: str) -> bool:
    """Return whether Moodle or Canvas would give this name to one person's file or folder."""
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _holds_the_class(folder: Path, roster: Roster) -> bool:
    """Return whether a folder seems to hold people's hand-ins, and not to be one person's."""
    if _is_named_by_site(folder.name) or roster.spelling(folder.name):
        return False
    contents = _contents(folder)
    if any(path.name in ("bot.py", "main.py", "bot.yaml") for path in contents):
        return False
    return len(contents) > 1 or any(
        _is_named_by_site(path.name) or path.is_dir() for path in contents
    )


def _without_top_folders(folder: Path, roster: Roster) -> Path:
    """Go down through folders that only wrap the download, as when it was zipped a second time."""
    while len(contents := _contents(folder)) == 1:
        [inner] = contents
        if not inner.is_dir() or inner.is_symlink() or not _holds_the_class(inner, roster):
            break
        folder = inner
    return folder


def _canvas_part(path: Path, canvas: re.Match[str]) -> Part:
    """Return the part that a file is, given how its name matched Canvas's pattern."""
    return Part(
        path=path,
        name=canvas["file_name"],
        order=int(canvas["file_number"][-_MAX_DIGITS:]),
        is_late=bool(canvas["late"]),
    )


def _is_test_student(canvas: re.Match[str], roster: Roster) -> bool:
    """Return whether a teacher handed a file in from Canvas's Student View."""
    if canvas["id"] in roster.test_ids:
        return True
    return canvas["person"] == "studenttest" and not roster.called("studenttest")


def sort_download(folder: Path, roster: Roster) -> tuple[list[HandIn], list[str]]:
    """Return each person's hand-in, and a line for each file that is nobody's, which says why."""
    hand_ins: dict[tuple[str, str], HandIn] = {}
    strays = []

    def hand_in_of(name: str, id: str, site: Site) -> HandIn:
        """Return a person's hand-in, which starts empty. Somebody with no name goes by their id."""
        name = normalize("NFC", name.encode(errors="replace").decode()).strip() or id
        return hand_ins.setdefault((name, id), HandIn(name=name, id=id, site=site))

    for path in _contents(_without_top_folders(folder, roster)):
        stem = path.name if path.is_dir() else stem_of(path)
        if path.is_symlink():
            strays.append(f"{path.name}: it is a link")
        elif moodle := _MOODLE.fullmatch(path.name):
            hand_in = hand_in_of(moodle["person"], moodle["id"] or "", "Moodle")
            if moodle["kind"] == "file":
                hand_in.parts.append(Part(path=path, name=moodle["file_name"]))
            elif moodle["kind"] == "onlinetext":
                hand_in.leave_out(path, "online text")
            else:
                hand_in.leave_out(path, f"Moodle's `{moodle['kind']}`")
        elif (canvas := _CANVAS.fullmatch(path.name)) and path.is_file():
            if _is_test_student(canvas, roster):
                strays.append(f"{path.name}: it is from Canvas's Test Student")
                continue
            hand_in = hand_in_of(canvas["person"] or "", canvas["id"], "Canvas")
            if canvas["file_number"]:
                hand_in.parts.append(_canvas_part(path, canvas))
            else:
                hand_in.leave_out(path, "a link" if stem.endswith("link") else "online text")
        elif could_be_bot(path) or roster.spelling(stem) or without_txt(path.name) != path.name:
            hand_in = hand_in_of(roster.spelling(stem) or stem, "", None)
            hand_in.parts.append(Part(path=path, name="" if path.is_dir() else path.name))
        else:
            strays.append(f"{path.name}: it is no program, and is named after nobody on the roster")
    return list(hand_ins.values()), strays
