"""This module sorts a course site's download by person.

Moodle names a folder, or starts a file's name, with `NAME_NUMBER_assignsubmission_KIND`. Canvas
names a file `lastfirst[_LATE]_USER_FILE_name`, where a later file has a higher number, and adds
`-1` to a name that the person has used before. Anything else is a folder or a file for one person.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from arena.common.housekeeping import LITTER
from arena.config.bot_paths import could_be_bot
from arena.handins.programs import without_txt

_MOODLE = re.compile(
    r"(?P<person>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file_name>.*)"
)
_CANVAS = re.compile(
    r"(?:(?P<person>.*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_\w{5})_"
    r"(?:(?P<file_number>\d+)_(?P<file_name>.+)|(?:text|link)\.html)"
)
_RESUBMITTED = re.compile(r"-\d{1,3}(?=\.\w+$)")
_MAX_DIGITS = 18  # Python refuses to convert a very long number.


class Part(NamedTuple):
    """A part is one file or folder of the download that belongs to somebody's hand-in."""

    path: Path
    name: str  # The name that its person gave it, or "" for the folder that holds their files.
    order: int = 0  # The site's number for the file, which is higher for a later one.
    is_late: bool = False


@dataclass
class HandIn:
    """A hand-in is all that the download holds for one person."""

    name: str
    id: str  # The site's id for the person, or "" if it gives none.
    parts: dict[str, Part] = field(default_factory=dict)  # The parts by name, or else by path.
    unused: list[str] = field(default_factory=list)  # Each file that is left out, and why.

    def add(self, part: Part) -> None:
        """Add a part. Of two that have the same name, only the later is kept."""
        namesake = self.parts.setdefault(part.name or str(part.path), part)
        if namesake is part:
            return
        earlier, later = sorted((namesake, part), key=lambda rival: rival.order)
        self.parts[part.name] = later
        self.unused.append(f"{earlier.path.name}: a later file has its name")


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


def _holds_the_class(folder: Path, roster_spelling: Callable[[str], str]) -> bool:
    """Return whether a folder seems to hold people's hand-ins, and not to be one person's."""
    if _is_named_by_site(folder.name) or roster_spelling(folder.name):
        return False
    contents = _contents(folder)
    if any(path.name in ("bot.py", "main.py", "bot.yaml") for path in contents):
        return False
    return len(contents) > 1 or any(
        _is_named_by_site(path.name) or path.is_dir() for path in contents
    )


def _without_top_folders(folder: Path, roster_spelling: Callable[[str], str]) -> Path:
    """Go down through folders that only wrap the download, as when it was zipped a second time."""
    while len(contents := _contents(folder)) == 1:
        [inner] = contents
        if not inner.is_dir() or inner.is_symlink() or not _holds_the_class(inner, roster_spelling):
            break
        folder = inner
    return folder


def _canvas_part(path: Path, canvas: re.Match[str]) -> Part:
    """Return the part that a file is, given how its name matched Canvas's pattern."""
    return Part(
        path=path,
        name=_RESUBMITTED.sub("", canvas["file_name"]),
        order=int(canvas["file_number"][-_MAX_DIGITS:]),
        is_late=bool(canvas["late"]),
    )


def sort_download(
    folder: Path, roster_spelling: Callable[[str], str]
) -> tuple[list[HandIn], list[str]]:
    """Return each person's hand-in, and a line for each file that is nobody's, which says why.

    `roster_spelling` gives the roster's spelling of a name, or "" if the name is not on it.
    """
    hand_ins: dict[tuple[str, str], HandIn] = {}
    strays = []

    def hand_in_of(name: str, id: str) -> HandIn:
        """Return a person's hand-in, which starts empty. Somebody with no name goes by their id."""
        name = normalize("NFC", name.encode(errors="replace").decode()).strip() or id
        return hand_ins.setdefault((name, id), HandIn(name=name, id=id))

    for path in _contents(_without_top_folders(folder, roster_spelling)):
        stem = path.name if path.is_dir() else Path(without_txt(path.name)).stem
        if path.is_symlink():
            strays.append(f"{path.name}: it is a link")
        elif moodle := _MOODLE.fullmatch(path.name):
            hand_in = hand_in_of(moodle["person"], moodle["id"] or "")
            if moodle["kind"] == "file":
                hand_in.add(Part(path=path, name=moodle["file_name"]))
            else:
                hand_in.unused.append(f"{path.name}: it is not a file that was handed in")
        elif (canvas := _CANVAS.fullmatch(path.name)) and path.is_file():
            hand_in = hand_in_of(canvas["person"] or "", canvas["id"])
            if canvas["file_number"]:
                hand_in.add(_canvas_part(path, canvas))
            else:
                hand_in.unused.append(f"{path.name}: it is text or a link, and not a file")
        elif could_be_bot(path) or roster_spelling(stem) or without_txt(path.name) != path.name:
            hand_in = hand_in_of(roster_spelling(stem) or stem, "")
            hand_in.add(Part(path=path, name="" if path.is_dir() else path.name))
        else:
            strays.append(f"{path.name}: it is no program, and is named after nobody on the roster")
    return list(hand_ins.values()), strays
