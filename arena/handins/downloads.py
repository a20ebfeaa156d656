"""Sorting a course site's download by person.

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
from arena.handins.programs import true_name

_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)_?(.*)")
_CANVAS = re.compile(
    r"(?:(.*?)_)??(LATE_|late_)?(\d+|anon_\w{5})_(?:(\d+)_(.+)|(?:text|link)\.html)"
)
_RESUBMITTED = re.compile(r"-\d{1,3}(?=\.\w+$)")


class Part(NamedTuple):
    """A file or a folder of the download, and what its person called it: "" for their folder."""

    path: Path
    name: str
    order: int = 0
    is_late: bool = False


@dataclass
class HandIn:
    name: str
    id: str
    parts: dict[str, Part] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)  # Each file that is no part of it, and why.

    def add(self, part: Part) -> None:
        earlier = self.parts.setdefault(part.name or str(part.path), part)
        if earlier is not part:
            earlier, self.parts[part.name] = sorted((earlier, part), key=lambda one: one.order)
            self.unused.append(f"{earlier.path.name}: a later file has its name")


def _entries(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.iterdir() if path.name not in LITTER and path.name[:2] != "._"
    )


def _is_sites(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _without_top_folders(folder: Path, on_roster: Callable[[str], str]) -> Path:
    """A download that was unpacked and zipped again has one."""
    while (
        len(entries := _entries(folder)) == 1
        and entries[0].is_dir()
        and not entries[0].is_symlink()
    ):
        name, inside = entries[0].name, [path.name for path in _entries(entries[0])]
        is_bot = {"bot.py", "main.py", "bot.yaml"} & set(inside)
        holds_people = len(inside) > 1 or any(
            _is_sites(one) or (entries[0] / one).is_dir() for one in inside
        )
        if _is_sites(name) or on_roster(name) or is_bot or not holds_people:
            break
        folder = entries[0]
    return folder


def sort_download(folder: Path, on_roster: Callable[[str], str]) -> tuple[list[HandIn], list[str]]:
    """Each person's files, and each that is nobody's with the reason. `on_roster` gives the
    roster's spelling of a name, or nothing."""
    people: dict[tuple[str, str], HandIn] = {}
    strays = []

    def hand_in(name: str, id: str) -> HandIn:
        name = normalize("NFC", name.encode(errors="replace").decode()).strip() or id
        return people.setdefault((name, id), HandIn(name, id))

    for path in _entries(_without_top_folders(folder, on_roster)):
        stem = path.name if path.is_dir() else Path(true_name(path.name)).stem
        if path.is_symlink():
            strays.append(f"{path.name}: it is a link")
        elif found := _MOODLE.fullmatch(path.name):
            person = hand_in(found[1], found[2] or "")
            if found[3] == "file":
                person.add(Part(path, found[4]))
            else:
                person.unused.append(f"{path.name}: it is not a file that was handed in")
        elif (found := _CANVAS.fullmatch(path.name)) and path.is_file():
            person = hand_in(found[1] or "", found[3])
            if found[4]:
                person.add(
                    Part(path, _RESUBMITTED.sub("", found[5]), int(found[4][-18:]), bool(found[2]))
                )
            else:
                person.unused.append(f"{path.name}: it is text or a link, and not a file")
        elif could_be_bot(path) or on_roster(stem) or true_name(path.name) != path.name:
            hand_in(on_roster(stem) or stem, "").add(Part(path, "" if path.is_dir() else path.name))
        else:
            strays.append(f"{path.name}: it is no program, and is named after nobody on the roster")
    return list(people.values()), strays
