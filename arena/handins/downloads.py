"""This module sorts a course site's download by person.

Moodle and Canvas are known by each file's name, and the other sites by the download as a whole.
Anything else is a folder or a file for one person.
"""

from pathlib import Path
from typing import Protocol

from arena.common.errors import ArenaError
from arena.config.bot_paths import could_be_bot
from arena.config.roster import Roster
from arena.handins.limits import OverLimit, run_limited
from arena.handins.places import undisguised
from arena.handins.sites import (
    blackboard,
    brightspace,
    canvas,
    github_classroom,
    gradescope,
    moodle,
)
from arena.handins.sites.hand_ins import (
    Author,
    HandIn,
    Part,
    Reading,
    Site,
    contents_of,
    name_as_text,
    name_of,
)
from arena.handins.sources import stem_of, without_txt
from arena.process.files import is_link

__all__ = ["Author", "HandIn", "Part", "sort_download"]

MAX_SECONDS = 120  # The processor time that reading a site's description of a download may take.


class _Reader(Protocol):
    """A site's module has these functions. `contents` is what `folder` holds, without links."""

    def recognises(self, folder: Path, contents: list[Path], roster: Roster) -> bool: ...

    def read(self, folder: Path, contents: list[Path], roster: Roster) -> Reading: ...


_READERS: tuple[_Reader, ...] = (gradescope, blackboard, brightspace, github_classroom)


def sort_download(
    folder: Path, roster: Roster, in_harness: bool = False
) -> tuple[list[HandIn], list[str]]:
    """Return each person's hand-in, and a line for each file that is nobody's, which says why.

    `in_harness` says that a hand-in may be a file of data. Raise ArenaError for a damaged download.
    """
    reading = _read_as_whole(folder.absolute(), roster)
    if not reading:
        reading = Reading([], contents_of(_without_top_folders(folder, roster)))
    added, strays = _sort_by_name(reading.others, roster, in_harness)
    return reading.hand_ins + added, strays


def _read_as_whole(folder: Path, roster: Roster) -> Reading | None:
    """Return a site's reading of the download, or of a folder that it only wraps, if one fits."""
    while True:
        links = [path for path in contents_of(folder) if is_link(path)]
        contents = [path for path in contents_of(folder) if not is_link(path)]
        for reader in _READERS:
            if reader.recognises(folder, contents, roster):
                hand_ins, others = _read_within_limits(reader, folder, contents, roster)
                if hand_ins:
                    return Reading(hand_ins, others + links)
        if links or len(contents) != 1:
            return None
        [folder] = contents
        if not folder.is_dir() or moodle.NAME.fullmatch(name_of(folder)):
            return None
        if roster.spelling(name_of(folder)):
            return None


def _read_within_limits(
    reader: _Reader, folder: Path, contents: list[Path], roster: Roster
) -> Reading:
    """Return a site's reading from a child process, since students wrote some of what it reads."""
    try:
        return run_limited(reader.read, folder, contents, roster, seconds=MAX_SECONDS)
    except OverLimit as error:
        raise ArenaError(f"the download {error}; nothing was entered") from None
    except OSError as error:
        cause = f"cannot read {Path(error.filename or folder).name}: {error.strerror}"
        raise ArenaError(f"{cause}; nothing was entered") from None


def _is_named_by_site(name: str) -> bool:
    """Return whether Moodle or Canvas would give this name to one person's file or folder."""
    return bool(moodle.NAME.fullmatch(name) or canvas.NAME.fullmatch(name))


def _holds_the_class(folder: Path, roster: Roster) -> bool:
    """Return whether a folder seems to hold people's hand-ins, and not to be one person's."""
    if _is_named_by_site(name_of(folder)) or roster.spelling(name_of(folder)):
        return False
    contents = contents_of(folder)
    if any(path.name in ("bot.py", "main.py", "bot.yaml") for path in contents):
        return False
    return len(contents) > 1 or any(
        _is_named_by_site(name_of(path)) or path.is_dir() for path in contents
    )


def _without_top_folders(folder: Path, roster: Roster) -> Path:
    """Go down through folders that only wrap the download, as when it was zipped a second time."""
    while len(contents := contents_of(folder)) == 1:
        [inner] = contents
        if not inner.is_dir() or is_link(inner) or not _holds_the_class(inner, roster):
            break
        folder = inner
    return folder


def _sort_by_name(
    paths: list[Path], roster: Roster, in_harness: bool
) -> tuple[list[HandIn], list[str]]:
    """Sort files and folders as `sort_download` does, each by its own name."""
    hand_ins: dict[tuple[str, str], HandIn] = {}
    strays = []

    def hand_in_of(name: str, id: str, site: Site) -> HandIn:
        """Return a person's hand-in, which starts empty. Somebody with no name goes by their id."""
        name = name_as_text(name) or id
        return hand_ins.setdefault((name, id), HandIn(name=name, id=id, site=site))

    for path in paths:
        file_name = name_of(path)
        stem = file_name if path.is_dir() else undisguised(stem_of(path))
        if is_link(path):
            strays.append(f"{file_name}: it is a link")
        elif name := moodle.NAME.fullmatch(file_name):
            moodle.add(hand_in_of(name["person"], name["id"] or "", "Moodle"), path, name)
        elif (name := canvas.match(file_name, roster)) and path.is_file():
            if canvas.is_test_student(name, roster):
                strays.append(f"{file_name}: it is from Canvas's Test Student")
            else:
                canvas.add(hand_in_of(name["person"] or "", name["id"], "Canvas"), path, name)
        elif (
            could_be_bot(path, in_harness=in_harness)
            or roster.spelling(stem)
            or without_txt(file_name) != file_name
        ):
            hand_in = hand_in_of(roster.spelling(stem) or stem, "", None)
            hand_in.parts.append(Part(path=path, name="" if path.is_dir() else file_name))
        else:
            strays.append(f"{file_name}: it is no program, and is named after nobody on the roster")
    return list(hand_ins.values()), strays
