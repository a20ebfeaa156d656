"""A hand-in is what a download holds for one person or group, whichever site it is from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from arena.common.errors import ArenaError
from arena.common.housekeeping import LITTER
from arena.common.text import megabytes, one_line
from arena.handins.places import undisguised

Site = (
    Literal["Moodle", "Canvas", "Gradescope", "GitHub Classroom", "Blackboard", "Brightspace"]
    | None
)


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


class Reading(NamedTuple):
    """This is what a site's reader made of a download's files and folders."""

    hand_ins: list[HandIn]
    others: list[Path]  # What is not the site's, such as a folder that the teacher added.


def contents_of(folder: Path) -> list[Path]:
    """Return what a folder holds, in order, without the litter that systems and tools leave."""
    paths = sorted(folder.iterdir(), key=name_of)
    return [
        path for path in paths if path.name not in LITTER and not name_of(path).startswith("._")
    ]


def name_of(path: Path) -> str:
    """Return the name that the download has for a file or folder, which Windows may forbid."""
    return undisguised(path.name)


def name_as_text(name: str) -> str:
    """Return a name from a file system as valid text, with its accents spelt in one way."""
    return normalize("NFC", undisguised(name).encode(errors="replace").decode()).strip()


def bad_download(file: Path, cause: str, line: int | None = None) -> ArenaError:
    """Return the error that refuses a whole download because of one of its files."""
    place = f"{file.name}:{line}" if line else file.name
    return ArenaError(one_line(f"{place}: {cause}; nothing was entered"))


def check_size(file: Path, max_bytes: int) -> None:
    """Raise ArenaError if a file in which a site describes its download is too large."""
    if file.stat().st_size > max_bytes:
        raise bad_download(file, f"it is over the limit of {megabytes(max_bytes)}")
